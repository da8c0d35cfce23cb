package validate

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"brine/internal/fileserver"
	"brine/internal/secret"
	"brine/internal/source"
)

// Report is what Check found, in the form of "terraform validate -json".
type Report struct {
	FormatVersion string       `json:"format_version"`
	Valid         bool         `json:"valid"`
	Errors        int          `json:"error_count"`
	Warnings      int          `json:"warning_count"`
	Diagnostics   []Diagnostic `json:"diagnostics"`
	Files         int          `json:"-"` // how many SLS files were checked
}

// Diagnostic is one fault.
type Diagnostic struct {
	Severity string  `json:"severity"` // error or warning
	Summary  string  `json:"summary"`
	Detail   string  `json:"detail"`
	Range    Range   `json:"range,omitzero"`
	Snippet  Snippet `json:"snippet,omitzero"`
}

// Range is a part of a line of a file on this host.
type Range struct {
	Filename string `json:"filename"`
	Start    Point  `json:"start"`
	End      Point  `json:"end"`
}

// Point counts lines and columns from 1, and bytes from 0.
type Point struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	Byte   int `json:"byte"`
}

// Snippet is the faulty line: as it was written or, for a fault in what a template gave, as it was rendered.
type Snippet struct {
	Context   *string  `json:"context"`
	Code      string   `json:"code"`
	StartLine int      `json:"start_line"`
	Start     int      `json:"highlight_start_offset"`
	End       int      `json:"highlight_end_offset"`
	Values    []string `json:"values"`
}

// reporter puts findings into words.
type reporter struct {
	*checker
	masker *secret.Masker
	lines  map[string][]line // by path on this host
}

type line struct {
	text   string
	offset int
}

func (c *checker) report(findings []*finding, files int) *Report {
	r := reporter{c, secret.NewMasker(c.secrets), map[string][]line{}}
	report := &Report{FormatVersion: "1.0", Diagnostics: []Diagnostic{}, Files: files}
	told := map[identity]bool{}
	// Errors come first, so that a fault that is one anywhere is told as one.
	for _, warnings := range []bool{false, true} {
		first := len(report.Diagnostics)
		for _, f := range findings {
			if f.warning == warnings && !told[f.identity()] {
				told[f.identity()] = true
				report.Diagnostics = append(report.Diagnostics, r.diagnostic(f))
			}
		}
		slices.SortStableFunc(report.Diagnostics[first:], func(a, b Diagnostic) int {
			return cmp.Or(cmp.Compare(a.Range.Filename, b.Range.Filename), cmp.Compare(a.Range.Start.Line, b.Range.Start.Line))
		})
		report.Errors, report.Warnings = first, len(report.Diagnostics)-first
	}
	report.Valid = report.Errors == 0
	return report
}

func (r reporter) diagnostic(f *finding) Diagnostic {
	fault := f.fault()
	path := r.locate(f, fault.Pos.File)
	if path == "" && f.state.File != "" { // as in the argument contents
		fault.Pos, path = f.state, r.locate(f, f.state.File)
	}
	summary, more, _ := strings.Cut(r.masker.Text(fault.Err.Error()), "\n")
	details := []string{strings.TrimSpace(more), f.excuse}
	for _, pos := range fault.Chain[:min(len(fault.Chain), maxNamed)] {
		details = append(details, "from "+pos.String())
	}
	if f.state.Line > 0 && f.state.File != fault.Pos.File {
		details = append(details, "for the state at "+f.state.String())
	}
	d := Diagnostic{Severity: "error", Summary: summary, Detail: strings.Join(slices.DeleteFunc(details, func(s string) bool { return s == "" }), "\n")}
	if f.warning {
		d.Severity = "warning"
	}
	if fault.Pos.File != "" {
		fault.Pos = source.Pos{File: cmp.Or(path, fault.Pos.File), Line: max(fault.Pos.Line, 1)}
		d.Range, d.Snippet = r.excerpt(fault, f.inPillar || f.group == "")
	}
	return d
}

// locate returns the path on this host of a file that a fault names, another name for one in git, or "".
func (r reporter) locate(f *finding, file string) string {
	if f.group == "" || f.inPillar && file == r.PillarFile {
		return file
	}
	if f.remote != "" {
		return f.remote + ": " + file
	}
	files := r.states
	if f.inPillar {
		files = r.pillars
	}
	envs, _ := files.Envs() // Check has asked for them already
	for _, env := range append([]string{f.env}, envs...) {
		ref := fileserver.Ref{Env: env, Path: file}
		if path := files.locate(ref); path != "" {
			return path
		}
		if content, err := files.Read(ref); err == nil {
			name := ref.String() + "?saltenv=" + env
			r.lines[name] = linesOf(content)
			return name
		}
	}
	return ""
}

func linesOf(content string) (lines []line) {
	offset := 0
	for text := range strings.Lines(content) {
		lines, offset = append(lines, line{strings.TrimRight(text, "\r\n"), offset}), offset+len(text)
	}
	return lines
}

func (r reporter) line(pos source.Pos) line {
	lines, known := r.lines[pos.File]
	if !known {
		content, _ := os.ReadFile(pos.File) // then there is no snippet
		lines = linesOf(string(content))
		r.lines[pos.File] = lines
	}
	if pos.Line > len(lines) {
		return line{}
	}
	return lines[pos.Line-1]
}

// excerpt shows a fault's line. One of a file with secrets may hold one that no render has shown to be one.
func (r reporter) excerpt(fault source.Error, holdsSecrets bool) (Range, Snippet) {
	written := r.line(fault.Pos)
	shown := cmp.Or(fault.Snippet, written.text)
	code := r.masker.Text(shown)
	if holdsSecrets {
		code = r.withoutSecret(code, fault.Pos)
	}
	start := highlight(written.text, fault.Column, shown == written.text)
	point := func(at int) Point {
		return Point{fault.Pos.Line, utf8.RuneCountInString(written.text[:at]) + 1, written.offset + at}
	}
	place := Range{fault.Pos.File, point(start), point(len(written.text))}
	if code == "" {
		return place, Snippet{}
	}
	return place, Snippet{Code: code, StartLine: fault.Pos.Line, Start: highlight(code, fault.Column, code == shown), End: len(code), Values: []string{}}
}

// highlight returns the offset of a column if that holds for the text, and else of its first word.
func highlight(text string, column int, holds bool) int {
	if !holds || column == 0 {
		return len(text) - len(strings.TrimLeft(text, " \t"))
	}
	for offset := range text {
		if column--; column == 0 {
			return offset
		}
	}
	return len(text)
}

var keyOfLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"]?[\w.-]+['"]?\s*[:=]`) })

// withoutSecret masks what follows a key that looks like a secret's, and all of a line below such a key.
func (r reporter) withoutSecret(code string, pos source.Pos) string {
	keys := secret.Keys(r.Config.Texts("secret_keys"))
	indent := highlight(code, 0, false)
	for depth := indent + strings.Count(code[indent:min(indent+1, len(code))], "-"); pos.Line > 1 && depth > 0; {
		pos.Line--
		above := r.line(pos).text
		if at := highlight(above, 0, false); at < depth && at < len(above) && !strings.ContainsAny(above[at:at+1], "{#") {
			if depth = at; keys.Match(keyOfLine().FindString(above)) {
				return code[:indent] + secret.Mask
			}
		}
	}
	for _, key := range keyOfLine().FindAllStringIndex(code, -1) {
		if keys.Match(code[key[0]:key[1]]) && strings.TrimSpace(code[key[1]:]) != "" {
			return code[:key[1]] + " " + secret.Mask
		}
	}
	return code
}
