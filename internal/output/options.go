package output

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/value"
)

// Options are Salt's output settings. The zero Options are its defaults for a pipe.
type Options struct {
	Color  bool
	Indent *int // --out-indent, for json, yaml and pprint; below 0 for none

	StateOutput   string   // one of StateOutputs; "" for full
	HideUnchanged bool     // state_verbose: False, or state_output_diff
	Tabular       bool     // state_tabular
	Percent       bool     // state_output_pct
	HideTimes     bool     // state_output_profile: False
	CompressIDs   bool     // state_compress_ids
	Terse         []string // state_output_terse: the results (True, False, None) that filter shortens
	Exclude       []string // state_output_exclude: those that it leaves out
}

// OptionsOf reads Salt's settings by their names. It leaves Color off, since that also depends on the terminal.
func OptionsOf(settings *value.Map) (Options, error) {
	on := func(name string) bool { return value.Truth(settings.At(name)) }
	off := func(name string) bool { return settings.Has(name) && !on(name) }
	options := Options{
		HideUnchanged: off("state_verbose") || on("state_output_diff"),
		Tabular:       on("state_tabular"),
		Percent:       on("state_output_pct"),
		HideTimes:     off("state_output_profile"),
		CompressIDs:   on("state_compress_ids"),
		Terse:         resultNames(settings.At("state_output_terse")),
		Exclude:       resultNames(settings.At("state_output_exclude")),
	}
	if on("state_output") {
		options.StateOutput = value.Str(settings.At("state_output"))
	}
	if _, isFormat := settings.At("state_tabular").(value.String); isFormat {
		return options, errors.New("state_tabular is True or False; a format of your own is not supported")
	}
	switch indent := settings.At("output_indent").(type) {
	case nil:
	case value.Int:
		options.Indent = new(int(indent))
	default:
		return options, fmt.Errorf("output_indent is a whole number, not %s", value.Repr(indent))
	}
	return options, nil
}

// resultNames reads a list, or a text with commas.
func resultNames(v value.Value) []string {
	return strings.FieldsFunc(strings.Join(value.Strs(value.Listed(v)), ","), func(r rune) bool { return r == ',' || r == ' ' })
}
