package data_test

import (
	"os"
	"sync"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/data"
	"brine/modules/moduletest"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{data.Functions()}}

func TestFunctions(t *testing.T) {
	const filled = "{% do salt.data.dump({'a': 1, 2: [none]}) %}"
	moduletest.Templates(t, setup, [][2]string{
		{"{{ salt.data.get('a') }} {{ salt.data.load() }} {{ salt.data['keys']() }}", "None {} []"},
		{filled + "{{ salt.data.update('b', none) }} {{ salt['data.items']() }}", "True {'a': 1, 2: [None], 'b': None}"},
		{filled + "{{ salt['data.keys']() }} {{ salt['data.values']() }} {{ salt.data.has_key(2) }}", "['a', 2] [1, [None]] True"},
		{filled + "{{ salt.data.get(['a', 'z']) }} {{ salt.data.get(['a', 'z'], 0) }} {{ salt.data.get('z', 0) }}", "[1] [1, 0] 0"},
		{filled + "{{ salt.data.pop('a') }} {{ salt.data.pop('a', 'gone') }}", "1 gone"},
		{filled + "{{ salt.data.cas('a', 5, 0) }} {{ salt.data.cas('a', 6, 1) }} {{ salt.data.get('a') }}", "False True 6"},
		{filled + "{{ salt.data.clear() }} {{ salt.data.load() }}", "True {}"},
		{"{{ salt.data.update([1], 2) }}", "error: a list cannot be a key"},
	})
}

func call(t *testing.T, h *modules.Host, name string, args ...any) string {
	t.Helper()
	result, err := h.Call(name, function.Positional(args...))
	if err != nil {
		t.Error(err)
	}
	return value.Repr(result)
}

func TestSaltsStoreIsReadAndLeftAlone(t *testing.T) {
	const salts = "\x81\xa1a\x01"
	h := moduletest.NewHost(t, setup)
	moduletest.WriteFiles(t, h.Config.Text("cachedir"), map[string]string{"datastore": salts})
	call(t, h, "data.update", "b", 2)
	if got := call(t, h, "data.items"); got != "{'a': 1, 'b': 2}" {
		t.Errorf("got %s", got)
	}
	call(t, h, "data.clear")
	if got := call(t, h, "data.items"); got != "{}" {
		t.Errorf("after data.clear, got %s", got)
	}
	if content, _ := os.ReadFile(h.Config.Path("cachedir", "datastore")); string(content) != salts {
		t.Errorf("Salt's file became %q", content)
	}
}

func TestADamagedStoreIsNotWrittenOver(t *testing.T) {
	h := moduletest.NewHost(t, setup)
	moduletest.WriteFiles(t, h.Config.DataPath("data"), map[string]string{"store": "\x82\xa1a"})
	if _, err := h.Call("data.update", function.Positional("b", 2)); err == nil {
		t.Error("data.update took a damaged store for an empty one")
	}
	call(t, h, "data.clear")
	call(t, h, "data.update", "b", 2)
}

func TestNoUpdateIsLost(t *testing.T) {
	const writers = 8
	h := moduletest.NewHost(t, setup)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() { call(t, h, "data.update", i, i) })
	}
	group.Wait()
	if keys, err := h.Call("data.keys", function.Args{}); err != nil || len(value.Listed(keys)) != writers {
		t.Errorf("got %s (%v)", value.Repr(keys), err)
	}
}
