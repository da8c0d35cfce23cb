package file

import (
	"strings"

	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
)

type commentArgs struct {
	pathArgs
	textedit.Comments
	BackupArgs
}

type commentLineArgs struct {
	pathArgs
	textedit.Comments
	Commenting bool `arg:"cmnt" default:"True" doc:"If false, uncomment."`
	BackupArgs
}

func comment() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.comment", Doc: "Turn matching lines into comments, and return their diff or False.", Example: "/etc/fstab '.* swap '",
	}, func(h *modules.Host, a commentArgs) (value.Value, error) {
		return toggleComments(h, commentLineArgs{a.pathArgs, a.Comments, true, a.BackupArgs})
	})
}

func uncomment() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.uncomment", Doc: "Turn matching comments into lines, and return their diff or False.", Example: "/etc/locale.gen en_GB.UTF-8",
	}, func(h *modules.Host, a commentArgs) (value.Value, error) {
		return toggleComments(h, commentLineArgs{a.pathArgs, a.Comments, false, a.BackupArgs})
	})
}

func commentLine() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.comment_line", Doc: "Comment or uncomment matching lines, and return their diff or False.", Example: "/etc/modules ^pcspkr",
	}, toggleComments)
}

func toggleComments(h *modules.Host, a commentLineArgs) (result value.Value, err error) {
	edit := a.Uncomment
	if a.Commenting {
		edit = a.Comment
	}
	result = value.Bool(false)
	_, err = Editor{Path: string(a.Path), Backup: a.Backup}.Run(h, func(before string) (string, error) {
		after, err := edit(before)
		if err == nil && after != before {
			result = value.String(changedLines(before, after))
		}
		return after, err
	})
	return result, err
}

// changedLines returns the diff of just the lines that differ.
func changedLines(before, after string) string {
	var removed, added strings.Builder
	for line := range strings.Lines(before) {
		end := strings.IndexByte(after, '\n') + 1
		if end == 0 {
			end = len(after)
		}
		if after[:end] != line {
			removed.WriteString(line)
			added.WriteString(after[:end])
		}
		after = after[end:]
	}
	return diff.Unified(removed.String(), added.String())
}
