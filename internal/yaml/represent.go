package yaml

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/value"
)

const (
	byteOrderMark = '\uFEFF'
	base64Line    = 57 // bytes, which make 76 characters
)

// scalar is a value as text, with its type and the quoting that it would like.
type scalar struct {
	tag, text string
	quote     byte
}

// isBinary includes a text that is not UTF-8, which YAML can hold in no other way.
func isBinary(v value.Value) bool {
	switch v := v.(type) {
	case value.Bytes:
		return true
	case value.String:
		return !utf8.ValidString(string(v))
	}
	return false
}

func (w *writer) represent(v value.Value) scalar {
	switch v := v.(type) {
	case nil:
		return scalar{"!!null", "null", w.style.Quote}
	case value.Bool:
		return scalar{"!!bool", strings.ToLower(value.Repr(v)), w.style.Quote}
	case value.Int, value.BigInt:
		return scalar{"!!int", value.Repr(v), w.style.Quote}
	case value.Float:
		return scalar{"!!float", floatText(v), w.style.Quote}
	case value.Bytes:
		return binary(string(v))
	case value.String:
		if isBinary(v) {
			return binary(string(v))
		}
		return scalar{"!!str", string(v), w.style.Quote}
	}
	// Salt writes this for a template's own objects, such as a macro.
	return scalar{"!!null", "NULL", w.style.Quote}
}

func binary(data string) scalar {
	var lines []byte
	for chunk := range slices.Chunk([]byte(data), base64Line) {
		lines = append(base64.StdEncoding.AppendEncode(lines, chunk), '\n')
	}
	return scalar{"!!binary", string(lines), '|'}
}

func floatText(f value.Float) string {
	text := value.Repr(f)
	switch {
	case text == "nan":
		return ".nan"
	case strings.HasSuffix(text, "inf"):
		return strings.Replace(text, "inf", ".inf", 1)
	case !strings.Contains(text, "."):
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func hasBreak(text string) bool { return strings.ContainsFunc(text, isBreak) }

// isPrintable follows libyaml, which escapes tabs and all that lies past U+FFFD.
func isPrintable(r rune) bool {
	return r >= ' ' && r <= '~' || r == '\n' || r >= 0xA0 && r <= 0xFFFD && r != byteOrderMark
}

func (w *writer) needsEscape(r rune) bool {
	if r >= ' ' && r <= '~' {
		return false
	}
	return !isPrintable(r) || r > '~' && w.style.ASCII || w.style.Escape != nil && w.style.Escape(r)
}

// fitsPlain says whether one line of printable text reads back the same without quotes.
func fitsPlain(text string, inBrackets bool) bool {
	if text == "" || strings.IndexByte(" #,[]{}&*!|>'\"%@`", text[0]) >= 0 || text == "-" || text == "?" {
		return false
	}
	for _, opening := range [...]string{"---", "...", "- ", "? "} {
		if strings.HasPrefix(text, opening) {
			return false
		}
	}
	last := text[len(text)-1]
	return last != ' ' && last != ':' && !strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		(!inBrackets || !strings.ContainsAny(text, ",?[]{}:"))
}

// chooseQuote returns the quoting nearest to the wanted one that keeps the text; 0 is none.
func (w *writer) chooseQuote(s scalar, isKey, inBrackets bool) byte {
	var multiline, spaceAfterBreak bool
	var previous rune
	for _, r := range s.text {
		if r < ' ' || r > '~' {
			if w.needsEscape(r) || isBreak(r) && previous == ' ' {
				return '"'
			}
			multiline = multiline || isBreak(r)
		} else if r == ' ' && isBreak(previous) {
			spaceAfterBreak = true
		}
		previous = r
	}
	switch {
	case w.style.Canonical || s.quote == '"':
		return '"'
	case s.quote == '|' || s.quote == '>':
		if s.text == "" || previous == ' ' || isKey || inBrackets {
			return '"'
		}
		return s.quote
	case spaceAfterBreak:
		return '"'
	case s.quote == 0 && !multiline && fitsPlain(s.text, inBrackets) && impliedTag(s.text) == s.tag:
		return 0
	}
	return '\''
}

func (w *writer) scalar(s scalar, isKey, inBrackets bool) {
	quote := w.chooseQuote(s, isKey, inBrackets)
	if w.style.Canonical || s.tag == "!!binary" {
		w.indicator(s.tag)
	} else if quote != 0 && s.tag != "!!str" {
		w.indicator("!")
	}
	outer := w.margin
	w.margin = max(w.margin, 0) + w.style.Indent
	switch quote {
	case 0:
		w.indicator("")
		w.folding(s.text, !isKey)
	case '\'':
		w.indicator("'")
		w.folding(strings.ReplaceAll(s.text, "'", "''"), !isKey)
		w.attach("'")
	case '"':
		w.doubleQuoted(s.text, !isKey)
	default:
		w.block(s.text, quote)
	}
	w.margin = outer
}
