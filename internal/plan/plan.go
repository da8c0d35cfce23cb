// Package plan is what a minion says that a state run would do: its form, how
// it is shown for many minions, and the file in which it waits to be applied.
// It may import output, json and the packages below them.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"brine/internal/value"
)

// Format is the version of a Report and of a plan file.
const Format = 1

// Report is one minion's plan, or its drift.
type Report struct {
	Format    int      `value:"format"`
	Steps     []Step   `value:"steps"`
	Unchanged int      `value:"unchanged"` // the number of the other states
	Warnings  []string `value:"warnings,omitempty"`
	Evidence  Evidence `value:"evidence,omitempty"`
}

// Action sums up a Step.
type Action string

// The actions.
const (
	Create  Action = "create"
	Update  Action = "update"
	Remove  Action = "remove"
	Run     Action = "run"     // a command or a function, whose effects nobody knows
	Unknown Action = "unknown" // known after apply
	Fail    Action = "fail"
)

// Step is a state that has something to do.
type Step struct {
	Action   Action     `value:"action"`
	Function string     `value:"function"`
	ID       string     `value:"id"`
	Name     string     `value:"name"`
	SLS      string     `value:"sls"`
	Comment  string     `value:"comment"`
	Changes  *value.Map `value:"changes"`
	Effects  []Effect   `value:"effects"`
}

// Effect is what a Step does to one thing.
type Effect struct {
	Action Action `value:"action"`
	Kind   string `value:"kind"`
	Name   string `value:"name"`
	// These describe a new path.
	Mode   string `value:"mode,omitempty"`
	Owner  string `value:"owner,omitempty"`
	Target string `value:"target,omitempty"`
	Diff   string `value:"diff,omitempty"`
}

// Protection is the Kind of an Effect that begins or ends one.
const Protection = "protection"

// Evidence has a digest for each thing that a plan rests on, by a name for
// people. The digests are keyed, and the key stays on the minion.
type Evidence map[string]string

// Changed names what differs between the evidence of a plan and that of now.
func (e Evidence) Changed(now Evidence) (names []string) {
	all := maps.Clone(e)
	if all == nil {
		all = Evidence{}
	}
	maps.Copy(all, now)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if e[name] != now[name] {
			names = append(names, name)
		}
	}
	return names
}

// Read checks the form of a minion's answer.
func Read(answer value.Value) (report Report, err error) {
	if err := value.Into(answer, &report); err != nil {
		return Report{}, fmt.Errorf("the answer is no plan: %w", err)
	}
	if report.Format != Format {
		return Report{}, fmt.Errorf("the answer has format %d, and this Brine knows %d; run the same release on master and minion", report.Format, Format)
	}
	if pairs, _ := answer.(*value.Map); !pairs.Has("steps") {
		return Report{}, errors.New("the answer is no plan: it lacks the steps")
	}
	return report, nil
}
