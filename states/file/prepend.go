package file

import (
	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/textedit"
	"brine/states"
)

type prependArgs struct {
	additionArgs
	Header bool `arg:"header" doc:"Add all the text unless the file starts with it, even if it stands further down."`
}

func prepend() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.prepend",
		Doc:     "Add at the start of a file the text that it lacks. A missing file is made.",
		Example: "/etc/motd:\n  file.prepend:\n    - text: Welcome.",
	}, func(c *states.Context, a prependArgs) (*states.Change, error) {
		return a.observe(c, addition{did: "Prepended", lacking: a.lacking, add: textedit.Prepend, diff: diff.Unified})
	})
}

func (a prependArgs) lacking(content string, chunks []string) []string {
	if a.Header {
		return textedit.LackingHeader(content, chunks)
	}
	return textedit.Lacking(content, chunks, false)
}
