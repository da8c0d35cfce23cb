package test_test

import (
	"context"
	"errors"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/test"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{test.Functions()}}

func TestResults(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.test.ping() }} {{ salt.test.echo([1]) }} {{ salt.test.arg(1, a=None) }}`, "True [1] {'args': (1,), 'kwargs': {'a': None}}"},
		{`{{ salt.test.arg_repr('a').args }} {{ salt.test.arg_type(a=1.5).kwargs.a }}`, "('a',) <class 'float'>"},
		{`{{ salt.test.fib(100)[0] }} {{ salt.test.collatz(5)[0] }}`, "354224848179261915075 [5, 16, 8, 4, 2]"},
		{`{{ salt.test.collatz(0) }}`, "error: must be from 1"},
		{`{{ salt.test.sleep(-1) }}`, "error: must be from 0"},
		{`{{ salt.test.cross_test('test.echo', [1]) }} {{ salt.test.try('test.exception') }}`, "1 None"},
		{`{{ salt.test.versions_report().splitlines()[1] | trim }}`, "Salt: 3006.0"},
	})
}

func TestRetcode(t *testing.T) {
	got, err := moduletest.NewHost(t, setup).Call("test.retcode", function.Args{})
	if !value.Truth(got) || !errors.Is(err, modules.Exit(42)) {
		t.Error(got, err)
	}
}

func TestSleepEndsWithItsJob(t *testing.T) {
	h := moduletest.NewHost(t, setup)
	ctx, kill := context.WithCancel(h.Ctx)
	h.Ctx = ctx
	kill()
	if _, err := h.Call("test.sleep", function.Positional(3600)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
