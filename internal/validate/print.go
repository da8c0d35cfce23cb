package validate

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"brine/internal/output"
	"brine/internal/source"
)

// WriteJSON prints the report for programs.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// WriteText prints the report for people, with places in the form that editors follow.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, d := range r.Diagnostics {
		fault := source.Error{
			Pos: source.Pos{File: d.Range.Filename, Line: d.Range.Start.Line}, Err: fmt.Errorf("%s: %s", d.Severity, d.Summary),
			Snippet: d.Snippet.Code, Column: utf8.RuneCountInString(d.Snippet.Code[:d.Snippet.Start]) + 1,
		}
		text.WriteString(fault.Error() + "\n")
		for detail := range strings.Lines(d.Detail) {
			text.WriteString("  " + strings.TrimSpace(detail) + "\n")
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "%s checked: %s, %s.\n", english.Plural(r.Files, "SLS file", ""), english.Plural(r.Errors, "error", ""), english.Plural(r.Warnings, "warning", ""))
	_, err := io.WriteString(w, output.Escape(text.String()))
	return err
}
