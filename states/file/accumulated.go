package file

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type accumulatedArgs struct {
	Name     string      `arg:"name,required" doc:"The accumulator's name. A template finds its items in accumulator[NAME]."`
	Filename file.Path   `arg:"filename,required" doc:"The file that the text is for."`
	Text     value.Value `arg:"text,required" doc:"An item, or a list of them."`
}

func accumulated() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.accumulated",
		Doc:     "Gather text for the file.managed template or the file.blockreplace that requires this state.",
		Example: "hosts:\n  file.accumulated:\n    - filename: /etc/allow\n    - text: desk\n    - require_in:\n      - file: /etc/allow",
	}, func(c *states.Context, a accumulatedArgs) (*states.Change, error) {
		if a.Text == nil {
			return nil, errors.New("No text supplied for accumulator")
		}
		more := fileplan.Accumulator{Name: a.Name, Items: value.Listed(a.Text)}
		for _, dependent := range c.Dependents() {
			if strings.HasPrefix(dependent.Function, "file.") {
				more.For = append(more.For, dependent.ID, value.Str(dependent.Args.At("name")))
			}
		}
		if more.For == nil {
			return nil, fmt.Errorf("Orphaned accumulator %s in %s:%s; name the file's state in require_in", a.Name, c.SLS, c.ID)
		}
		if !fileplan.Accumulate(c, string(a.Filename), more) {
			return states.Unchanged("Accumulator %s for file %s has this text already", a.Name, a.Filename), nil
		}
		return states.Unchanged("Accumulator %s for file %s was charged by text", a.Name, a.Filename), nil
	})
}
