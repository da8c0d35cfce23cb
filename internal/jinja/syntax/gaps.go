package syntax

import (
	"strings"
	"unicode"
)

// GapKind says where a Gap is.
type GapKind uint8

// The kinds of gap.
const (
	AfterPrintStart GapKind = iota
	AfterTagStart
	BeforeEnd
	Stripped // in the text beside a delimiter whose - removes it
)

// Gap is a run of white space, which may be empty, that has no say in what a template gives.
type Gap struct {
	Kind       GapKind
	Start, End int // in Template.Source
}

// Gaps returns those at the delimiters of a template that Parse has read with these options.
func (t *Template) Gaps(options Options) (gaps []Gap) {
	options.KeepTrailingNewline = true // Source has lost it already
	l := newLexer(t.Source, options.withDefaults())
	spaceFrom := func(kind GapKind, start int) int {
		gaps = append(gaps, Gap{kind, start, len(l.src) - len(trimLeft(l.src[start:]))})
		return gaps[len(gaps)-1].End
	}
	inside, end := text, 0 // of the last token inside the delimiters
	for token := l.scan(); token.kind != endOfFile; token = l.scan() {
		switch at := int(token.Offset); {
		case token.kind == printStart || token.kind == tagStart:
			if inside = l.inside; inside == lineStatement {
				continue
			}
			if before := len(strings.TrimRightFunc(l.src[:at], unicode.IsSpace)); l.src[l.pos-1] == '-' && l.pos-at > len(l.opener(inside)) {
				spaceFrom(Stripped, before)
			}
			spaceFrom(map[kind]GapKind{printStart: AfterPrintStart, tagStart: AfterTagStart}[inside], l.pos)
		case token.kind != tagEnd:
			end = at + len(token.text)
		case inside != lineStatement:
			if closer := spaceFrom(BeforeEnd, end); strings.HasPrefix(l.src[closer:], "-"+l.closer(inside)) {
				spaceFrom(Stripped, closer+1+len(l.closer(inside)))
			}
		}
	}
	return gaps
}

func (l *lexer) opener(inside kind) string {
	if inside == printStart {
		return l.VariableStart
	}
	return l.BlockStart
}

func (l *lexer) closer(inside kind) string {
	if inside == printStart {
		return l.VariableEnd
	}
	return l.BlockEnd
}
