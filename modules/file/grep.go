package file

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Ended is how a program ended, in the shape of cmd.run_all.
type Ended struct {
	PID     int    `value:"pid"`
	Retcode int    `value:"retcode"`
	Stdout  string `value:"stdout"`
	Stderr  string `value:"stderr"`
}

func runProgram(h *modules.Host, c modules.Command) (Ended, error) {
	result, err := h.Run(c)
	const space = " \t\r\n"
	return Ended{result.PID, result.Status, strings.TrimRight(result.Stdout, space), strings.TrimRight(result.Stderr, space)}, err
}

// withExit makes a status other than 0 the function's.
func withExit(ended Ended, err error) (Ended, error) {
	if err != nil {
		return ended, err
	}
	return ended, modules.ExitUnlessZero(ended.Retcode)
}

type grepArgs struct {
	Path    Path     `arg:"path,required" doc:"The file, or a glob."`
	Pattern string   `arg:"pattern,required" doc:"A pattern in grep's syntax."`
	Options []string `arg:"opts,variadic" doc:"Options of grep, one in each argument."`
}

func grep() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.grep", Effect: function.Reads, Doc: "Run grep on a file, and return what cmd.run_all would.", Example: "/etc/passwd nobody -- -i",
	}, func(h *modules.Host, a grepArgs) (Ended, error) {
		args := []string{"grep"}
		for _, option := range a.Options {
			words, err := shellquote.Split(option)
			if err != nil || len(words) > 1 {
				return Ended{}, fmt.Errorf("Passing multiple command line arguments in a single string is not supported, please pass the following arguments separately: %s", option)
			}
			args = append(args, words...)
		}
		paths := Glob(string(a.Path))
		if len(paths) == 0 {
			paths = []string{string(a.Path)}
		}
		return withExit(runProgram(h, modules.Command{Args: slices.Concat(args, []string{"-e", a.Pattern, "--"}, paths)}))
	})
}

type sedArgs struct {
	pathArgs
	Before string `arg:"before,required" doc:"A pattern in sed's syntax."`
	After  string `arg:"after,required" doc:"What takes the place of a match."`
	Limit  string `arg:"limit" doc:"Edit only the lines that match this pattern."`
	BackupArgs
	Options string `arg:"options" default:"-r -e" doc:"Options of sed."`
	Flags   string `arg:"flags" default:"g" doc:"Flags of its s command."`
	Negate  bool   `arg:"negate_match" doc:"Edit only the lines that do not match limit."`
}

func sed() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.sed", Lacks: []string{"escape_all"},
		Doc: "Substitute in a file with sed, and return what cmd.run_all would, or False for a missing file.", Example: "/etc/app.conf 'level warn' 'level info'",
	}, func(h *modules.Host, a sedArgs) (value.Value, error) {
		if !exists(string(a.Path)) {
			return value.Bool(false), nil
		}
		options, err := shellquote.Split(a.Options)
		if err != nil {
			return nil, fmt.Errorf("options: %w", err)
		}
		// The sandbox keeps a pattern from running commands or naming files.
		ended, err := withExit(runProgram(h, modules.Command{Args: slices.Concat(
			[]string{"sed", "--sandbox", "--follow-symlinks", "-i" + string(a.Backup)}, options, []string{a.script(), "--", string(a.Path)})}))
		return value.Of(ended), err
	})
}

func (a sedArgs) script() (script string) {
	escape := strings.NewReplacer(`\\`, `\\`, `\/`, `\/`, "/", `\/`).Replace
	if a.Limit != "" {
		script = "/" + escape(a.Limit) + "/ "
	}
	if a.Negate {
		script += "!"
	}
	return script + "s/" + escape(a.Before) + "/" + escape(a.After) + "/" + a.Flags
}
