package aliases

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
)

// entry is an alias with the indented lines that continue it, or else one other line.
type entry struct {
	name, target string
	lead, remark string // of the first line: what stands before the target, and after it
	lines        []textedit.Line
}

func entriesOf(d *textedit.Document) (entries []entry) {
	for _, line := range d.Lines {
		data, remark := cutRemark(line.Text)
		if last := len(entries) - 1; last >= 0 && entries[last].name != "" && line.Indent() != "" && data != "" {
			entries[last].target = strings.TrimSpace(entries[last].target + " " + strings.TrimSpace(data))
			entries[last].lines = append(entries[last].lines, line)
			continue
		}
		e := entry{lines: []textedit.Line{line}}
		if name, target, found := strings.Cut(data, ":"); found {
			e.name, e.target, e.remark = strings.TrimSpace(name), strings.TrimSpace(target), remark
			e.lead = strings.TrimSuffix(data, e.target)
		}
		entries = append(entries, e)
	}
	return entries
}

// cutRemark cuts a line before the blanks that lead to a #, unless that is quoted or within a word.
func cutRemark(text string) (data, remark string) {
	data = text
	quoted := false
	for i, c := range text {
		if quoted = quoted != (c == '"'); c == '#' && !quoted && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t') {
			data = text[:i]
			break
		}
	}
	data = strings.TrimRight(data, " \t")
	return data, text[len(data):]
}

// targetsIn returns the target of each alias. Of several with one name, the last counts.
func targetsIn(content string) *value.Map {
	targets := value.NewMap(0)
	for _, e := range entriesOf(textedit.Parse(content)) {
		if e.name != "" {
			targets.Set(e.name, value.String(e.target))
		}
	}
	return targets
}

// Target is a parameter for where mail goes. A list is joined by commas.
type Target []string

func (t Target) String() string { return strings.TrimSpace(strings.Join(t, ", ")) }

// Setting returns the edit that gives an alias a target.
func Setting(name string, to Target) textedit.Edit {
	return func(content string) (string, error) {
		target := value.String(to.String())
		switch text := name + ": " + to.String(); {
		case name == "":
			return "", errors.New("alias can not be an empty string")
		case target == "":
			return "", errors.New("target can not be an empty string")
		case strings.ContainsAny(text, "\r\n") || targetsIn(text).At(name) != target || name != strings.TrimSpace(name):
			return "", fmt.Errorf("The alias %q and its target must make one line without a comment, and the alias cannot hold a colon", name)
		case targetsIn(content).At(name) == target:
			return content, nil
		}
		return rewrite(content, name, to.String()), nil
	}
}

// Removing returns the edit that removes an alias.
func Removing(name string) textedit.Edit {
	return func(content string) (string, error) { return rewrite(content, name, ""), nil }
}

// rewrite leaves one entry for an alias or, without a target, none.
func rewrite(content, name, target string) string {
	d := textedit.Parse(content)
	var lines []textedit.Line
	for _, e := range entriesOf(d) {
		if e.name != name || name == "" {
			lines = append(lines, e.lines...)
		} else if target != "" {
			lines, target = slices.Concat(lines, d.Replace(e.lines, e.lead+target+e.remark)), ""
		}
	}
	if d.Lines = lines; target != "" {
		d.Append(name + ": " + target)
	}
	return d.String()
}
