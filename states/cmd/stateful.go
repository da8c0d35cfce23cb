package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/states"
)

// stateful is True, False, or a list that names the command to ask in a dry run.
type stateful struct {
	on       bool
	testName string
}

func (*stateful) Takes() string { return "bool, or [test_name: COMMAND]" }

func (s *stateful) Bind(v value.Value) error {
	items, isList := value.Items(v)
	if !isList || len(items) == 0 {
		return function.Convert(&s.on, v)
	}
	entry, isMap := items[0].(*value.Map)
	if !isMap || !entry.Has("test_name") {
		return errors.New("expected True, False or a list with test_name")
	}
	s.on = true
	return function.Convert(&s.testName, entry.At("test_name"))
}

// interpret reads what a stateful command says that it did.
func interpret(r cmd.Result) (states.Outcome, error) {
	if r.Stdout == "" {
		return states.Outcome{Comment: r.Stderr}, nil
	}
	report, rest, err := parseReport(r.Stdout)
	if err != nil {
		return states.Outcome{Changes: r.Map()}, err
	}
	var outcome states.Outcome
	if comment, found := report.Get("comment"); found {
		outcome.Comment = value.Str(comment)
		report.Delete("comment")
	}
	var changed bool
	if function.Convert(&changed, report.At("changed")) != nil {
		return states.Outcome{Changes: r.Map()}, fmt.Errorf("the command said changed=%s; expected yes or no", value.Str(report.At("changed")))
	}
	if changed {
		for key, v := range r.Map().All() {
			if _, reported := report.GetKey(key); !reported {
				report.SetKey(key, v)
			}
		}
		report.Set("stdout", value.String(rest))
		outcome.Changes = report
	}
	return outcome, nil
}

// parseReport returns the report in a command's output, and the output before it.
func parseReport(output string) (report *value.Map, rest string, err error) {
	if data, err := json.Load(source.Text{Content: output}); err == nil {
		if report, isMap := data.(*value.Map); isMap {
			return report, "", nil
		}
		return nil, "", errors.New("script JSON output must be a JSON object (e.g., {})!")
	}
	end := strings.LastIndexByte(strings.TrimRight(output, "\n"), '\n')
	malformed := errors.New("Failed parsing script output! Stdout must be JSON or a line of name=value pairs.")
	pairs, err := shellquote.Split(output[end+1:])
	if err != nil {
		return nil, "", malformed
	}
	report = value.NewMap(len(pairs))
	for _, pair := range pairs {
		name, text, isPair := strings.Cut(pair, "=")
		if !isPair {
			return nil, "", malformed
		}
		report.Set(name, value.String(text))
	}
	return report, output[:max(end, 0)], nil
}
