package textedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Block is the edit of file.blockreplace.
type Block struct {
	MarkerStart string `arg:"marker_start" default:"#-- start managed zone --" doc:"Text in the line after which the block starts."`
	MarkerEnd   string `arg:"marker_end" default:"#-- end managed zone --" doc:"The text at which the block ends."`
	Content     string `arg:"content" doc:"What the block holds."`
	IfNotFound
	InsertBefore string `arg:"insert_before_match" doc:"If there is no block, add it before the first line that this regular expression finds."`
	InsertAfter  string `arg:"insert_after_match" doc:"Likewise, after that line."`
	// AppendNewline puts a line end between the content and the end marker. If nil, it does so unless the content has one.
	AppendNewline *bool
}

// Apply is an Edit.
func (b Block) Apply(content string) (string, error) {
	b.MarkerStart, b.MarkerEnd = strings.TrimRight(b.MarkerStart, "\r\n"), strings.TrimRight(b.MarkerEnd, "\r\n")
	if err := b.validate(); err != nil {
		return "", err
	}
	d := Parse(content)
	found, err := b.refill(d)
	if !found && err == nil {
		var at int
		if at, err = b.place(d); err == nil {
			d.Insert(at, append([]string{b.MarkerStart}, b.body(b.MarkerEnd)...)...)
		}
	}
	return d.String(), err
}

func (b Block) validate() error {
	places := slices.DeleteFunc([]bool{b.Append, b.Prepend, b.InsertBefore != "", b.InsertAfter != ""}, func(given bool) bool { return !given })
	switch {
	case len(places) > 1:
		return errors.New("Only one of append_if_not_found, prepend_if_not_found, insert_before_match, and insert_after_match is permitted")
	case b.MarkerStart == "" || b.MarkerEnd == "" || strings.Contains(b.MarkerStart+b.MarkerEnd, "\n"):
		return errors.New("marker_start and marker_end must each be one line of text; quote one that starts with #")
	case strings.Contains(b.Content, b.MarkerStart) || strings.Contains(b.Content, b.MarkerEnd):
		return errors.New("The content holds a marker, so the block could not be found again; choose other markers")
	}
	return nil
}

// body returns the lines that follow the start marker, up to the one with the text closing.
func (b Block) body(closing string) []string {
	text := Plain(b.Content)
	if *cmp.Or(b.AppendNewline, new(!strings.HasSuffix(text, "\n"))) {
		text += "\n"
	}
	return strings.Split(text+closing, "\n")
}

// refill gives each block the content, and says whether there is one.
func (b Block) refill(d *Document) (found bool, err error) {
	var lines []Line
	start := -1 // of the open block's body
	for i, line := range d.Lines {
		end := strings.Index(line.Text, b.MarkerEnd)
		switch {
		case start < 0:
			if lines = append(lines, line); strings.Contains(line.Text, b.MarkerStart) {
				start = i + 1
			}
		case end >= 0:
			old, body := d.Lines[start:i+1], b.body(line.Text[end:])
			if !slices.EqualFunc(old, body, func(line Line, text string) bool { return line.Text == text }) {
				old = d.Replace(old, body...)
			}
			lines, start, found = append(lines, old...), -1, true
		case strings.Contains(line.Text, b.MarkerStart):
			return false, fmt.Errorf("Unterminated marked block. Line %d starts another block before marker_end", i+1)
		}
	}
	if start >= 0 {
		return false, errors.New("Unterminated marked block. End of file reached before marker_end")
	}
	d.Lines = lines
	return found, nil
}

// place returns where a new block goes.
func (b Block) place(d *Document) (int, error) {
	switch {
	case b.Prepend:
		return 0, nil
	case b.Append:
		return len(d.Lines), nil
	}
	anchors, err := d.Find(lineTest(cmp.Or(b.InsertBefore, b.InsertAfter)))
	switch {
	case len(anchors) == 0:
		return 0, cmp.Or(err, errors.New("Cannot edit marked block. Markers were not found in file"))
	case b.InsertAfter != "":
		return anchors[0] + 1, nil
	}
	return anchors[0], nil
}
