package file

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/states"
	"brine/states/fileplan"
)

// additionArgs are the parameters that file.append and file.prepend share.
type additionArgs struct {
	nameArgs
	Text     value.Value `arg:"text" doc:"One or more lines, or a list of such chunks. A chunk that the file holds is not added."`
	MakeDirs bool        `arg:"makedirs" doc:"Make missing parent folders."`
	snippetArgs
}

type appendArgs struct {
	additionArgs
	IgnoreWhitespace bool `arg:"ignore_whitespace" default:"True" doc:"Count a chunk as present if it differs only in white space."`
}

func appendState() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.append",
		Doc:     "Add at the end of a file the text that it lacks. A missing file is made.",
		Example: "/etc/motd:\n  file.append:\n    - text: Be careful.",
	}, func(c *states.Context, a appendArgs) (*states.Change, error) {
		return a.observe(c, addition{
			did: "Appended", add: textedit.Append, diff: appendDiff,
			lacking: func(content string, chunks []string) []string {
				return textedit.Lacking(content, chunks, !a.IgnoreWhitespace)
			},
		})
	})
}

// addition is what tells file.append from file.prepend.
type addition struct {
	did     string
	lacking func(content string, chunks []string) (lines []string)
	add     func(content string, lines []string) string
	diff    func(before, after string) string
}

func (a additionArgs) observe(c *states.Context, how addition) (*states.Change, error) {
	plan := fileplan.New(c)
	chunks, err := a.chunks(c, plan)
	if err != nil {
		return nil, err
	}
	var lines []string
	var before, after string
	want := fileplan.File{Path: a.name(), MakeDirs: a.MakeDirs}
	found, err := plan.Edit(fileplan.Edit{File: want, Create: true, Apply: func(content string) (string, error) {
		lines = how.lacking(content, chunks)
		before, after = content, how.add(content, lines)
		return after, nil
	}})
	if err != nil || plan.Empty() {
		return states.Unchanged("File %s is in correct state", a.Name), err
	}
	if len(after) <= diff.MaxSize && !c.Config.Bool("obfuscate_templates") {
		found.Diff = how.diff(before, after)
	}
	plan.Report("diff", found.Diff)
	change := plan.Change(fmt.Sprintf("File %s is set to be updated", a.Name), fmt.Sprintf("%s %d lines", how.did, len(lines)))
	if !found.Old.Exists {
		change.Comment, change.Predicted = fmt.Sprintf("File %s is set to be created", a.Name), value.MapOf("new", a.name())
	}
	return change, nil
}

func (a additionArgs) chunks(c *states.Context, plan *fileplan.Plan) ([]string, error) {
	chunks, err := a.snippets(c, plan)
	switch {
	case chunks != nil || err != nil:
		return chunks, err
	case a.Text == nil:
		return nil, errors.New("No text found to add; give text or a source, and quote text that starts with #")
	}
	return value.Strs(value.Listed(a.Text)), nil
}

// appendDiff has the form of Salt's: a blank line follows each heading, and the last line has no end.
func appendDiff(before, after string) string {
	if before = textedit.Plain(before); before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	parts := strings.SplitN(diff.Unified(before, textedit.Plain(after)), "\n", 4)
	return strings.TrimSuffix(strings.Join(parts, "\n\n"), "\n")
}
