package ctl

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"brine/internal/control"
	"brine/internal/value"
	"brine/pubsub"
)

func (s *screen) printSummary() error {
	if !s.Summary || s.tally == nil {
		return nil
	}
	err := s.display.Flush()
	fmt.Printf("\n\n%s\nSummary\n%[1]s\n", rule)
	fmt.Printf("# of minions targeted: %d\n# of minions returned: %d\n", len(s.tally.statuses), len(s.returned))
	fmt.Printf("# of minions that did not return: %d\n# of minions with errors: %d\n", len(s.missing), len(s.failed))
	if s.Verbose && len(s.missing) > 0 {
		fmt.Println("Minions which did not return:", strings.Join(s.missing, " "))
	}
	if s.Verbose && len(s.failed) > 0 {
		fmt.Println("Minions with failures:", strings.Join(s.failed, " "))
	}
	fmt.Println(rule)
	return err
}

func (s *screen) printRollout() error {
	if !s.Rollout || s.tally == nil {
		return nil
	}
	var to io.Writer = os.Stderr
	if s.forPeople() {
		to = s.display
	}
	groups := map[string][]string{"Changed": s.changed, "Failed": s.failed}
	counted := map[string]bool{}
	for _, minion := range slices.Concat(s.changed, s.failed) {
		counted[minion] = true
	}
	for minion, status := range s.tally.statuses {
		switch {
		case counted[minion]:
		case status == pubsub.Returned:
			groups["Succeeded"] = append(groups["Succeeded"], minion)
		case status == pubsub.Sent || status == pubsub.Running || status == pubsub.Lost:
			groups["Outcome unknown"] = append(groups["Outcome unknown"], minion)
		default:
			groups["Not reached"] = append(groups["Not reached"], minion)
		}
	}
	_, err := fmt.Fprintf(to, "\nRollout\n%s\n", rule)
	for _, title := range []string{"Changed", "Succeeded", "Failed", "Outcome unknown", "Not reached"} {
		if minions := slices.Sorted(slices.Values(groups[title])); len(minions) > 0 {
			fmt.Fprintf(to, "%s (%d): %s\n", title, len(minions), strings.Join(minions, " "))
		}
	}
	return err
}

func changedStates(result pubsub.Result) bool {
	states, _ := control.Answer(result).(*value.Map)
	for _, state := range states.All() {
		if fields, _ := state.(*value.Map); result.Outputter == "highstate" && value.Truth(fields.At("changes")) {
			return true
		}
	}
	return false
}
