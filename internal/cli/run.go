// Package cli is what the command lines of the three programs share: flags for
// settings, logs and output, and the one table of exit statuses. It may import
// config, logging, output and the packages below them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"brine/internal/cli/heap"
	"brine/internal/output"
	"brine/internal/program"
	"brine/internal/spell"
	"brine/internal/version"
)

// Status is an exit status. As an error, it ends the program without a further message.
type Status int

// The exit statuses.
const (
	Failed   Status = 1 // a function or state failed, or a targeted minion gave no result
	NoMatch  Status = 2
	WrongUse Status = 64
)

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Because returns an error that ends the program with this status, after its message.
func (s Status) Because(err error) error { return statusError{err, s} }

type statusError struct {
	error
	status Status
}

type usageError struct{ error }

// Usage returns an error about the command line itself.
func Usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Name is the name under which this program was started.
func Name() string { return program.Name() }

// execute is replaced in the build that writes the manual.
var execute = (*cobra.Command).ExecuteContextC

// Run runs a command line, reports its error, and returns the exit status.
func Run(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	prepare(root)
	help := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		command.Example = program.Examples(command.Example)
		help(command, args)
	})
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go heap.Govern(ctx)
	command, err := execute(root, ctx)
	if status, ok := errors.AsType[Status](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, output.Escape(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
		return int(WrongUse)
	}
	if failure, ok := errors.AsType[statusError](err); ok {
		return int(failure.status)
	}
	return int(Failed)
}

func prepare(command *cobra.Command) {
	command.Version = fmt.Sprintf("%s (Brine %s, %s)", version.Salt, version.Brine, runtime.Version())
	command.Flags().Bool("version", false, "print the version")
	command.Flags().SetNormalizeFunc(saltSpellings)
	if check := command.Args; check != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if err := check(command, args); err != nil {
				return usageError{err}
			}
			return nil
		}
	}
	for _, sub := range command.Commands() {
		prepare(sub)
	}
}

// saltSpellings maps Salt's second names for flags to the first.
func saltSpellings(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	name = strings.Replace(strings.ReplaceAll(name, "_", "-"), "colour", "color", 1)
	switch name {
	case "output", "output-indent", "output-file", "output-file-append":
		name = "out" + strings.TrimPrefix(name, "output")
	case "batch":
		name = "batch-size"
	case "documentation":
		name = "doc"
	case "versions-report":
		name = "version"
	}
	return pflag.NormalizedName(name)
}

func flagError(command *cobra.Command, err error) error {
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	if typed, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown {
		if typed == "--test" || typed == "--dry-run" {
			return Usage("%w; for a dry run of states, write test=True", err)
		}
		return Usage("%w%s", err, spell.Hint(typed, known))
	}
	return Usage("%w; put -- before an argument that starts with a dash", err)
}

// UntilSignal returns a context that ends on SIGINT or SIGTERM. A second signal ends the program at once.
func UntilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
