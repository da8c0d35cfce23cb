package debconf

import (
	"fmt"
	"strconv"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/debconf"
	"brine/states"
)

type setArgs struct {
	Name string     `arg:"name,required" doc:"The package that asks."`
	Data *value.Map `arg:"data,required" doc:"For each question, a map of its type and its value."`
}

func setState() *states.Func {
	return states.Declare(function.Info{
		Name: "debconf.set", Doc: "Ensures that a package's questions have these answers.",
		Example: "- name: postfix\n- data:\n    postfix/mailname: {type: string, value: mail.example}",
	}, func(c *states.Context, a setArgs) (*states.Change, error) {
		var wanted []debconf.Answer
		for name, given := range a.Data.All() {
			answer, err := answerOf(a.Name, value.Str(name), given)
			if err != nil {
				return nil, err
			}
			wanted = append(wanted, answer)
		}
		return ensure(c, wanted)
	})
}

func answerOf(owner, name string, given value.Value) (debconf.Answer, error) {
	fields, _ := given.(*value.Map)
	if !fields.Has("type") || !fields.Has("value") {
		return debconf.Answer{}, fmt.Errorf("%s needs a map with its type and its value", name)
	}
	answer := debconf.Answer{Package: owner, Question: name, Type: value.Str(fields.At("type"))}
	answer.Value = strings.TrimSpace(strings.Join(value.Strs(value.Listed(fields.At("value"))), ", "))
	if answer.Type == "boolean" || answer.Type == "seen" {
		var truth bool
		if err := function.Convert(&truth, fields.At("value")); err != nil {
			return answer, fmt.Errorf("the value of %s: %w", name, err)
		}
		answer.Value = strconv.FormatBool(truth)
	}
	return answer, answer.Check()
}
