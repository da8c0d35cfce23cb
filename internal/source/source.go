// Package source says where an author wrote something, and shows faults at
// that place. It imports no other package of Brine.
package source

import (
	"fmt"
	"strconv"
	"strings"
)

// Pos is a line of a file. The zero Pos is an unknown place.
type Pos struct {
	File string
	Line int // from 1
}

// String gives "file:line", or as much of that as is known.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Text is a file's content, or what a template made of it.
type Text struct {
	File    string
	Content string
	// Origins holds, for each line of Content, where its author wrote it.
	// It is nil when Content is the file itself.
	Origins []Pos
}

// Pos returns where the author wrote a line of Content, counted from 1.
func (t Text) Pos(line int) Pos {
	if len(t.Origins) == 0 {
		return Pos{File: t.File, Line: line}
	}
	return t.Origins[min(max(line, 1), len(t.Origins))-1]
}

// ErrorAt describes a fault at a line and column of Content. Column 0 is an unknown one.
func (t Text) ErrorAt(line, column int, err error) *Error {
	fault := &Error{Pos: t.Pos(line), Err: err, Column: column}
	for text := range strings.Lines(t.Content) {
		if line--; line == 0 {
			fault.Snippet = strings.TrimRight(text, "\r\n")
			break
		}
	}
	return fault
}

// Error is a fault with its place.
type Error struct {
	Pos     Pos
	Err     error
	Snippet string // the faulty line, if known
	Column  int    // in characters of Snippet, from 1; 0 if unknown
	Chain   []Pos  // the imports, includes and calls that led here, innermost first
}

// Errorf describes a fault at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Unwrap() error { return e.Err }

const (
	snippetWidth = 160
	chainShown   = 12
)

func (e *Error) Error() string {
	var b strings.Builder
	if place := e.Pos.String(); place != "" {
		b.WriteString(place + ": ")
	}
	b.WriteString(e.Err.Error())
	if strings.TrimSpace(e.Snippet) != "" {
		line := []rune(strings.ReplaceAll(e.Snippet, "\t", " "))
		start := min(max(0, e.Column-snippetWidth/2), max(0, len(line)-snippetWidth))
		b.WriteString("\n    " + string(line[start:min(len(line), start+snippetWidth)]))
		if e.Column > 0 {
			b.WriteString("\n    " + strings.Repeat(" ", min(e.Column-1, len(line))-start) + "^")
		}
	}
	for _, pos := range e.Chain[:min(len(e.Chain), chainShown)] {
		b.WriteString("\n  from " + pos.String())
	}
	if hidden := len(e.Chain) - chainShown; hidden > 0 {
		fmt.Fprintf(&b, "\n  and %d more", hidden)
	}
	return b.String()
}

// Split returns the errors that errors.Join has joined into err, at any depth, or else err alone.
func Split(err error) (all []error) {
	switch err := err.(type) { //nolint:errorlint // a wrapped list is part of another message
	case nil:
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			all = append(all, Split(part)...)
		}
	default:
		all = []error{err}
	}
	return all
}
