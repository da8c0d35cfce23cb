// Package tooltest holds what the tests of the states built on toolplan share. Only tests import it.
package tooltest

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

// Host is a disposable host. Its Case is what every SLS is applied with.
type Host struct {
	statetest.Case
	t *testing.T
}

// On runs a test on a disposable host that has some programs, which a script has set up.
func On(t *testing.T, programs, script string, test func(h *Host)) {
	t.Helper()
	testhost.Need(t, strings.Fields(programs)...)
	testhost.Run(t, func(t *testing.T) {
		t.Setenv("PATH", "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
		t.Setenv("TMPDIR", "/tmp")
		t.Setenv("PIP_NO_INDEX", "1")
		t.Setenv("PIP_FIND_LINKS", "/srv/wheels")
		testhost.Shell(t, script)
		test(&Host{t: t})
	})
}

// Shell runs a script that must succeed, and returns its output.
func (h *Host) Shell(script string) string {
	h.t.Helper()
	return testhost.Shell(h.t, script)
}

// Same fails the test unless two texts are the same.
func (h *Host) Same(got, want string) {
	h.t.Helper()
	if got != want {
		h.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func (h *Host) with(sls string) statetest.Case {
	c := h.Case
	c.SLS = sls
	return c
}

// Converges holds states to the contract, with drift if there is a script for it. It returns the changes of the last.
func (h *Host) Converges(sls, drift string) string {
	h.t.Helper()
	c := h.with(sls)
	if drift != "" {
		c.Drift = func(*testing.T) { h.Shell(drift) }
	}
	results := statetest.Check(h.t, c)
	return value.Repr(results[len(results)-1].Changes)
}

// Apply applies one state, which must succeed.
func (h *Host) Apply(sls string) statetest.Result {
	h.t.Helper()
	result := statetest.Apply(h.t, h.with(sls))[0]
	if result.Failed {
		h.t.Errorf("the state failed: %s", result)
	}
	return result
}

// DryRun gives a dry run's result for the last state.
func (h *Host) DryRun(sls string) statetest.Result {
	h.t.Helper()
	results := statetest.DryRun(h.t, h.with(sls))
	return results[len(results)-1]
}

// Fails fails the test unless a state fails without changes, and says this.
func (h *Host) Fails(sls, comment string) {
	h.t.Helper()
	if result := statetest.Apply(h.t, h.with(sls))[0]; !result.Failed || result.Changed() || !strings.Contains(result.Comment, comment) {
		h.t.Errorf("want a failure without changes that says %q, got %s", comment, result)
	}
}

// Refuses fails the test unless protection stops the last state, in a dry run and in a real one.
func (h *Host) Refuses(sls, thing string) {
	h.t.Helper()
	for _, run := range []func(testing.TB, statetest.Case) statetest.Results{statetest.DryRun, statetest.Apply} {
		if results := run(h.t, h.with(sls)); !strings.Contains(results[len(results)-1].Comment, "Refusing to remove "+thing) {
			h.t.Errorf("want a refusal to remove %s, got %s", thing, results)
		}
	}
}

// Returns fails the test unless a function, given names that alternate with values, returns what prints as want.
func (h *Host) Returns(want, name string, keywords ...any) {
	h.t.Helper()
	host := moduletest.NewHost(h.t, moduletest.Setup{Pillar: h.Pillar, Tree: h.Tree})
	host.Functions = catalog.Functions()
	result, err := host.Call(name, function.Keywords(keywords...))
	got := value.Repr(result)
	if err != nil {
		got += ": " + err.Error()
	}
	if before, after, open := strings.Cut(want, "..."); got != want && (!open || !strings.HasPrefix(got, before) || !strings.Contains(got, after)) {
		h.t.Errorf("%s gave %s\nwant %s", name, got, want)
	}
}

// Spy makes a program note its command lines, which the returned function gives.
func (h *Host) Spy(program string) func() string {
	h.t.Helper()
	h.Shell(fmt.Sprintf(`printf '#!/bin/sh\necho "$*" >>/tmp/spied\nexec %%s "$@"\n' "$(command -v %[1]s)" >/tmp/spy
		install /tmp/spy /usr/local/bin/%[1]s; install -m 666 /dev/null /tmp/spied; chown root /tmp/spied`, program))
	return func() string { return h.Shell("cat /tmp/spied") }
}
