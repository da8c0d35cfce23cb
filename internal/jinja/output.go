package jinja

import (
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/source"
	"brine/internal/value"
)

// output is text under way. A line's origin is that of the first thing on it that is not blank.
type output struct {
	text    strings.Builder
	origins []source.Pos // nil if nobody needs them
	settled bool         // the last line has its origin
	muted   bool         // after extends
}

func newOutput(withOrigins bool) *output {
	if withOrigins {
		return &output{origins: make([]source.Pos, 1, 4)}
	}
	return &output{}
}

func (o *output) result(file string) source.Text {
	return source.Text{File: file, Content: o.text.String(), Origins: o.origins}
}

// write adds s, of which line n, from 0, was written at origin(n).
func (r *render) write(s string, origin func(n int) source.Pos) {
	o := r.out
	if o.text.Len()+len(s) > python.MaxText {
		python.Fail("the output is longer than %d MiB", python.MaxText>>20)
	}
	r.Spend(len(s) / 64)
	o.text.Grow(len(s)) // doubles, where a plain write would add a quarter
	o.text.WriteString(s)
	for n := 0; o.origins != nil; n++ {
		line, rest, ended := strings.Cut(s, "\n")
		if !o.settled {
			o.origins[len(o.origins)-1], o.settled = origin(n), strings.TrimSpace(line) != ""
		}
		if !ended {
			return
		}
		if r.Spend(1); len(o.origins) > python.MaxItems {
			python.Fail("the output has more than %d lines", python.MaxItems)
		}
		s, o.origins, o.settled = rest, append(o.origins, source.Pos{}), false
	}
}

// writeValue adds the text of a value, which may have come from a macro or block.
func (r *render) writeValue(s string) {
	var origins []source.Pos
	if r.out.origins != nil {
		origins = r.capturedOrigins(s)
	}
	r.write(s, func(n int) source.Pos {
		if n < len(origins) {
			return origins[n]
		}
		return r.sourcePos()
	})
}

// capturedOrigins finds s's lines in the latest capture. A filter may have indented or trimmed them.
func (r *render) capturedOrigins(s string) []source.Pos {
	c := r.captured
	if c.Origins == nil || strings.Count(s, "\n")+1 == len(c.Origins) {
		return c.Origins
	}
	if before, _, found := strings.Cut(c.Content, s); found {
		return c.Origins[strings.Count(before, "\n"):]
	}
	return nil
}

// capture returns what run writes.
func (r *render) capture(withOrigins bool, run func()) source.Text {
	outer := r.out
	r.out = newOutput(withOrigins)
	run()
	r.captured, r.out = r.out.result(r.scope.unit.File), outer
	return r.captured
}

// captureValue is capture for a macro, block or loop that is called as a function.
func (r *render) captureValue(run func()) value.Value {
	return r.marked(r.capture(r.out.origins != nil, run).Content)
}

// marked keeps output from being escaped a second time.
func (r *render) marked(output string) value.Value {
	if r.scope.autoescape {
		return python.Markup(output)
	}
	return value.String(output)
}
