package textedit

import (
	"slices"
	"strings"
)

// Append returns content with more lines at its end.
func Append(content string, lines []string) string {
	if len(lines) == 0 {
		return content
	}
	_, body := cutBOM(content)
	end := lineEndOf(body)
	if body != "" && !strings.HasSuffix(body, "\n") {
		content += end
	}
	return content + joinLines(lines, end)
}

// Prepend returns content with more lines at its start.
func Prepend(content string, lines []string) string {
	bom, body := cutBOM(content)
	return bom + joinLines(lines, lineEndOf(body)) + body
}

func joinLines(lines []string, end string) string {
	return withLineEnd(strings.Join(append(slices.Clip(lines), ""), "\n"), end)
}

func withLineEnd(text, end string) string {
	if end == "\n" {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, end, "\n"), "\n", end)
}

// Lacking returns the lines of those chunks that content does not hold. Unless
// exact is set, a chunk must be whole lines there, whose white space may differ.
func Lacking(content string, chunks []string, exact bool) (lines []string) {
	text := Plain(content)
	for _, chunk := range chunks {
		own := SplitLines(chunk)
		if exact && !strings.Contains(text, strings.Join(own, "\n")) || !exact && !holdsWords(text, strings.FieldsFunc(chunk, isSpace)) {
			lines = append(lines, own...)
		}
	}
	return lines
}

// LackingHeader returns the lines of all chunks, unless content starts with them.
func LackingHeader(content string, chunks []string) (lines []string) {
	for _, chunk := range chunks {
		lines = append(lines, SplitLines(chunk)...)
	}
	if strings.HasPrefix(Plain(content)+"\n", joinLines(lines, "\n")) {
		return nil
	}
	return lines
}

func isSpace(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

func holdsWords(text string, words []string) bool {
	for text = strings.TrimLeftFunc(text, isSpace); !startsWithWords(text, words); text = strings.TrimLeftFunc(text, isSpace) {
		var more bool
		if _, text, more = strings.Cut(text, "\n"); !more {
			return false
		}
	}
	return true
}

// startsWithWords says whether the first lines of text are these words and white space.
func startsWithWords(text string, words []string) bool {
	for _, word := range words {
		var found bool
		if text, found = strings.CutPrefix(strings.TrimLeftFunc(text, isSpace), word); !found {
			return false
		}
	}
	rest, _, _ := strings.Cut(text, "\n")
	return len(words) == 0 || strings.TrimLeftFunc(rest, isSpace) == ""
}
