package textedit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"brine/internal/pattern"
	"brine/internal/value"
)

// IfNotFound is the parameters that say where to add what a file lacks.
type IfNotFound struct {
	Append  bool `arg:"append_if_not_found" doc:"If nothing is found, add the text at the end."`
	Prepend bool `arg:"prepend_if_not_found" doc:"If nothing is found, add the text at the start."`
}

// Flags is the parameters flags and bufsize.
type Flags struct {
	Given   value.Value `arg:"flags" default:"MULTILINE" doc:"The flags of Python's re module, as a number or as names."`
	BufSize value.Value `arg:"bufsize" doc:"Makes no difference: a pattern always sees the whole file."`
}

// Read returns the flags. As in Salt, which matches bytes, classes such as \w are ASCII unless UNICODE is given.
func (f Flags) Read() (pattern.Flags, error) {
	flags, err := pattern.FlagsOf(f.Given)
	if flags&(pattern.Unicode|pattern.Locale) == 0 {
		flags |= pattern.ASCII
	}
	return flags, err
}

// Replacement is the edit of file.replace.
type Replacement struct {
	Pattern string `arg:"pattern,required" doc:"A regular expression in Python's syntax."`
	Repl    string `arg:"repl,required" doc:"What takes the place of a match. \\1 and \\g<name> stand for groups."`
	Count   int    `arg:"count" doc:"How many matches to replace; 0 for all."`
	Flags
	IfNotFound
	NotFoundContent  string `arg:"not_found_content" doc:"The text to add if nothing is found, instead of repl."`
	BackslashLiteral bool   `arg:"backslash_literal" doc:"Take repl as it is, with no groups or escapes."`
}

// Apply is an Edit.
func (r Replacement) Apply(content string) (string, error) {
	if r.Append && r.Prepend {
		return "", errors.New("Only one of append and prepend_if_not_found is permitted")
	}
	flags, err := r.Read()
	if err != nil {
		return "", err
	}
	edited, matches, err := r.substitute(content, flags)
	if err != nil || matches > 0 || !r.Append && !r.Prepend {
		return edited, err
	}
	addition := cmp.Or(r.NotFoundContent, r.Repl)
	present, err := Occurs("^"+pattern.Escape(Plain(addition))+"$", flags|pattern.Multiline, Plain(content))
	switch {
	case present || err != nil:
		return content, err
	case r.Prepend:
		return Prepend(content, []string{addition}), nil
	}
	return Append(content, []string{addition}), nil
}

func (r Replacement) substitute(content string, flags pattern.Flags) (edited string, matches int, err error) {
	re, err := pattern.Compile(r.Pattern, flags)
	if err != nil {
		return "", 0, err
	}
	expand := func(*pattern.Found) string { return r.Repl }
	if !r.BackslashLiteral {
		template, err := re.Template(r.Repl)
		if err != nil {
			return "", 0, fmt.Errorf("repl: %w, or set backslash_literal: True", err)
		}
		expand = template.Expand
	}
	bom, body := cutBOM(content)
	if !strings.Contains(body, "\r\n") || namesReturn(r.Pattern) {
		edited, matches, err = re.SubFunc(body, expand, r.Count)
	} else {
		edited, matches, err = substituteInCRLF(re, body, expand, r.Count)
	}
	return bom + edited, matches, err
}

// namesReturn says whether an expression spells a carriage return, and so wants to see line ends as they are.
func namesReturn(expr string) bool {
	expr = strings.ReplaceAll(expr, `\\`, "")
	return strings.Contains(expr, "\r") || strings.Contains(expr, `\r`) || strings.Contains(strings.ToLower(expr), `\x0d`)
}

// substituteInCRLF matches as if lines ended in a line feed alone, and copies what lies between the matches from body.
func substituteInCRLF(re *pattern.Regexp, body string, expand func(*pattern.Found) string, count int) (string, int, error) {
	var edited strings.Builder
	edited.Grow(len(body))
	plain, end, done := strings.ReplaceAll(body, "\r\n", "\n"), lineEndOf(body), 0
	takeUpTo := func(offset int) (taken string) {
		size := 0
		for ; done < offset; done, size = done+1, size+1 {
			if strings.HasPrefix(body[size:], "\r\n") {
				size++
			}
		}
		taken, body = body[:size], body[size:]
		return taken
	}
	_, matches, err := re.SubFunc(plain, func(found *pattern.Found) string {
		edited.WriteString(takeUpTo(found.Start()))
		original, replacement := takeUpTo(found.End()), expand(found)
		if replacement != found.Group(0) {
			original = withLineEnd(replacement, end)
		}
		edited.WriteString(original)
		return replacement // SubFunc bounds their size
	}, count)
	edited.WriteString(body)
	return edited.String(), matches, err
}

// Search says whether an expression matches anywhere in a file's content.
func Search(content, expr string, flags pattern.Flags) (bool, error) {
	if !namesReturn(expr) {
		content = Plain(content)
	}
	return Occurs(expr, flags, content)
}
