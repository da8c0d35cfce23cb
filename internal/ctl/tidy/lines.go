package tidy

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"brine/internal/jinja/syntax"
)

// At the end of a line of YAML, space counts only in a block scalar and after a
// backslash. This file follows every path through a template, to find the lines
// that are in no block scalar on any of them.

// closed is the floor when no block scalar can be open.
const closed = math.MaxInt

// place is what is known about the YAML before some point of a template.
type place struct {
	floor  int // a line that is indented deeper may be part of a block scalar
	indent int // of the current line, or less
}

func (p place) or(other place) place {
	return place{min(p.floor, other.floor), min(p.indent, other.indent)}
}

var nowhere = place{closed, closed}

type lineWalk struct {
	source  string
	options syntax.Options
	edits   []edit
	// repeats holds for each loop the places from which its body may start again.
	repeats map[*syntax.For]place
	loop    *syntax.For
	settled bool
}

// lineEdits remove the spaces at the ends of lines, and end the file with one line end.
func lineEdits(t *syntax.Template, options syntax.Options) []edit {
	w := lineWalk{source: t.Source, options: options, repeats: map[*syntax.For]place{}}
	var end place
	for !w.settled {
		w.edits, w.settled = nil, true
		end = w.statements(t.Body, place{closed, 0})
	}
	// What follows the last tag may be raw, or depend on the setting trim_blocks.
	content := strings.TrimRight(t.Source, " \t\n")
	if len(t.Body) == 0 || end.floor != closed || content == "" {
		return w.edits
	}
	if last, isText := t.Body[len(t.Body)-1].(*syntax.Text); isText && int(last.Offset)+len(last.Text) == len(t.Source) && int(last.Offset) < len(content) {
		return append(w.edits, edit{len(content), len(t.Source), "\n"})
	}
	return w.edits
}

func (w *lineWalk) statements(body []syntax.Stmt, at place) place {
	for _, statement := range body {
		at = w.statement(statement, at)
	}
	return at
}

func (w *lineWalk) statement(statement syntax.Stmt, at place) place {
	switch s := statement.(type) {
	case *syntax.Text:
		return w.text(s, at)
	case *syntax.If:
		after := w.statements(s.Else, at)
		for _, branch := range s.Branches {
			after = after.or(w.statements(branch.Body, at))
		}
		return after
	case *syntax.For:
		return w.forLoop(s, at)
	case *syntax.Jump:
		w.repeat(at)
		return at
	case *syntax.With:
		return w.statements(s.Body, at)
	case *syntax.Set, *syntax.Do, *syntax.Macro, *syntax.Import:
		return at // what they capture is data, and stays as it is
	case *syntax.Print:
		return place{min(at.floor, at.indent), at.indent} // it may open a block scalar
	}
	return place{}
}

func (w *lineWalk) forLoop(loop *syntax.For, at place) place {
	if loop.Recursive {
		return place{} // its output is also a value
	}
	if _, known := w.repeats[loop]; !known {
		w.repeats[loop] = nowhere
	}
	outer := w.loop
	w.loop = loop
	w.repeat(w.statements(loop.Body, at.or(w.repeats[loop])))
	w.loop = outer
	at = at.or(w.repeats[loop])
	return at.or(w.statements(loop.Else, at))
}

// repeat notes a way back to the start of the loop. It keeps only whether a
// block scalar is open, so that few walks settle any nest of loops.
func (w *lineWalk) repeat(from place) {
	if from.indent = 0; from.floor != closed {
		from.floor = 0
	}
	if old := w.repeats[w.loop]; old != old.or(from) {
		w.repeats[w.loop], w.settled = old.or(from), false
	}
}

var (
	opensBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[|>][-+0-9]*([ \t]+#.*|[ \t]*)$|\\[ \t]*$`) })
	endsRaw    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\S{1,8}?\s*endraw\b`) })
)

func (w *lineWalk) text(text *syntax.Text, at place) place {
	first := int(text.Offset)
	raw := endsRaw().MatchString(w.source[first+len(text.Text):])
	start := first
	for line := range strings.SplitSeq(text.Text, "\n") {
		afterTag := start == first && first > 0
		at = at.past(line, afterTag)
		// With trim_blocks, only the space after a tag keeps the line end after it.
		guardsLineEnd := afterTag && trimEnd(line) == "" && (w.options.TrimBlocks || w.options.LineStatementPrefix != "")
		counts := at.floor != closed || guardsLineEnd || strings.HasSuffix(trimEnd(line), `\`)
		if end := start + len(line); !counts && !raw && end < first+len(text.Text) {
			w.edits = append(w.edits, trailingSpaces(w.source, start, end+1)...)
		}
		if opensBlock().MatchString(line) {
			at.floor = min(at.floor, at.floorOf(line, afterTag))
		}
		start += len(line) + 1
	}
	return at
}

// past returns the place after a line, or after the part of one that follows a tag.
func (p place) past(line string, afterTag bool) place {
	if afterTag {
		return p
	}
	content := strings.TrimLeft(line, " ")
	if p.indent = len(line) - len(content); trimEnd(content) != "" && p.indent <= p.floor {
		p.floor = closed
	}
	return p
}

// floorOf returns the floor of the block scalar that a line opens. Without a key before it, that may be any.
func (p place) floorOf(line string, afterTag bool) int {
	header := line[:opensBlock().FindStringIndex(line)[0]]
	if !afterTag && (strings.HasSuffix(trimEnd(header), ":") || strings.HasSuffix(trimEnd(header), "-")) {
		return p.indent
	}
	return 0
}
