package textedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/pattern"
)

// LineEdit is the edit of file.line.
type LineEdit struct {
	Content  *string `arg:"content" doc:"The line."`
	Match    string  `arg:"match" doc:"Text or a regular expression that finds the line to replace or delete. The default is content."`
	Mode     string  `arg:"mode" doc:"ensure, insert, replace or delete."`
	Location string  `arg:"location" doc:"For insert: start or end. It wins over before and after."`
	Before   string  `arg:"before" doc:"Text or a regular expression that finds the one line before which content goes."`
	After    string  `arg:"after" doc:"Likewise, the one line after which it goes."`
	Indent   bool    `arg:"indent" default:"True" doc:"Indent content like the line that it replaces or adjoins."`
}

// lineEditor is a LineEdit at work on a document.
type lineEditor struct {
	LineEdit
	*Document
	texts []string // of Content
}

// Apply is an Edit.
func (l LineEdit) Apply(content string) (string, error) {
	e := lineEditor{LineEdit: l, Document: Parse(content)}
	e.Mode = strings.ToLower(l.Mode)
	if l.Content != nil {
		e.texts = strings.Split(strings.TrimSuffix(strings.TrimRight(Plain(*l.Content), blanks), "\n"), "\n")
		if l.Before == "" && l.After == "" {
			e.Match = cmp.Or(l.Match, strings.Join(e.texts, "\n"))
		}
	}
	var err error
	switch {
	case e.Mode == "":
		err = errors.New("Mode was not defined. How to process the file?")
	case !slices.Contains([]string{"ensure", "insert", "replace", "delete"}, e.Mode):
		err = fmt.Errorf(`Unknown mode: "%s"; use ensure, insert, replace or delete`, e.Mode)
	case e.Mode == "delete":
		err = e.delete()
	case l.Content == nil:
		err = errors.New("Content can only be empty if mode is ['delete']")
	case e.Mode == "replace":
		err = e.replace()
	case e.Mode == "insert" && l.Location != "":
		err = e.insertAtLocation()
	default:
		err = e.insertBesideAnchors()
	}
	return e.String(), err
}

// lineTest finds expr in a line as text or as an expression. An empty one is found nowhere.
func lineTest(expr string) func(text string) (bool, error) {
	re, invalid := pattern.Compile(expr, pattern.DotAll)
	return func(text string) (bool, error) {
		if expr == "" || invalid != nil {
			return false, invalid
		}
		if strings.Contains(text, expr) {
			return true, nil
		}
		found, err := re.Search(text + "\n")
		return found != nil && found.Start() <= len(text), err
	}
}

func (e lineEditor) delete() error {
	doomed, err := e.Find(lineTest(e.Match))
	kept := e.Lines[:0]
	for i, line := range e.Lines {
		if _, found := slices.BinarySearch(doomed, i); !found {
			kept = append(kept, line)
		}
	}
	e.Lines = kept
	return err
}

// replace changes the first line that matches. If it then matches no more, a
// second run would change the next, so that is done at once.
func (e lineEditor) replace() error {
	test := lineTest(e.Match)
	targets, err := e.Find(test)
	var lines []Line
	done := 0
	for _, at := range targets {
		if e.standsAround(at) && len(e.texts) > 1 {
			break
		}
		own := &Document{Lines: e.Replace(e.Lines[at:at+1], e.indentedLike(at)...)}
		lines, done = append(append(lines, e.Lines[done:at]...), own.Lines...), at+1
		var again []int
		if again, err = own.Find(test); err != nil || again != nil {
			break
		}
	}
	e.Lines = append(lines, e.Lines[done:]...)
	return err
}

func (e lineEditor) insertAtLocation() error {
	switch last := len(e.Lines) - 1; e.Location {
	case "start":
		if !e.standsAt(0) {
			e.Insert(0, e.texts...)
		}
	case "end":
		if e.standsAt(len(e.Lines) - len(e.texts)) {
			break
		}
		if last >= 0 && e.Lines[last].End == "" {
			e.put(last+1, last)
		} else {
			e.put(last+1, -1)
		}
	default:
		return fmt.Errorf(`Unknown location: "%s"; use start or end`, e.Location)
	}
	return nil
}

func (e lineEditor) insertBesideAnchors() error {
	after, afterErr := e.anchor("after", e.After)
	before, beforeErr := e.anchor("before", e.Before)
	switch ensures := e.Mode == "ensure"; {
	case afterErr != nil || beforeErr != nil:
		return cmp.Or(afterErr, beforeErr)
	case after >= 0 && before >= 0:
		return e.putBetween(after, before)
	case after >= 0:
		if !e.standsAt(after + 1) {
			e.put(after+1, after)
		}
	case before >= 0 && e.standsAt(before-len(e.texts)):
	case before >= 0 && ensures:
		e.put(before, before-1)
	case before >= 0:
		e.put(before, before)
	case ensures:
		return errors.New("Wrong conditions? Unable to ensure line without knowing where to put it before and/or after.")
	case e.Before == "" && e.After == "":
		return errors.New(`On insert either "location" or "before/after" conditions are required.`)
	default:
		return errors.New("Neither before or after was found in file")
	}
	return nil
}

func (e lineEditor) putBetween(after, before int) error {
	for at := min(after+1, before-len(e.texts)); at < before; at++ {
		if e.standsAt(at) {
			return nil
		}
	}
	switch {
	case e.Mode == "insert":
		e.put(before, before)
	case before == after+1 || before == after+2:
		e.Lines = slices.Replace(e.Lines, after+1, before, e.Replace(e.Lines[after+1:before], e.indentedLike(after)...)...)
	default:
		return errors.New(`Found more than one line between boundaries "before" and "after".`)
	}
	return nil
}

// anchor returns the index of the one line that expr finds, or -1. What an earlier run put in does not count.
func (e lineEditor) anchor(name, expr string) (int, error) {
	found, err := e.Find(lineTest(expr))
	if len(found) == 0 {
		return -1, err
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, e.standsAround)
	}
	if len(found) != 1 {
		return -1, fmt.Errorf(`Found more than expected occurrences in "%s" expression`, name)
	}
	return found[0], nil
}

// standsAt says whether the content is in the document from a line on.
func (e lineEditor) standsAt(at int) bool {
	return at >= 0 && at+len(e.texts) <= len(e.Lines) && slices.EqualFunc(e.Lines[at:at+len(e.texts)], e.texts, func(line Line, text string) bool {
		return line.Text == text || e.Indent && strings.TrimLeft(line.Text, blanks) == strings.TrimLeft(text, blanks)
	})
}

// standsAround says whether a line is a part of the content.
func (e lineEditor) standsAround(at int) bool {
	for offset := range e.texts {
		if e.standsAt(at - offset) {
			return true
		}
	}
	return false
}

// put inserts the content, indented like the line model. A file without a last line end stays so.
func (e lineEditor) put(at, model int) {
	e.Insert(at, e.indentedLike(model)...)
	if last := &e.Lines[len(e.Lines)-1]; at > 0 && e.Lines[at-1].End == "" && last.Text != "" {
		last.End = ""
	}
}

func (e lineEditor) indentedLike(model int) []string {
	texts := slices.Clone(e.texts)
	if e.Indent {
		texts[0] = strings.TrimLeft(texts[0], blanks)
	}
	if e.Indent && model >= 0 && texts[0] != "" {
		texts[0] = e.Lines[model].Indent() + texts[0]
	}
	return texts
}
