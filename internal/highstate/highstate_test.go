package highstate_test

import (
	"errors"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

type tree = map[string]string

func newHost(t testing.TB, s moduletest.Setup) *modules.Host {
	t.Helper()
	h := moduletest.NewHost(t, s)
	h.Functions = catalog.Functions()
	return h
}

// call returns a function's result, and checks that it fails exactly if a state did or nothing compiled.
func call(t testing.TB, h *modules.Host, name string, keywords ...any) value.Value {
	t.Helper()
	result, err := h.Call(name, function.Keywords(keywords...))
	if err != nil && !errors.Is(err, modules.Exit(1)) {
		t.Fatal(err)
	}
	if f, _ := h.Functions.Lookup(name); f.Output == "highstate" {
		_, compiled := result.(*value.Map)
		if failed := !compiled || strings.Contains(summary(result), "!"); failed != (err != nil) {
			t.Errorf("the error is %v for %s", err, value.Repr(result))
		}
	}
	return result
}

func apply(t testing.TB, sls string, keywords ...any) value.Value {
	t.Helper()
	return call(t, newHost(t, moduletest.Setup{Tree: tree{"site.sls": sls}}), "state.apply", append(keywords, "mods", "site")...)
}

// summary lists the IDs in order, with + for changes, ! for a failure, ? for null and - for passed over.
func summary(results value.Value) string {
	tagged, compiled := results.(*value.Map)
	if !compiled {
		return value.Repr(results)
	}
	var words []string
	for _, v := range tagged.All() {
		result := v.(*value.Map)
		word := value.Str(result.At("__id__"))
		switch {
		case result.At("result") == nil:
			word += "?"
		case result.At("result") == value.Bool(false):
			word += "!"
		case value.Truth(result.At("changes")):
			word += "+"
		case result.Has("__state_ran__") || result.Has("skip_watch"):
			word += "-"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func field(results value.Value, id, name string) string {
	for _, result := range results.(*value.Map).All() {
		if result.(*value.Map).At("__id__") == value.String(id) {
			return value.Str(result.(*value.Map).At(name))
		}
	}
	return "no result for " + id
}

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

func contains(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in: %s", part, got)
		}
	}
}
