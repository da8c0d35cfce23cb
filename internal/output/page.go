package output

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"brine/internal/value"
)

// color is the code that Salt sends for it.
type color string

const (
	red          color = "\x1b[0;31m"
	green        color = "\x1b[0;32m"
	blue         color = "\x1b[0;34m"
	magenta      color = "\x1b[0;35m"
	cyan         color = "\x1b[0;36m"
	lightGray    color = "\x1b[0;37m"
	darkGray     color = "\x1b[0;1;30m"
	white        color = "\x1b[0;1;37m"
	lightRed     color = "\x1b[0;1;31m"
	lightGreen   color = "\x1b[0;1;32m"
	lightYellow  color = "\x1b[0;1;33m"
	lightBlue    color = "\x1b[0;1;34m"
	lightMagenta color = "\x1b[0;1;35m"
	reset        color = "\x1b[0;0m"
)

const (
	flushSize    = 256 << 10
	longestBlank = 4 << 10
	// MaxPrinted bounds one result's output, which indentation can make far longer than the result.
	MaxPrinted = 2 << 30
)

// page is one result on its way out. Everything on it but colours passes
// through Escape. A short result is one write, and a long one is streamed.
type page struct {
	Options
	out     io.Writer
	failed  bool
	walk    value.Walk
	margin  int // spaces after each line end
	pending []byte
	sent    int64
	started bool
	err     error
}

func (p *page) text(parts ...string) {
	for _, part := range parts {
		if part = Escape(part); p.margin == 0 {
			p.add(part)
			continue
		}
		for line := range strings.Lines(part) {
			if p.add(line); strings.HasSuffix(line, "\n") {
				p.spaces(p.margin)
			}
		}
	}
}

func (p *page) spaces(count int) {
	const run = "                                "
	for ; count > 0 && p.err == nil; count -= len(run) {
		p.add(run[:min(count, len(run))])
	}
}

func (p *page) paint(c color) {
	if p.Color {
		p.add(string(c))
	}
}

func (p *page) colored(c color, parts ...string) {
	p.paint(c)
	p.text(parts...)
	p.paint(reset)
}

// line starts a new line, unless it is the first.
func (p *page) line(indent int) {
	if p.started {
		p.add("\n")
	}
	p.started = true
	p.spaces(p.margin + indent)
}

func (p *page) add(safe string) {
	for len(p.pending)+len(safe) > flushSize {
		room := flushSize - len(p.pending)
		p.pending, safe = append(p.pending, safe[:room]...), safe[room:]
		// The tail stays, so that trim can still take white space off the end.
		const head = flushSize - longestBlank
		p.send(p.pending[:head])
		p.pending = append(p.pending[:0], p.pending[head:]...)
	}
	p.pending = append(p.pending, safe...)
}

func (p *page) send(data []byte) {
	if p.sent += int64(len(data)); p.sent > MaxPrinted && p.err == nil {
		p.err = fmt.Errorf("a result prints as more than %d GiB; use --out=json", MaxPrinted>>30)
	}
	if p.err == nil {
		_, p.err = p.out.Write(data)
	}
}

func (p *page) trim() { p.pending = bytes.TrimRightFunc(p.pending, unicode.IsSpace) }

func (p *page) finish() error {
	if p.trim(); len(p.pending) > 0 || p.sent > 0 {
		p.send(append(p.pending, '\n'))
	}
	return p.err
}

// row is a whole line in one colour.
func (p *page) row(indent int, c color, parts ...string) {
	p.line(indent)
	p.colored(c, parts...)
}
