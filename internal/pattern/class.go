package pattern

import (
	"errors"
	"strings"
)

const asciiWord = "0-9A-Z_a-z"

// category takes the letter of \d, \s, \w or their opposites, and returns the members of a class.
func (t *translator) category() string {
	letter := t.takeRun("dDsSwW", 1)
	if letter == "" {
		return ""
	}
	t.spansLines = t.spansLines || strings.Contains("DsW", letter)
	if !t.isASCII() {
		return `\` + letter
	}
	switch letter {
	case "d":
		return "0-9"
	case "s":
		return `\t-\r\x20`
	case "w":
		return asciiWord
	case "D":
		return `\x00-\x2F\x3A-` + "\U0010FFFF"
	case "S":
		return `\x00-\x08\x0E-\x1F\x21-` + "\U0010FFFF"
	}
	// Without the long s and the Kelvin sign, which would bring in s and k when case is ignored.
	return `\x00-\x2F\x3A-\x40\x5B-\x5E\x60\x7B-\u012F\u0131-\u017E\u0180-\u2129\u212B-` + "\U0010FFFF"
}

// class translates what follows an opening bracket.
func (t *translator) class() (piece, error) {
	spanned, negated := t.spansLines, t.take("^")
	t.spansLines = false
	var members strings.Builder
	for members.Len() == 0 || !t.take("]") {
		member, err := t.member()
		if err != nil {
			return piece{}, err
		}
		members.WriteString(member)
	}
	t.spansLines = spanned || t.spansLines != negated
	if negated {
		return piece{syntax: "[^" + members.String() + "]", repeatable: true}, nil
	}
	return piece{syntax: "[" + members.String() + "]", repeatable: true}, nil
}

// member translates a character, a category or a range.
func (t *translator) member() (string, error) {
	low, category, err := t.classChar()
	if err != nil {
		return "", err
	}
	if t.sees("-]") || !t.take("-") {
		if category != "" {
			return category, nil
		}
		t.spansLines = t.spansLines || low == '\n'
		return spelled(low), nil
	}
	high, highCategory, err := t.classChar()
	if err == nil && (category+highCategory != "" || high < low) {
		err = errors.New(`bad character range; write \- for a hyphen`)
	}
	t.spansLines = t.spansLines || low <= '\n' && '\n' <= high
	return spelled(low) + "-" + spelled(high), err
}

func (t *translator) classChar() (c rune, category string, err error) {
	switch {
	case !t.more():
		return 0, "", errors.New(`unterminated character set; write \[ for the character`)
	case !t.take(`\`):
		return t.next(), "", nil
	}
	if category = t.category(); category == "" {
		c, err = t.escapedChar()
	}
	return c, category, err
}
