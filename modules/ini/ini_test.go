package ini

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func TestFunctions(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{Functions()}})
	path := filepath.Join(t.TempDir(), "app.ini")
	for _, c := range []struct {
		name, want string
		args       []any
	}{
		{"set_option", "{'s': {'before': None, 'after': {'a': '1', 'b': '2'}}}", []any{value.MapOf("s", value.MapOf("a", 1, "b", 2))}},
		{"get_option", "'1'", []any{"s", "a"}},
		{"remove_option", "'1'", []any{"s", "a"}},
		{"get_section", "{'b': '2'}", []any{"s"}},
		{"get_ini", "{'s': {'b': '2'}}", nil},
		{"remove_section", "{'b': '2'}", []any{"s"}},
		{"remove_section", "None", []any{"s"}},
	} {
		if got, err := h.Call("ini."+c.name, function.Positional(append([]any{path}, c.args...)...)); err != nil || value.Repr(got) != c.want {
			t.Errorf("%s gave %s, %v; want %s", c.name, value.Repr(got), err, c.want)
		}
	}
}

func TestSettingOneOptionChangesNoOther(t *testing.T) {
	line := rapid.SampledFrom([]string{"[s]", "[t]", "a=1", "  a = 2", "b =", " c=3", "   more", "bare", "#a = 0", "; x", ""})
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(line, 0, 8).Draw(t, "lines"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end"))
		f, _ := Parse(content, "=")
		want := f.All()
		wanted := value.MapOf("s", value.MapOf("a", "new"))
		want.Merge(wanted.Copy(), false)
		if _, err := f.Set(wanted); err != nil {
			t.Fatal(err)
		}
		read, _ := Parse(f.String(), "=")
		if !value.Equal(read.All(), want) {
			t.Fatalf("%q became %q", content, f.String())
		}
		if changes, _ := read.Set(wanted); changes.Len() > 0 || read.String() != f.String() {
			t.Fatalf("%q changed again: %s", f.String(), value.Repr(changes))
		}
	})
}

func FuzzParseLosesNothing(f *testing.F) {
	f.Add("\ufeffa=1\r\n[s]\n b\n; c\xff", "=")
	f.Fuzz(func(t *testing.T, content, separator string) {
		if parsed, err := Parse(content, separator); err == nil && parsed.String() != content {
			t.Errorf("%q became %q", content, parsed.String())
		}
	})
}
