package serializer

import (
	"testing"

	"pgregory.net/rapid"

	"brine/internal/source"
	"brine/internal/value"
)

func TestTOMLHasSaltsLayout(t *testing.T) {
	data := value.MapOf("z", "é", "none", nil, "a", value.MapOf("b", value.MapOf("c", []int{1, 2})), "rows", []*value.Map{value.MapOf("k y", true)})
	const want = "z = \"é\"\n[[rows]]\n\"k y\" = true\n\n[a.b]\nc = [ 1, 2,]\n"
	if got, err := writeTOML(data, nil); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func anyTable(t *rapid.T, depth int) *value.Map {
	table := value.NewMap(0)
	for _, key := range rapid.SliceOfN(rapid.StringN(0, 3, -1), 0, 3).Draw(t, "keys") {
		table.Set(key, anyItem(t, depth))
	}
	return table
}

func anyItem(t *rapid.T, depth int) value.Value {
	switch rapid.IntRange(0, min(4, 2+2*depth)).Draw(t, "kind") {
	case 0:
		return value.String(rapid.String().Draw(t, "text"))
	case 1:
		return value.Int(rapid.Int64().Draw(t, "int"))
	case 2:
		return value.Float(rapid.Float64().Draw(t, "float"))
	case 3:
		return anyTable(t, depth-1)
	}
	return value.NewList(anyItem(t, depth-1), anyItem(t, depth-1))
}

func TestTOMLReadsBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := anyTable(t, 4)
		text, err := writeTOML(data, nil)
		if err != nil {
			t.Fatal(err)
		}
		if read, err := readTOML(source.Text{Content: text}); err != nil || !value.Equal(read, data) {
			t.Fatalf("%s\nreads as %s, %v", text, value.Repr(read), err)
		}
	})
}
