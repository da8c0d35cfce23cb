package cli

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/output"
	"brine/internal/value"
)

// Output are the flags that say how results are printed.
type Output struct {
	name, file, stateOutput, stateVerbose string
	indent                                int
	append, noColor, forceColor           bool
	command                               *cobra.Command
}

// AddFlags declares the flags.
func (o *Output) AddFlags(command *cobra.Command) {
	o.command = command
	flags := command.Flags()
	flags.StringVar(&o.name, "out", "", "the `format`: "+strings.Join(output.Names(), ", "))
	flags.IntVar(&o.indent, "out-indent", 0, "indent json and yaml by this many `spaces`; -1 for one line")
	flags.StringVar(&o.file, "out-file", "", "write the results to a `file`")
	flags.BoolVar(&o.append, "out-file-append", false, "add to that file")
	flags.BoolVar(&o.noColor, "no-color", false, "print no colours")
	flags.BoolVar(&o.forceColor, "force-color", false, "print colours also into a pipe")
	flags.StringVar(&o.stateOutput, "state-output", "", "how much of each state to print: "+strings.Join(output.StateOutputs(), ", "))
	flags.StringVar(&o.stateVerbose, "state-verbose", "", "False leaves out the states that changed nothing")
}

// Display prints results.
type Display struct {
	io.WriteCloser
	// Format is the outputter that the user chose, or "".
	Format  string
	options output.Options
}

// IsTerminal says whether a person is likely to read a stream as it comes.
func IsTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Open checks the flags and opens the place for results, before any work is done.
func (o *Output) Open(c *config.Config) (*Display, error) {
	verbose := c.Bool("state_verbose")
	if o.stateVerbose != "" && function.Convert(&verbose, value.String(o.stateVerbose)) != nil {
		return nil, Usage("--state-verbose takes True or False")
	}
	d := &Display{WriteCloser: keptOpen{os.Stdout}, Format: cmp.Or(o.name, c.Text("output")), options: output.Options{
		Color:         o.forceColor || !o.noColor && o.file == "" && c.Bool("color") && os.Getenv("NO_COLOR") == "" && IsTerminal(os.Stdout),
		StateOutput:   cmp.Or(o.stateOutput, c.Text("state_output")),
		HideUnchanged: !verbose || c.Bool("state_output_diff"),
		Tabular:       c.Bool("state_tabular"),
		Percent:       c.Bool("state_output_pct"),
		HideTimes:     !c.Bool("state_output_profile"),
		Terse:         c.Texts("state_output_terse"),
		Exclude:       c.Texts("state_output_exclude"),
	}}
	if o.command.Flags().Changed("out-indent") {
		d.options.Indent = &o.indent
	} else if indent, _ := c.Get("output_indent"); indent != nil {
		d.options.Indent = new(c.Int("output_indent"))
	}
	if _, err := output.New(d.Format, d.options); err != nil {
		return nil, usageError{err}
	}
	if o.file == "" {
		return d, nil
	}
	mode := os.O_TRUNC
	if o.append {
		mode = os.O_APPEND
	}
	var err error
	d.WriteCloser, err = os.OpenFile(o.file, os.O_WRONLY|os.O_CREATE|mode, 0o600) // results may hold secrets
	return d, err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// Print prints data in the chosen format, or else in the one that suits it.
func (d *Display) Print(data value.Value, suits string, failed bool) error {
	printer, err := output.New(cmp.Or(d.Format, suits), d.options)
	if err != nil { // a minion may name any outputter
		return d.Print(data, "", failed)
	}
	if failed {
		return printer.PrintFailed(d, data)
	}
	return printer.Print(d, data)
}
