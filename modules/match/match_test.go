package match_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/match"
	"brine/modules/moduletest"
)

var setup = moduletest.Setup{
	Functions: [][]*modules.Func{match.Functions()},
	Settings:  value.MapOf("nodegroups", value.MapOf("ours", "so*")),
	Grains:    value.MapOf("os", "Red Hat", "ipv4", []string{"10.0.0.1"}),
	Pillar:    value.MapOf("role", "web"),
}

func TestMatch(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.match.glob('s*') }} {{ salt.match.pcre('s', minion_id='x') }} {{ salt.match.list(['a', 'solo']) }}`, "True False True"},
		{`{{ salt.match.grain('os|red*', '|') }} {{ salt.match.pillar_pcre('role:d') }} {{ salt.match.ipcidr('10.0.0.0/8') }}`, "True False True"},
		{`{{ salt.match.compound(['N@ours', 'and', 'G@os:Red Hat']) }}`, "True"},
		{`{{ salt.match.compound('a b') }}`, "error: expected 'and' or 'or'"},
		{`{{ salt.match.filter_by({'x': 1, 'I@role:web': {'a': 1} }, merge={'b': 2}) }}`, "{'a': 1, 'b': 2}"},
		{`{{ salt.match.filter_by({'default': 0, 'os:Arch': 1}, 'grain') }}`, "0"},
		{`{{ salt.match.search_by({'a': ['x', 's*'], 'b': ['y']}) }} {{ salt.match.search_by({}) }}`, "['a'] None"},
		{`{{ salt.match.ifelse(False, 1, 'solo', 2, 3) }} {{ salt.match.ifelse('x', 1, 3) }}`, "2 3"},
	})
}

func TestARangeMakesTheJobImpure(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "solo") }))
	defer server.Close()
	s := setup
	s.Settings = value.MapOf("range_server", server.Listener.Addr().String())
	h := moduletest.NewHost(t, s)
	if got, err := h.Call("match.compound", function.Positional("R@%web")); err != nil || !value.Truth(got) || h.Pure() {
		t.Error(got, err, h.Pure())
	}
}
