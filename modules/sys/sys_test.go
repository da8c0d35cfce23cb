package sys_test

import (
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/grains"
	"brine/modules/moduletest"
	"brine/modules/sys"
	grainstates "brine/states/grains"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{sys.Functions(), grains.Functions()}}

func TestFunctions(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.sys.list_modules() }} {{ salt.sys.list_modules('g*') }} {{ salt.sys.list_functions('grain') }}`, "['grains', 'sys'] ['grains'] []"},
		{`{{ salt.sys.list_functions('sys.doc', 'grains.setval*') }}`, "['grains.setval', 'grains.setvals', 'sys.doc']"},
		{`{{ salt.sys.argspec(module='grains.set')['grains.set'] }}`,
			"{'args': ['key', 'val', 'force', 'destructive', 'delimiter'], 'defaults': ['', False, False, ':'], 'varargs': None, 'kwargs': None}"},
		{`{{ salt.sys.doc('grains.has_value')['grains.has_value'] }}`, `Say whether a grain is there.

Arguments:
    key (text, required)
        The key, which may be nested, as in a:b.

Example:
    ctl '*' grains.has_value site:room`},
	})
}

func TestStates(t *testing.T) {
	h := moduletest.NewHost(t, setup)
	h.States = function.NewRegistry("state", grainstates.States())
	got, err := h.Call("sys.list_state_functions", function.Positional("grains.list*"))
	if err != nil || value.Repr(got) != "['grains.list_absent', 'grains.list_present']" {
		t.Error(value.Repr(got), err)
	}
}
