// Package debconf holds the states of the answers to the questions of Debian's
// packages. It may import states, fileplan, modules/debconf and the packages below them.
package debconf

import (
	"brine/internal/value"
	"brine/modules/debconf"
	"brine/states"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{setState(), setFileState()}
}

// question is the kind of this package's effects. Their detail is the answer.
const question states.Kind = "debconf question"

// ensure returns the Change that sets the answers that differ.
func ensure(c *states.Context, wanted []debconf.Answer) (*states.Change, error) {
	current, err := debconf.Read()
	if err != nil {
		return nil, states.Missing("%w", err)
	}
	change, made := &states.Change{Predicted: value.NewMap(0)}, value.NewMap(0)
	for _, answer := range wanted {
		name := answer.Question + " " + answer.Type
		if effect, pending := c.Forecast.Lookup(question, name); pending && effect.Detail == answer || !pending && current[answer] {
			continue
		}
		change.Effects = append(change.Effects, states.Effect{Action: states.Update, Kind: question, Name: name, Detail: answer})
		change.Predicted.Set(answer.Question, value.String("New value: "+shown(answer)))
		made.Set(answer.Question, value.String(shown(answer)))
	}
	if made.Len() == 0 {
		return states.Unchanged("All specified answers are already set"), nil
	}
	change.Apply = func() (states.Outcome, error) {
		// All are set, because an answer marks its question as seen, which a later line may undo.
		if err := debconf.Set(c.Host, wanted); err != nil {
			return states.Outcome{}, err
		}
		return states.Outcome{Comment: "Debconf selections were set.", Changes: made}, nil
	}
	change.Comment = "Debconf selections would have been set."
	return change, nil
}

func shown(answer debconf.Answer) string {
	if answer.Type == "password" {
		return "(password hidden)"
	}
	return answer.Value
}
