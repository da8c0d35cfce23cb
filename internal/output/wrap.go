package output

import (
	"slices"
	"strings"
	"unicode"
)

// wrap breaks text into rows of at most room characters, where Python's
// textwrap would: at spaces and hyphens, and anywhere in a word that is longer than a row.
func wrap(text string, room int) []string {
	var rows []string
	rest := []rune(strings.Map(flatten, strings.TrimSpace(text)))
	for len(rest) > 0 {
		end := rowEnd(rest, room)
		rows = append(rows, strings.TrimRight(string(rest[:end]), " "))
		for rest = rest[end:]; len(rest) > 0 && rest[0] == ' '; {
			rest = rest[1:]
		}
	}
	return rows
}

func flatten(r rune) rune {
	if r >= '\t' && r <= '\r' {
		return ' '
	}
	return r
}

func rowEnd(text []rune, room int) int {
	if len(text) <= room {
		return len(text)
	}
	start := room
	for start > 0 && !breaksBefore(text, start) {
		start--
	}
	for end := start + 1; end <= start+room; end++ {
		if end == len(text) || breaksBefore(text, end) {
			return start
		}
	}
	for end := room; end > start+1; end-- {
		if text[end-1] == '-' && slices.ContainsFunc(text[start:end], func(r rune) bool { return r != '-' }) {
			return end
		}
	}
	return room
}

func breaksBefore(text []rune, i int) bool {
	letter := func(at int) bool { return at >= 0 && at < len(text) && (unicode.IsLetter(text[at]) || text[at] == '_') }
	hyphen := func(at int) bool { return at >= 0 && at < len(text) && text[at] == '-' }
	return text[i] == ' ' || text[i-1] == ' ' ||
		hyphen(i-1) && letter(i-2) && (letter(i-3) || hyphen(i-3) && letter(i-4)) && letter(i) && (letter(i+1) || hyphen(i+1) && letter(i+2))
}
