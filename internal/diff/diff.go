// Package diff describes how two files differ, in the unified form that Salt
// prints. It imports no other package of Brine.
package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxSize is the size of the largest file whose lines are compared.
const MaxSize = 4 << 20

const contextLines = 3

// Files describes the difference of two files that are known to differ. The names may be empty.
func Files(before, after io.Reader, beforeName, afterName string) (string, error) {
	var texts [2]strings.Builder
	for i, content := range []io.Reader{before, after} {
		if _, err := io.Copy(&texts[i], io.LimitReader(content, MaxSize+1)); err != nil {
			return "", err
		}
	}
	a, b := texts[0].String(), texts[1].String()
	switch {
	case !IsText(a) && !IsText(b):
		return "Replace binary file", nil
	case !IsText(a):
		return "Replace binary file with text file", nil
	case !IsText(b):
		return "Replace text file with binary file", nil
	case max(len(a), len(b)) > MaxSize:
		return "Replace large file", nil
	}
	return unified(a, b, beforeName, afterName), nil
}

// IsText judges a file by its start: text has no NUL, and is UTF-8 or mostly printable ASCII.
func IsText(content string) bool {
	const sample = 512
	start := content[:min(len(content), sample)]
	if strings.Contains(start, "\x00") {
		return false
	}
	// The sample may end within a character.
	if utf8.ValidString(start) || len(start) == sample && len(strings.ToValidUTF8(start, "")) > sample-utf8.UTFMax {
		return true
	}
	odd := 0
	for _, c := range []byte(start) {
		if (c < ' ' || c > '~') && !strings.ContainsRune("\n\r\t\f\b", rune(c)) {
			odd++
		}
	}
	return odd*10 <= len(start)*3
}

// Unified returns the unified diff of two texts, or "" if they are equal.
func Unified(before, after string) string { return unified(before, after, "", "") }

func unified(before, after, beforeName, afterName string) string {
	if before == after {
		return ""
	}
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", beforeName, afterName)
	for edits := findEdits(a, b); len(edits) > 0; {
		n := 1
		for n < len(edits) && edits[n].a0-edits[n-1].a1 <= 2*contextLines {
			n++
		}
		writeHunk(&out, a, b, edits[:n])
		edits = edits[n:]
	}
	return out.String()
}

func writeHunk(out *strings.Builder, a, b []string, edits []span) {
	first, last := edits[0], edits[len(edits)-1]
	lead, trail := min(contextLines, first.a0), min(contextLines, len(a)-last.a1)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(first.a0-lead, last.a1+trail), lineRange(first.b0-lead, last.b1+trail))
	at := first.a0 - lead
	for _, edit := range edits {
		writeLines(out, ' ', a[at:edit.a0])
		writeLines(out, '-', a[edit.a0:edit.a1])
		writeLines(out, '+', b[edit.b0:edit.b1])
		at = edit.a1
	}
	writeLines(out, ' ', a[at:at+trail])
}

func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return fmt.Sprint(start + 1)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

// writeLines shows a line that is not UTF-8 as Latin-1.
func writeLines(out *strings.Builder, mark byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(mark)
		if utf8.ValidString(line) {
			out.WriteString(line)
			continue
		}
		for _, c := range []byte(line) {
			out.WriteRune(rune(c))
		}
	}
}
