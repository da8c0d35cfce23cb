package hosts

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
	h := moduletest.NewHost(t, moduletest.Setup{
		Functions: [][]*modules.Func{Functions(), config.Functions()}, Settings: value.MapOf("hosts.file", filepath.Join(t.TempDir(), "hosts")),
	})
	for _, c := range []struct {
		name, want string
		args       []any
	}{
		{"add_host", "True", []any{"192.0.2.1", "a"}},
		{"set_host", "True", []any{"192.0.2.2", "b c", "why"}},
		{"rm_host", "True", []any{"192.0.2.2", "b"}},
		{"set_comment", "False", []any{"192.0.2.3", "none"}},
		{"has_pair", "False", []any{"192.0.2.2", []string{"b", "c"}}},
		{"get_ip", "192.0.2.2", []any{"c"}},
		{"get_alias", "['a']", []any{"192.0.2.1"}},
		{"list_hosts", "{'192.0.2.1': {'aliases': ['a']}, '192.0.2.2': {'aliases': ['c'], 'comment': 'why'}}", nil},
	} {
		if got, err := h.Call("hosts."+c.name, function.Positional(c.args...)); err != nil || value.Str(got) != c.want {
			t.Errorf("%s gave %s, %v; want %s", c.name, value.Str(got), err, c.want)
		}
	}
}
