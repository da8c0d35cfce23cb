package highstate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func plannedSite(t *testing.T, sls string, files tree) site {
	s := newSite(t, files)
	s.host = newHost(t, moduletest.Setup{Tree: tree{"top.sls": "base: {'*': [site]}", "site.sls": strings.ReplaceAll(sls, "$D", s.dir)}})
	return s
}

func TestAPlanIsStaleOnceWhatItWouldDestroyHasChanged(t *testing.T) {
	for name, c := range map[string]struct {
		sls   string
		stale bool
	}{
		"a hidden diff":  {"x: {file.managed: [name: $D/sub/file, contents: new, show_changes: False]}", true},
		"a removed file": {"x: {file.absent: [name: $D/sub/file]}", true},
		"a folder":       {"x: {file.absent: [name: $D/sub]}", true},
		"a condition":    {"x: {cmd.run: [name: 'true', unless: grep -q edited $D/sub/file]}", true},
		"only a mode":    {"x: {file.managed: [name: $D/sub/file, mode: 600]}", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := plannedSite(t, c.sls, tree{"sub/file": "old"})
			call(t, s.host, "state.plan", "ticket", "t")
			moduletest.WriteFiles(t, s.dir, tree{"sub/file": "edited", "sub/more": ""})
			_, err := s.host.Call("state.apply_plan", function.Keywords("ticket", "t"))
			if stale := strings.Contains(fmt.Sprint(err), "has changed since the plan"); stale != c.stale || !stale && err != nil {
				t.Errorf("stale: %v, with the error %v", stale, err)
			}
		})
	}
}

func TestAPlanShowsNewContentUnlessItIsHidden(t *testing.T) {
	s := plannedSite(t, "a: {file.managed: [name: $D/a, contents: shown]}\nb: {file.managed: [name: $D/b, contents: private, show_changes: False]}", nil)
	report := value.Repr(call(t, s.host, "state.plan"))
	if contains(t, report, "+shown", "the content is hidden"); strings.Contains(report, "private") {
		t.Error(report)
	}
}

func TestTheCheckBeforeAnApplyLeavesNoTraceInIt(t *testing.T) {
	s := plannedSite(t, `
part: {file.accumulated: [filename: $D/a, text: once, require_in: [file: a]]}
a: {file.blockreplace: [name: $D/a, marker_start: '<', marker_end: '>', protect: True]}
`, tree{"a": "<\n>\n"})
	call(t, s.host, "state.plan", "ticket", "t")
	call(t, s.host, "state.apply_plan", "ticket", "t")
	content, _ := os.ReadFile(s.dir + "/a")
	equal(t, string(content), "<\nonce\n>\n")
}

func TestAPlanListsAChangeOfProtection(t *testing.T) {
	equal(t, plannedSite(t, "x: {file.exists: [name: $D, protect: True]}", nil).steps("state.plan"), "update x")
}

func TestStatesThatRenderDifferentlyForRealAreRefused(t *testing.T) {
	s := plannedSite(t, "x: {test.nop: [name: '{{ opts.test }}']}", nil)
	call(t, s.host, "state.plan", "ticket", "t")
	_, err := s.host.Call("state.apply_plan", function.Keywords("ticket", "t"))
	contains(t, fmt.Sprint(err), "render differently")
}
