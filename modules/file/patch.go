package file

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/modules"
	"brine/modules/fetch"
)

// Patch is a patch for a file or folder.
type Patch struct {
	Target  string
	Text    string
	Options []string
}

// Run runs the program patch. It asks nothing, and leaves no rejects or backups unless an option says so.
func (p Patch) Run(h *modules.Host, more ...string) (Ended, error) {
	target, err := safepath.Resolve(p.Target)
	if err != nil {
		return Ended{}, err
	}
	args := slices.Concat([]string{"patch", "--batch", "--forward", "--reject-file=-", "--no-backup-if-mismatch"}, p.Options, more)
	strips := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-p") || strings.HasPrefix(arg, "--strip") })
	switch {
	case !isFolder(target):
		args = append(args, target)
	case strips:
		args = append(args, "--directory="+target)
	default:
		args = append(args, "--directory="+target, "--strip=0")
	}
	return runProgram(h, modules.Command{Args: args, Stdin: strings.NewReader(p.Text)})
}

type patchArgs struct {
	Target  Path   `arg:"originalfile,required" doc:"The file or folder."`
	Patch   Path   `arg:"patchfile,required" doc:"The patch."`
	Options string `arg:"options" doc:"Options of the program patch."`
	DryRun  bool   `arg:"dry_run" doc:"Only try it."`
}

func patch() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.patch", Doc: "Apply a patch, and return what cmd.run_all would.", Example: "/opt/app/main.py /tmp/fix.patch",
	}, func(h *modules.Host, a patchArgs) (Ended, error) {
		options, err := shellquote.Split(a.Options)
		if err != nil {
			return Ended{}, fmt.Errorf("options: %w", err)
		}
		if a.DryRun {
			options = append(options, "--dry-run")
		}
		source, err := fetch.Get(h, string(a.Patch))
		if err != nil {
			return Ended{}, err
		}
		text, err := source.Text()
		if err != nil {
			return Ended{}, err
		}
		return withExit(Patch{string(a.Target), text, options}.Run(h))
	})
}
