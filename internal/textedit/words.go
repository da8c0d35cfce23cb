package textedit

import "strings"

// FilledLines returns the lines of a program's output that are not empty, without their ends.
func FilledLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// CutWord returns a line's first word, and what follows the spaces and tabs after it.
func CutWord(line string) (word, rest string) {
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimLeft(line[end:], " \t")
	}
	return line, ""
}
