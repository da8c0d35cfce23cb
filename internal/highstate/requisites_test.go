package highstate_test

import (
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
)

// brief writes an SLS from lines such as "a change require: [b]".
func brief(lines ...string) string {
	functions := map[string]string{"nop": "nop", "change": "succeed_with_changes", "fail": "fail_without_changes", "spoil": "fail_with_changes"}
	var sls strings.Builder
	for _, line := range lines {
		parts := strings.SplitN(line+" ", " ", 3)
		sls.WriteString(parts[0] + ": {test." + functions[parts[1]] + ": [" + parts[2] + "]}\n")
	}
	return sls.String()
}

func TestOrderAndRequisites(t *testing.T) {
	for name, c := range map[string]struct{ sls, applied, dry string }{
		"order":          {sls: brief("a nop order: last", "b nop", "c nop order: 5", "d nop order: first", "e nop order: -1"), applied: "d c b e a"},
		"require":        {sls: brief("a nop require: [test: c, b]", "b nop", "c nop"), applied: "c b a"},
		"by name":        {sls: brief("a nop require: [test: x]", "b nop name: x", "c nop require_in: [test: x]"), applied: "c b a"},
		"by glob":        {sls: brief("a nop require: [test: '*-x', 'y?']", "y1 nop", "b-x nop", "z nop"), applied: "b-x y1 a z"},
		"brackets in ID": {sls: brief("a nop", "b[0] nop require_in: [test: a]"), applied: "b[0] a"},
		"failure":        {sls: brief("a fail", "b nop require: [a]", "c nop watch: [b]", "d nop"), applied: "a! b! c! d"},
		"require_any":    {sls: brief("a fail", "b nop", "c nop require_any: [a, b]", "d nop require_any: [a]"), applied: "a! b c d!"},
		"watch":          {sls: brief("a nop watch: [b]", "b change watch_in: [c]", "c nop", "d nop watch: [test: e]", "e nop"), applied: "b+ a+ c+ e d"},
		"watch_any":      {sls: brief("a fail", "b change", "c nop watch_any: [a, b]"), applied: "a! b+ c+"},
		"onchanges": {sls: brief("a change", "b nop", "c change onchanges: [a, b]", "d change onchanges: [b]", "e change onchanges: [c]"),
			applied: "a+ b c+ d- e+", dry: "a? b c? d- e?"},
		"failed changes": {sls: brief("a spoil", "b change", "c nop onchanges: [a, b]", "d nop onchanges_any: [a, b]"), applied: "a! b+ c! d"},
		"onfail": {sls: brief("a fail", "b nop", "c change onfail: [a, b]", "d change onfail: [b]", "e change onfail_all: [a, b]", "f change onfail_all: [a, g]", "g fail"),
			applied: "a! b c+ d- e- g! f+"},
		"onfail in a dry run":  {sls: brief("a change", "b fail onfail: [a]"), applied: "a+ b-", dry: "a? b?"},
		"prereq":               {sls: brief("a change require: [c]", "b change prereq: [a]", "c nop"), applied: "c b+ a+", dry: "c b? a?"},
		"prereq at rest":       {sls: brief("a nop prereq_in: [b]", "b change"), applied: "b a"},
		"prereq by glob":       {sls: brief("a1 change", "b change prereq: [test: a*]"), applied: "b+ a1+"},
		"prereq fails":         {sls: brief("a change", "b fail prereq: [a]"), applied: "b! a!"},
		"prereq chain":         {sls: brief("a change", "b change prereq: [a]", "c change prereq: [b]"), applied: "c+ b+ a+"},
		"prereq on a watch":    {sls: brief("a change", "b nop watch: [a]", "c change prereq: [b, a]"), applied: "c+ a+ b+"},
		"listen":               {sls: brief("a nop listen: [b, c]", "b change listen_in: [test: d]", "c change", "d nop", "e nop listen: [d]"), applied: "a b+ c+ d e listener_a+ listener_d+"},
		"listen to nothing":    {sls: brief("a nop listen: [test: x]"), applied: "a listen_x!"},
		"failhard":             {sls: brief("a nop require: [b, c]", "b fail failhard: True", "c nop"), applied: "b!", dry: "b! c a!"},
		"missing":              {sls: brief("a nop require: [b, pkg: b]", "b nop"), applied: "a! b"},
		"cycle":                {sls: brief("a nop require: [b]", "b nop require: [c]", "c nop require: [a]", "d nop"), applied: "c! b! a! d"},
		"cycle through prereq": {sls: brief("a change require: [b]", "b change prereq: [a]"), applied: "b! a!"},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, summary(apply(t, c.sls)), c.applied)
			if c.dry != "" {
				equal(t, summary(apply(t, c.sls, "test", true)), c.dry)
			}
		})
	}
}

func TestFailuresNameTheirPlace(t *testing.T) {
	results := apply(t, brief("nginx nop", "a nop require: [test: ngnix, pkg: nginx]", "b nop require: [c]", "c nop require: [d]", "d nop require: [b]",
		"e nop require: [a]", "f nop prereq: [g]", "g fail")+"h: test.nob\ni: {cmd: [cwd: /]}\n")
	contains(t, field(results, "a", "comment"), "The following requisites were not found:\n                   require:\n                       test: ngnix\n",
		"site.sls:2: no state matches 'test: ngnix'; did you mean nginx?", "did you mean test: nginx?")
	equal(t, field(results, "d", "comment"), "Recursive requisite found\nsite.sls:5: b -> c -> d -> b")
	equal(t, field(results, "e", "comment"), "One or more requisite failed: site.a")
	equal(t, field(results, "g", "comment"), "If we weren't testing, this would be a failure!")
	contains(t, field(results, "h", "comment"), "State 'test.nob' was not found in SLS 'site'", "site.sls:9:", "Did you mean test.nop?")
	contains(t, field(results, "i", "comment"), "site.sls:10: cmd declares no function")
}

func TestRunNumbersCountEveryCall(t *testing.T) {
	results := apply(t, brief("a change", "b nop watch: [a]", "c fail retry: {attempts: 3, interval: 0}", "d nop"))
	equal(t, field(results, "b", "__run_num__")+field(results, "c", "__run_num__")+field(results, "d", "__run_num__"), "256")
}

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct {
		settings, grains *value.Map
		sls, want        string
	}{
		"failhard":            {settings: value.MapOf("failhard", true), sls: brief("a fail failhard: False", "b fail", "c nop"), want: "a! b!"},
		"test":                {settings: value.MapOf("test", true), sls: brief("a change"), want: "a?"},
		"state_auto_order":    {settings: value.MapOf("state_auto_order", false), sls: brief("b nop", "a nop"), want: "a b"},
		"disabled_requisites": {settings: value.MapOf("disabled_requisites", []string{"require", "watch_in"}), sls: brief("a nop require: [b]", "b fail watch_in: [a]"), want: "a b!"},
		"disabled function":   {grains: value.MapOf("state_runs_disabled", []string{"test.succeed*"}), sls: brief("a change", "b nop"), want: "a! b"},
		"global_state_conditions": {
			settings: value.MapOf("global_state_conditions", value.MapOf("test.nop", []string{"other"}, "test.succeed_with_changes", []string{"other", "solo"})),
			sls:      brief("a nop", "b change", "c change onchanges: [a]"), want: "a? b+ c-",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t, moduletest.Setup{Tree: tree{"site.sls": c.sls}, Settings: c.settings, Grains: c.grains})
			equal(t, summary(call(t, h, "state.sls", "mods", "site")), c.want)
		})
	}
}

func TestFaultsOfARequisiteOnAnSLSNameTheirOwnLine(t *testing.T) {
	results := func(sls string) value.Value {
		h := newHost(t, moduletest.Setup{Tree: tree{"inner.sls": brief("a nop"), "site.sls": sls + "include: [inner]\n"}})
		return call(t, h, "state.apply", "mods", "site")
	}
	const first = "b nop require_in: [sls: inner]"
	contains(t, field(results(brief(first, "c nop require_in: [sls: inner], require: [a], order: 1")), "a", "comment"), "site.sls:2: c -> a -> c")
	contains(t, field(results(brief(first, "c nop require_in: [sls: inner]")+"exclude: [id: c]\n"), "a", "comment"), "site.sls:2: no state matches 'test: c'")
}
