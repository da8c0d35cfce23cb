package output

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape makes text safe for a terminal. Tabs and line feeds stay, ESC becomes
// a question mark as in Salt, and every other control code, bidirectional
// override and byte that is not UTF-8 is spelled out, such as \x07 or \u202e.
func Escape(text string) string {
	var safe strings.Builder
	written := 0
	for i, r := range text {
		if r >= ' ' && r <= '~' {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		if !isUnsafe(r) && (r != utf8.RuneError || size > 1) {
			continue
		}
		safe.WriteString(text[written:i])
		switch written = i + size; {
		case r == '\x1b':
			safe.WriteByte('?')
		case size == 1:
			const hex = "0123456789abcdef"
			safe.Write([]byte{'\\', 'x', hex[text[i]>>4], hex[text[i]&15]})
		default:
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	if written == 0 {
		return text
	}
	safe.WriteString(text[written:])
	return safe.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || utf16.IsSurrogate(r) ||
		r >= '\u2028' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
}

// oneLine keeps a key from passing for several lines of output.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }
