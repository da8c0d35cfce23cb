package cli

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brine/internal/config"
	"brine/internal/output"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// Output are the flags that say how results are printed.
type Output struct {
	name, file                  string
	append, noColor, forceColor bool
	command                     *cobra.Command
}

// AddFlags declares the flags.
func (o *Output) AddFlags(command *cobra.Command) {
	o.command = command
	flags := command.Flags()
	flags.StringVar(&o.name, "out", "", "the `format`: "+strings.Join(output.Names(), ", "))
	flags.Int("out-indent", 0, "indent json and yaml by this many `spaces`; -1 for one line")
	flags.StringVar(&o.file, "out-file", "", "write the results to a `file`")
	flags.BoolVar(&o.append, "out-file-append", false, "add to that file")
	flags.BoolVar(&o.noColor, "no-color", false, "print no colours")
	flags.BoolVar(&o.forceColor, "force-color", false, "print colours also into a pipe")
	flags.String("state-output", "", "how much of each state to print: "+strings.Join(output.StateOutputs(), ", "))
	flags.String("state-verbose", "", "False leaves out the states that changed nothing")
}

// Display prints results.
type Display struct {
	*bufio.Writer
	// Format is the outputter that the user chose, or "".
	Format  string
	options output.Options
	file    *os.File
}

// IsTerminal says whether a person is likely to read a stream as it comes.
func IsTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// Open checks the flags and opens the place for results, before any work is done.
func (o *Output) Open(c *config.Config) (*Display, error) {
	settings := c.All()
	for flag, setting := range map[string]string{"state-output": "state_output", "state-verbose": "state_verbose", "out-indent": "output_indent"} {
		if given := o.command.Flags().Lookup(flag); given.Changed {
			typed, err := yaml.Load(source.Text{Content: given.Value.String()})
			if _, isBool := typed.(value.Bool); err != nil || flag == "state-verbose" && !isBool {
				return nil, Usage("--%s cannot be %q", flag, given.Value)
			}
			settings.Set(setting, typed)
		}
	}
	options, err := output.OptionsOf(settings)
	if err != nil {
		return nil, usageError{err}
	}
	options.Color = o.forceColor || !o.noColor && o.file == "" && c.Bool("color") && os.Getenv("NO_COLOR") == "" && IsTerminal(os.Stdout)
	d := &Display{Writer: bufio.NewWriter(os.Stdout), Format: cmp.Or(o.name, c.Text("output")), options: options}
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
	if d.file, err = os.OpenFile(o.file, os.O_WRONLY|os.O_CREATE|mode, 0o600); err != nil { // results may hold secrets
		return nil, err
	}
	d.Reset(d.file)
	return d, nil
}

// Color says whether colours are wanted.
func (d *Display) Color() bool { return d.options.Color }

// Close writes what is left.
func (d *Display) Close() error {
	if d.file == nil {
		return d.Flush()
	}
	return errors.Join(d.Flush(), d.file.Close())
}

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
