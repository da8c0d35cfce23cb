package test_test

import (
	"slices"
	"testing"

	"brine/internal/value"
	"brine/states/statetest"
)

func TestResults(t *testing.T) {
	c := statetest.Case{Pillar: value.MapOf("port", 80, "db", value.MapOf("user", "app")), SLS: `#!yaml
quiet: test.nop
changing: test.succeed_with_changes
failing: {test.fail_without_changes: [comment: my words]}
half-done: test.fail_with_changes
chosen: {test.configurable_test_state: [result: False, changes: False, comment: "no", warnings: mind]}
bad-choice: {test.configurable_test_state: [result: perhaps]}
notice: {test.show_notification: [text: [one, two]]}
watching: {test.nop: [watch: [quiet, changing]]}
whole: {test.check_pillar: [present: "db:user", integer: port, dictionary: db, verbose: True]}
broken: {test.check_pillar: [present: "db:password", listing: port]}
`}
	results := statetest.Apply(t, c)
	for id, want := range map[string]struct {
		failed, changed bool
		comment         string
	}{
		"quiet":      {false, false, "Success!"},
		"changing":   {false, true, "Success!"},
		"failing":    {true, false, "my words"},
		"half-done":  {true, true, "Failure!"},
		"chosen":     {true, false, "no"},
		"bad-choice": {true, false, "site.sls:7: test.configurable_test_state: argument result: expected bool, but got other text"},
		"notice":     {false, false, "one\ntwo"},
		"watching":   {false, true, "Watch statement fired."},
		"whole":      {false, false, "Those keys passed the check:\n- db:user (None)\n- port (<class 'int'>)\n- db (<class 'dict'>)\n"},
		"broken":     {true, false, "Pillar key \"db:password\" is missing.\nPillar key \"port\" is not <class 'list'>.\n"},
	} {
		if got := results.Of(t, id); got.Failed != want.failed || got.Changed() != want.changed || got.Comment != want.comment {
			t.Errorf("got %s, want %+v", got, want)
		}
	}
	if got := results.Of(t, "chosen").Warnings; !slices.Equal(got, []string{"mind"}) {
		t.Errorf("warnings = %q", got)
	}
	if got := value.Repr(results.Of(t, "watching").Changes); got != "{'Requisites with changes': ['test: changing']}" {
		t.Errorf("the reaction reports %s", got)
	}
	if got := statetest.DryRun(t, c).Of(t, "changing"); !got.Pending || !got.Changed() {
		t.Errorf("the dry run gives %s", got)
	}
}
