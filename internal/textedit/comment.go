package textedit

import (
	"errors"
	"strings"

	"brine/internal/pattern"
)

// Comments are the edits of file.comment and file.uncomment.
type Comments struct {
	Regex string `arg:"regex,required" doc:"A regular expression that matches at the start of a line, when that is not a comment."`
	Char  string `arg:"char" default:"#" doc:"What starts a comment."`
}

// Comment is an Edit.
func (c Comments) Comment(content string) (string, error) {
	return c.rewrite(content, func(text string) string { return c.Char + text }, func(text string) (bool, error) {
		if strings.HasPrefix(strings.TrimLeft(text, blanks), c.Char) {
			return false, nil
		}
		return c.matches(text)
	})
}

// Uncomment is an Edit.
func (c Comments) Uncomment(content string) (string, error) {
	return c.rewrite(content, func(text string) string {
		for strings.HasPrefix(text, c.Char) {
			text = text[len(c.Char):]
		}
		return text
	}, c.matchesComment)
}

// HasCommented says whether content has a matching line as a comment.
func (c Comments) HasCommented(content string) (bool, error) {
	found, err := Parse(content).Find(func(text string) (bool, error) { return c.matchesComment(strings.TrimLeft(text, blanks)) })
	if found != nil || err != nil {
		return true, err
	}
	return Occurs(pattern.Escape(c.Char)+"(?:"+c.Unanchored()+")", pattern.Multiline, Plain(content))
}

// HasUncommented says whether content has a matching line that is no comment.
func (c Comments) HasUncommented(content string) (bool, error) {
	found, err := Parse(content).Find(c.matchesIndented)
	return found != nil, err
}

// Unanchored returns the expression without leading flags, ^ and $.
func (c Comments) Unanchored() string {
	expr := c.Regex
	if len(expr) > 3 && expr[:2] == "(?" && expr[3] == ')' {
		expr = expr[4:]
	}
	if !strings.HasSuffix(expr, `\$`) {
		expr = strings.TrimSuffix(expr, "$")
	}
	return strings.TrimPrefix(expr, "^")
}

func (c Comments) rewrite(content string, change func(string) string, test func(string) (bool, error)) (string, error) {
	if c.Char == "" {
		return "", errors.New("char is empty; quote a # in YAML")
	}
	d := Parse(content)
	found, err := d.Find(test)
	for _, at := range found {
		d.Lines[at].Text = change(d.Lines[at].Text)
	}
	return d.String(), err
}

func (c Comments) matches(text string) (bool, error) {
	re, err := pattern.Compile(c.Regex, 0)
	if err != nil {
		return false, err
	}
	found, err := re.Match(text + "\n")
	return found != nil, err
}

func (c Comments) matchesIndented(text string) (bool, error) {
	found, err := c.matches(text)
	if trimmed := strings.TrimLeft(text, blanks); !found && err == nil && trimmed != text {
		return c.matches(trimmed)
	}
	return found, err
}

func (c Comments) matchesComment(text string) (bool, error) {
	if rest, isComment := strings.CutPrefix(text, c.Char); isComment {
		return c.matchesIndented(rest)
	}
	return false, nil
}
