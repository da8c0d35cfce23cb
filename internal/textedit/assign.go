package textedit

import (
	"slices"
	"strings"
)

// Assigned returns what the last line of the form NAME=TEXT gives a shell variable, without quotes.
func Assigned(content, name string) (text string) {
	for _, line := range Parse(content).Lines {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line.Text), name+"="); found {
			text = strings.Trim(rest, `"'`)
		}
	}
	return text
}

// Assign returns the edit that gives a shell variable a text, which must need no escapes.
func Assign(name, text string) Edit {
	return func(content string) (string, error) {
		d, found, assignment := Parse(content), false, name+`="`+text+`"`
		for i, line := range d.Lines {
			if strings.HasPrefix(strings.TrimSpace(line.Text), name+"=") {
				d.Lines[i].Text, found = assignment, true
			}
		}
		if !found {
			d.Append(assignment)
		}
		return d.String(), nil
	}
}

// Become returns the edit that replaces all content.
func Become(content string) Edit { return func(string) (string, error) { return content, nil } }

// Enable returns the edit that makes a file hold a line: it takes the # off a copy that is a comment, or else appends one.
func Enable(entry string) Edit {
	return func(content string) (string, error) {
		d := Parse(content)
		if slices.ContainsFunc(d.Lines, func(line Line) bool { return strings.TrimSpace(line.Text) == entry }) {
			return content, nil
		}
		if at := slices.IndexFunc(d.Lines, func(line Line) bool { return strings.Trim(line.Text, "#"+blanks) == entry }); at >= 0 {
			d.Lines[at].Text = entry
		} else {
			d.Append(entry)
		}
		return d.String(), nil
	}
}
