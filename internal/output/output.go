// Package output prints results as Salt's outputters do. A result comes from
// a minion, which is not trusted: it may have any shape, and its control codes
// are never printed. It may import value, yaml, json and spell.
package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"brine/internal/spell"
	"brine/internal/value"
)

var outputters = [...]struct {
	name  string
	write func(*page, value.Value)
}{
	{"highstate", (*page).highstate},
	{"json", (*page).json},
	{"key", (*page).keys},
	{"nested", (*page).nested},
	{"newline_values_only", (*page).valuesOnly},
	{"no_return", (*page).noReturn},
	{"pprint", (*page).pprint},
	{"profile", (*page).profile},
	{"quiet", func(*page, value.Value) {}},
	{"raw", (*page).raw},
	{"table", (*page).table},
	{"text", (*page).txt},
	{"txt", (*page).txt},
	{"yaml", (*page).yaml},
}

// Names lists the outputters.
func Names() []string {
	names := make([]string, len(outputters))
	for i, known := range outputters {
		names[i] = known.name
	}
	return names
}

// Printer prints results in one format. It is safe for concurrent use.
type Printer struct {
	write   func(*page, value.Value)
	options Options
}

// New returns the outputter of a name; "" is nested.
func New(name string, options Options) (*Printer, error) {
	options.StateOutput = strings.ToLower(cmp.Or(options.StateOutput, "full"))
	if err := checkStateOutput(options.StateOutput); err != nil {
		return nil, err
	}
	for _, known := range outputters {
		if known.name == cmp.Or(name, "nested") {
			return &Printer{known.write, options}, nil
		}
	}
	return nil, unknown("outputter", name, Names())
}

func unknown(kind, name string, known []string) error {
	hint := cmp.Or(spell.Hint(name, known), "; use one of "+strings.Join(known, ", "))
	return fmt.Errorf("there is no %s %q%s", kind, name, hint)
}

// Print writes data, usually {minion id: result}, and ends it with one line
// end. What prints as nothing writes nothing.
func (p *Printer) Print(w io.Writer, data value.Value) error {
	return p.print(&page{Options: p.options, out: w}, data)
}

// PrintFailed is Print for the result of a function that failed, which nested shows in red.
func (p *Printer) PrintFailed(w io.Writer, data value.Value) error {
	return p.print(&page{Options: p.options, out: w, failed: true}, data)
}

func (p *Printer) print(sheet *page, data value.Value) (err error) {
	defer func() { err = cmp.Or(err, sheet.finish()) }()
	defer value.Catch(&err)
	p.write(sheet, data)
	return nil
}
