package aliases

import (
	"path/filepath"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/config"
	"brine/modules/moduletest"
)

func TestFunctions(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // without the host's newaliases
	h := moduletest.NewHost(t, moduletest.Setup{
		Functions: [][]*modules.Func{Functions(), config.Functions()}, Settings: value.MapOf("aliases.file", filepath.Join(t.TempDir(), "aliases")),
	})
	for _, c := range []struct {
		name, want string
		args       []any
	}{
		{"set_target", "True", []any{"a", []string{"x", "y"}}},
		{"set_target", "True", []any{"b", "z"}},
		{"has_target", "True", []any{"a", "x, y"}},
		{"rm_alias", "True", []any{"a"}},
		{"get_target", "", []any{"a"}},
		{"list_aliases", "{'b': 'z'}", nil},
	} {
		if got, err := h.Call("aliases."+c.name, function.Positional(c.args...)); err != nil || value.Str(got) != c.want {
			t.Errorf("%s gave %s, %v; want %s", c.name, value.Str(got), err, c.want)
		}
	}
}
