package syntax

import (
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"brine/internal/value"
)

const maxDigits = 4300 // Python's own limit for reading an integer

// scanInside returns the next token of a tag or print.
func (l *lexer) scanInside() token {
	if rest, ok := l.atEnd(); ok {
		space := len(l.src) - len(strings.TrimLeft(l.src[l.pos:], " \t"))
		end := token{Pos: l.place(space), kind: tagEnd}
		l.skipTo(rest)
		l.inside = text
		return end
	}
	s := trimLeft(l.src[l.pos:])
	l.skipTo(s)
	if s == "" {
		l.failUnclosed()
	}
	t := token{Pos: l.place(l.pos), kind: literal}
	switch first, _ := utf8.DecodeRuneInString(s); {
	case first == '"' || first == '\'':
		l.scanString(&t, s)
	case first >= '0' && first <= '9':
		l.scanNumber(&t, s)
	case isNameStart(first):
		t.kind, t.text = name, s[:len(s)-len(strings.TrimLeftFunc(s, isNamePart))]
	default:
		l.scanOperator(&t, s)
	}
	l.pos += len(t.text)
	return t
}

func (l *lexer) atEnd() (rest string, ok bool) {
	if len(l.brackets) > 0 {
		return "", false
	}
	s := l.src[l.pos:]
	rest = trimLeft(s)
	switch l.inside {
	case printStart:
		return l.closing(rest, l.VariableEnd, true)
	case tagStart:
		return l.closing(rest, l.BlockEnd, false)
	}
	if rest == "" {
		return "", true
	}
	newline := strings.LastIndexByte(s[:len(s)-len(rest)], '\n')
	return s[newline+1:], newline >= 0
}

func (l *lexer) failUnclosed() {
	switch {
	case len(l.brackets) > 0:
		last := l.brackets[len(l.brackets)-1]
		fail(last.Pos, "this %s is never closed", last.text)
	case l.inside == printStart:
		fail(l.opened, "this %s has no %s", l.VariableStart, l.VariableEnd)
	}
	fail(l.opened, "this %s has no %s", l.BlockStart, l.BlockEnd)
}

func isNameStart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Nl, unicode.Other_ID_Start)
}

func isNamePart(r rune) bool {
	return isNameStart(r) || unicode.IsDigit(r) ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)
}

func (l *lexer) scanOperator(t *token, s string) {
	t.kind, t.text = operator, s[:min(2, len(s))]
	switch t.text {
	case "//", "**", "==", "!=", "<=", ">=":
		return
	}
	const opening, closing = "([{", ")]}"
	t.text = s[:1]
	switch {
	case strings.Contains(opening, t.text):
		l.brackets = append(l.brackets, *t)
	case strings.Contains(closing, t.text):
		if len(l.brackets) == 0 {
			fail(t.Pos, "unexpected %s", t.text)
		}
		last := l.brackets[len(l.brackets)-1]
		if want := string(closing[strings.Index(opening, last.text)]); want != t.text {
			fail(t.Pos, "unexpected %s; the %s of line %d needs its %s first", t.text, last.text, last.Line, want)
		}
		l.brackets = l.brackets[:len(l.brackets)-1]
	case !strings.Contains("+-*/%~<>=.:|,;", t.text):
		r, _ := utf8.DecodeRuneInString(s)
		fail(t.Pos, "unexpected character %q", r)
	}
}

// digitsEnd returns the end of the digits from s[i], which single underscores may separate.
func digitsEnd(s string, i int, digits string) int {
	isDigit := func(i int) bool { return i < len(s) && strings.IndexByte(digits, s[i]) >= 0 }
	for start := i; isDigit(i) || i > start && isDigit(i+1) && s[i] == '_'; {
		i++
	}
	return i
}

const decimal = "0123456789"

func floatEnd(s string, end int) int {
	if strings.HasPrefix(s[end:], ".") && digitsEnd(s, end+1, decimal) > end+1 {
		end = digitsEnd(s, end+1, decimal)
	}
	if end < len(s) && (s[end] == 'e' || s[end] == 'E') {
		if start := end + 1 + len(signAt(s[end+1:])); digitsEnd(s, start, decimal) > start {
			end = digitsEnd(s, start, decimal)
		}
	}
	return end
}

// zeroEnd returns the end of an integer that starts with 0: zeros alone, or a base and its digits.
func zeroEnd(s string) int {
	var digits string
	switch strings.ToLower(s[:min(2, len(s))]) {
	case "0b":
		digits = "01"
	case "0o":
		digits = "01234567"
	case "0x":
		digits = decimal + "abcdefABCDEF"
	default:
		return digitsEnd(s, 0, "0")
	}
	start := len(s) - len(strings.TrimPrefix(s[2:], "_"))
	if end := digitsEnd(s, start, digits); end > start {
		return end
	}
	return 1
}

func (l *lexer) scanNumber(t *token, s string) {
	end := digitsEnd(s, 0, decimal)
	// After a dot, 0.1 is two indexes.
	if float := floatEnd(s, end); float > end && l.src[l.pos-1] != '.' {
		f, _ := strconv.ParseFloat(strings.ReplaceAll(s[:float], "_", ""), 64) // infinite if out of range
		t.text, t.value = s[:float], value.Float(f)
		return
	}
	if s[0] == '0' {
		if zeros := zeroEnd(s); zeros >= end {
			end = zeros
		} else {
			fail(t.Pos, "a number cannot start with 0; write '%s' in quotes", s[:min(end, maxDigits)])
		}
	}
	if end > maxDigits {
		fail(t.Pos, "a number has more than %d digits", maxDigits)
	}
	n, _ := new(big.Int).SetString(s[:end], 0)
	t.text, t.value = s[:end], value.FromBig(n)
}

func (l *lexer) scanString(t *token, s string) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			t.text, t.value = s[:i+1], value.String(unescape(t.Pos, l.withNewlines(s[1:i])))
			return
		}
	}
	fail(t.Pos, "this string is never closed")
}

// unescape reads Python's backslash escapes. One that Python does not know stays as written.
func unescape(at Pos, s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		char, size := escape(at, after)
		b.WriteString(char)
		s = after[size:]
	}
}

// escape returns the meaning and length of the escape that s starts with, after its backslash.
func escape(at Pos, s string) (string, int) {
	if i := strings.IndexByte(`\'"abfnrtv`, s[0]); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1], 1
	}
	if i := strings.IndexByte("xuU", s[0]); i >= 0 {
		width := 2 << i
		code, err := strconv.ParseUint(s[1:min(len(s), 1+width)], 16, 32)
		if err != nil || len(s) <= width || code > unicode.MaxRune {
			fail(at, `\%c needs %d hexadecimal digits; write \\ for a backslash`, s[0], width)
		}
		return string(rune(code)), 1 + width
	}
	head := s[:min(len(s), 3)]
	if size := len(head) - len(strings.TrimLeft(head, "01234567")); size > 0 {
		code, _ := strconv.ParseUint(s[:size], 8, 32)
		return string(rune(code)), size
	}
	switch s[0] {
	case '\n':
		return "", 1
	case 'N':
		fail(at, `Brine does not look up characters by name; write the character itself, or \\ for a backslash`)
	}
	return `\`, 0
}
