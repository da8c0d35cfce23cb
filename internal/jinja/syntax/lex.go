package syntax

import (
	"slices"
	"strings"
	"unicode"

	"brine/internal/value"
)

type kind uint8

const (
	endOfFile kind = iota
	text
	printStart
	tagStart
	tagEnd // of a print or a tag
	name
	operator
	literal
	comment // this and the next two only mark delimiters
	lineStatement
	lineComment
)

type token struct {
	Pos
	kind  kind
	text  string
	value value.Value // of a literal
}

// opener is a delimiter that ends plain text.
type opener struct {
	kind       kind
	text       string
	start, end int // of its next use; start is past the source if there is none
}

// lexer hands out one token at a time.
type lexer struct {
	Options
	src      string
	pos      int
	openers  []opener
	inside   kind // printStart, tagStart or lineStatement; text when outside them
	opened   Pos
	brackets []token
	queue    []token
	counted  Pos // lines are counted up to here
}

func newLexer(src string, options Options) lexer {
	if strings.Contains(src, "\r") {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	if !options.KeepTrailingNewline {
		src = strings.TrimSuffix(src, "\n")
	}
	openers := slices.DeleteFunc([]opener{
		{kind: printStart, text: options.VariableStart, start: -1},
		{kind: lineStatement, text: options.LineStatementPrefix, start: -1},
		{kind: lineComment, text: options.LineCommentPrefix, start: -1},
		{kind: comment, text: options.CommentStart, start: -1},
		{kind: tagStart, text: options.BlockStart, start: -1},
	}, func(o opener) bool { return o.text == "" })
	slices.SortStableFunc(openers, func(a, b opener) int { return len(b.text) - len(a.text) })
	return lexer{Options: options, src: src, openers: openers, inside: text, counted: Pos{Line: 1}}
}

// place must be asked for offsets in rising order.
func (l *lexer) place(offset int) Pos {
	l.counted.Line += int32(strings.Count(l.src[l.counted.Offset:offset], "\n"))
	l.counted.Offset = int32(offset)
	return l.counted
}

func (l *lexer) scan() token {
	for len(l.queue) == 0 {
		switch {
		case l.inside != text:
			return l.scanInside()
		case l.pos == len(l.src):
			return token{Pos: l.place(l.pos), kind: endOfFile}
		}
		l.scanText()
	}
	first := l.queue[0]
	l.queue = slices.Delete(l.queue, 0, 1)
	return first
}

// scanText queues the text up to the next delimiter, and enters what that opens.
func (l *lexer) scanText() {
	next := l.nextOpener()
	if next.start > len(l.src) {
		l.queueText(len(l.src), "+")
		l.pos = len(l.src)
		return
	}
	sign := signAt(l.src[next.end:])
	if sign == "" && next.kind == printStart {
		l.queueText(next.start, "+")
	} else {
		l.queueText(next.start, sign)
	}
	l.opened, l.pos = l.place(next.start), next.end+len(sign)
	switch next.kind {
	case comment:
		l.skipComment()
	case lineComment:
		line, _, _ := strings.Cut(l.src[l.pos:], "\n")
		l.pos += len(line)
	case printStart:
		l.enter(printStart, printStart)
	default:
		if next.kind == lineStatement || !l.scanRaw() {
			l.enter(next.kind, tagStart)
		}
	}
}

func (l *lexer) enter(inside, start kind) {
	l.inside = inside
	l.queue = append(l.queue, token{Pos: l.opened, kind: start})
}

func (l *lexer) nextOpener() *opener {
	first := &l.openers[0]
	for i := range l.openers {
		o := &l.openers[i]
		if o.start < l.pos {
			l.find(o)
		}
		if o.start < first.start {
			first = o
		}
	}
	return first
}

func (l *lexer) find(o *opener) {
	for from := l.pos; ; from = o.end {
		i := strings.Index(l.src[from:], o.text)
		if i < 0 {
			o.start = len(l.src) + 1
			return
		}
		o.start, o.end = from+i, from+i+len(o.text)
		if o.kind != lineStatement && o.kind != lineComment {
			return
		}
		// These take the space before them, and only if no earlier delimiter has.
		o.start = len(strings.TrimRight(l.src[:o.start], " \t\v"))
		if o.start >= l.pos && (o.kind == lineComment || l.startsLine(o.start)) {
			return
		}
	}
}

func (l *lexer) startsLine(offset int) bool { return offset == 0 || l.src[offset-1] == '\n' }

func signAt(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[:1]
	}
	return ""
}

func trimLeft(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }

// queueText queues the text up to end, less the space that the following delimiter's sign removes.
func (l *lexer) queueText(end int, sign string) {
	s := l.src[l.pos:end]
	if sign == "-" {
		s = strings.TrimRightFunc(s, unicode.IsSpace)
	} else if sign == "" && l.LstripBlocks {
		if line := strings.LastIndexByte(s, '\n') + 1; l.startsLine(l.pos+line) && trimLeft(s[line:]) == "" {
			s = s[:line]
		}
	}
	if s != "" {
		l.queue = append(l.queue, token{Pos: l.place(l.pos), kind: text, text: l.withNewlines(s)})
	}
}

func (l *lexer) withNewlines(s string) string { return strings.ReplaceAll(s, "\n", l.NewlineSequence) }

// closing returns what follows the closing delimiter that s starts with, less the space that it removes.
func (l *lexer) closing(s, delimiter string, isPrint bool) (rest string, ok bool) {
	if sign := signAt(s); sign != "" {
		if rest, ok = strings.CutPrefix(s[1:], delimiter); ok && sign == "-" {
			return trimLeft(rest), true
		} else if ok && !isPrint {
			return rest, true
		}
	}
	if rest, ok = strings.CutPrefix(s, delimiter); ok && l.TrimBlocks && !isPrint {
		rest = strings.TrimPrefix(rest, "\n")
	}
	return rest, ok
}

func (l *lexer) skipTo(rest string) { l.pos = len(l.src) - len(rest) }

func (l *lexer) skipComment() {
	s := l.src[l.pos:]
	end := strings.Index(s, l.CommentEnd)
	if end < 0 {
		fail(l.opened, "this comment has no %s", l.CommentEnd)
	}
	if end > 0 {
		end -= len(signAt(s[end-1:]))
	}
	rest, _ := l.closing(s[end:], l.CommentEnd, false)
	l.skipTo(rest)
}

// scanRaw queues a raw block's text, if the tag that has just opened starts one.
func (l *lexer) scanRaw() bool {
	body, ok := l.bareTag(l.src[l.pos:], "raw", true)
	if !ok {
		return false
	}
	l.skipTo(body)
	for {
		_, after, found := strings.Cut(body, l.BlockStart)
		if !found {
			fail(l.opened, "this raw has no endraw")
		}
		sign := signAt(after)
		if rest, ok := l.bareTag(after[len(sign):], "endraw", false); ok {
			l.queueText(len(l.src)-len(after)-len(l.BlockStart), sign)
			l.skipTo(rest)
			return true
		}
		body = after
	}
}

func (l *lexer) bareTag(s, word string, keepNewline bool) (rest string, ok bool) {
	if s, ok = strings.CutPrefix(trimLeft(s), word); !ok {
		return "", false
	}
	return l.closing(trimLeft(s), l.BlockEnd, keepNewline)
}
