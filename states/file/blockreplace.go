package file

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type blockreplaceArgs struct {
	nameArgs
	textedit.Block
	snippetArgs
	file.BackupArgs
	file.ShowArgs
	Newline *bool `arg:"append_newline" doc:"Whether to put a line end between the content and marker_end. By default, unless the content has one."`
}

func blockreplace() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.blockreplace",
		Doc:     "Keep the text between two markers in a file.\n\nThe block holds content, then what file.accumulated has gathered for it, then the sources.",
		Example: "/etc/hosts:\n  file.blockreplace:\n    - marker_start: '# BEGIN app'\n    - marker_end: '# END app'\n    - content: 192.0.2.5 app\n    - append_if_not_found: True",
	}, func(c *states.Context, a blockreplaceArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		snippets, err := a.snippets(c, plan)
		if err != nil {
			return nil, err
		}
		a.Content, a.AppendNewline = a.withAccumulated(c)+strings.Join(snippets, ""), a.Newline
		found, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: a.name(), BackupSuffix: string(a.Backup)}, Apply: func(content string) (string, error) {
			content, err := a.Apply(content)
			if err != nil {
				err = fmt.Errorf("Encountered error managing block: %w.", err)
			}
			return content, err
		}})
		return edited(plan, found, a.ShowArgs, "Changes would be made"), err
	})
}

// withAccumulated returns the content and the items of this state's accumulators or, if it has none, of all the file's.
func (a blockreplaceArgs) withAccumulated(c *states.Context) string {
	gathered := fileplan.Accumulated(c, a.name())
	foreign := func(accumulator fileplan.Accumulator) bool { return !slices.Contains(accumulator.For, c.ID) }
	if own := slices.DeleteFunc(slices.Clone(gathered), foreign); len(own) > 0 {
		gathered = own
	}
	var lines []string
	if a.Content != "" {
		lines = []string{a.Content}
	}
	for _, accumulator := range gathered {
		lines = append(lines, value.Strs(accumulator.Items)...)
	}
	return strings.Join(lines, "\n")
}
