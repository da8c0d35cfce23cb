// Package textedit has the edits that states and execution functions make to
// text files. Each is a pure function of the content that keeps the line ends,
// the byte order mark and all bytes that it is not about. It may import diff, pattern and value.
package textedit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"brine/internal/diff"
	"brine/internal/pattern"
)

// MaxSize is the size of the largest file that is edited.
const MaxSize = 512 << 20

// Edit gives a file's new content.
type Edit func(content string) (string, error)

// Read returns the content of the file at path, which must be text. size is how long it is thought to be.
func Read(content io.Reader, size int64, path string) (string, error) {
	var text strings.Builder
	if size <= MaxSize {
		text.Grow(int(size))
		var err error
		if size, err = io.Copy(&text, io.LimitReader(content, MaxSize+1)); err != nil {
			return "", err
		}
	}
	if size > MaxSize {
		return "", fmt.Errorf("%s is larger than %d MiB, the limit for a file that is edited", path, MaxSize>>20)
	}
	if !diff.IsText(text.String()) {
		return "", fmt.Errorf("Cannot perform string replacements on a binary file: %s", path)
	}
	return text.String(), nil
}

// Line is a line's text and its end, which only a last line may lack.
type Line struct{ Text, End string }

// Indent returns the blanks with which the line starts.
func (l Line) Indent() string { return l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, blanks))] }

const blanks = " \t"

// Document is a file's content as lines.
type Document struct {
	Lines []Line
	bom   string
	end   string // for new lines
}

// Parse splits content into lines.
func Parse(content string) *Document {
	bom, body := cutBOM(content)
	d := &Document{Lines: make([]Line, 0, strings.Count(body, "\n")+1), bom: bom, end: lineEndOf(body)}
	for line := range strings.Lines(body) {
		text, ended := strings.CutSuffix(line, "\n")
		if ended {
			text = strings.TrimSuffix(text, "\r")
		}
		d.Lines = append(d.Lines, Line{text, line[len(text):]})
	}
	return d
}

func cutBOM(content string) (bom, body string) {
	body = strings.TrimPrefix(content, "\ufeff")
	return content[:len(content)-len(body)], body
}

// lineEndOf returns the end of the first line.
func lineEndOf(text string) string {
	if at := strings.IndexByte(text, '\n'); at > 0 && text[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Plain returns content as patterns see it: without a byte order mark, and with a line feed alone as each line's end.
func Plain(content string) string {
	_, body := cutBOM(content)
	return strings.ReplaceAll(body, "\r\n", "\n")
}

// SplitLines returns the lines of a text that a user gave, without their ends.
func SplitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(Plain(text), "\n"), "\n")
}

// NewLines returns lines with the document's line end.
func (d *Document) NewLines(texts ...string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{text, d.end}
	}
	return lines
}

// Insert puts new lines before the line at an index.
func (d *Document) Insert(at int, texts ...string) {
	d.Lines = slices.Insert(d.Lines, at, d.NewLines(texts...)...)
}

// Append puts new lines at the end.
func (d *Document) Append(texts ...string) { d.Insert(len(d.Lines), texts...) }

// Replace puts new lines in the place of old ones. The last ends as the last old one did.
func (d *Document) Replace(old []Line, texts ...string) []Line {
	lines := d.NewLines(texts...)
	if len(lines) > 0 && len(old) > 0 {
		lines[len(lines)-1].End = old[len(old)-1].End
	}
	return lines
}

// String returns the content. A line without an end gets one if it is no longer the last.
func (d *Document) String() string {
	var content strings.Builder
	content.WriteString(d.bom)
	for i, line := range d.Lines {
		content.WriteString(line.Text)
		if line.End == "" && i < len(d.Lines)-1 {
			line.End = d.end
		}
		content.WriteString(line.End)
	}
	return content.String()
}

// Find returns the indexes of the lines that pass a test.
func (d *Document) Find(test func(text string) (bool, error)) (indexes []int, err error) {
	for i, line := range d.Lines {
		passes, err := test(line.Text)
		if err != nil {
			return nil, err
		}
		if passes {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}

// Occurs says whether an expression matches anywhere in text.
func Occurs(expr string, flags pattern.Flags, text string) (bool, error) {
	re, err := pattern.Compile(expr, flags)
	if err != nil {
		return false, err
	}
	found, err := re.Search(text)
	return found != nil, err
}
