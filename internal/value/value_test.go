package value_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
)

func TestMapKeepsTheOrderOfInsertion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := value.NewMap(0)
		var model []value.Value
		for _, n := range rapid.SliceOf(rapid.IntRange(-30, 30)).Draw(t, "set, or delete if negative") {
			key := value.Value(value.Int(max(n, -n)))
			if at := slices.Index(model, key); n < 0 && at >= 0 {
				model = slices.Delete(model, at, at+1)
			} else if n >= 0 && at < 0 {
				model = append(model, key)
			}
			if n < 0 {
				m.DeleteKey(key)
			} else {
				m.SetKey(key, key)
			}
			if _, found := m.GetKey(value.Float(max(n, -n))); found != (n >= 0) || !slices.Equal(m.Keys(), model) {
				t.Fatalf("after %d the map is %s, want the keys %v", n, value.Repr(m), model)
			}
		}
	})
}

func TestRepr(t *testing.T) {
	v := value.MapOf(1, value.Tuple{nil}, "it's", []any{1.0, 1e16, true, []byte("\xff"), "é\n"})
	if got, want := value.Repr(v), `{1: (None,), "it's": [1.0, 1e+16, True, b'\xff', 'é\n']}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMergeLeavesACopyAlone(t *testing.T) {
	m := value.MapOf("a", value.MapOf("list", []int{1, 2}, "old", 1))
	before := m.Copy()
	m.Merge(value.MapOf("a", value.MapOf("list", []int{2, 3}, "new", 2)), true)
	if got := value.Repr(m) + value.Repr(before); got != "{'a': {'list': [1, 2, 3], 'old': 1, 'new': 2}}{'a': {'list': [1, 2], 'old': 1}}" {
		t.Errorf("got %s", got)
	}
}

func TestTraverse(t *testing.T) {
	root := value.MapOf("racks", []any{value.MapOf("row", "b"), "spare"}, 80, "http")
	for path, want := range map[string]value.Value{"racks:row": value.String("b"), "racks:-1": value.String("spare"), "80": value.String("http"), "racks:2": nil} {
		if got, found := value.Traverse(root, path, ":"); got != want || found != (want != nil) {
			t.Errorf("%s gave %v", path, got)
		}
	}
}

func TestAValueThatHoldsItselfIsAnError(t *testing.T) {
	list := value.NewList()
	list.Append(list)
	err := func() (err error) {
		defer value.Catch(&err)
		value.Copy(list)
		return nil
	}()
	if err == nil || !strings.Contains(err.Error(), "contains itself") {
		t.Errorf("got %v", err)
	}
}
