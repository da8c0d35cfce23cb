package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode"
)

const maxNesting = 200

// group translates what follows an opening parenthesis. Named groups lose
// their names, because the engine would number them after all others.
func (t *translator) group() (piece, error) {
	for _, kind := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?>"} {
		if t.take(kind) {
			return t.groupBody("("+kind, 0)
		}
	}
	switch {
	case !t.take("?"):
		return t.capture("")
	case t.take("P<"):
		name, closed := t.until('>')
		if !closed || !isIdentifier(name) || slices.Contains(t.names, name) {
			return piece{}, fmt.Errorf("the group name %q is not a word, or is taken", name)
		}
		return t.capture(name)
	case t.take("P="):
		if name, closed := t.until(')'); closed && isIdentifier(name) {
			return t.backreference(name)
		}
		return piece{}, errors.New("write (?P=name) to match a group again")
	case t.take("#"):
		if _, closed := t.until(')'); !closed {
			return piece{}, errors.New("missing ), unterminated comment")
		}
		return piece{}, nil
	case t.take("("):
		condition, _ := t.until(')')
		number, err := groupIndex(t.names, condition)
		if err != nil {
			return piece{}, err
		}
		return t.groupBody("(?("+strconv.Itoa(number)+")", 0)
	}
	return t.flagGroup()
}

func isIdentifier(name string) bool {
	for i, c := range name {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return false
		}
	}
	return name != ""
}

func (t *translator) capture(name string) (piece, error) {
	t.names = append(t.names, name)
	return t.groupBody("(", len(t.names)-1)
}

func (t *translator) groupBody(opening string, number int) (piece, error) {
	if len(t.unclosed) == maxNesting {
		return piece{}, fmt.Errorf("groups are nested more than %d deep", maxNesting)
	}
	t.unclosed = append(t.unclosed, number)
	body, _, err := t.alternatives()
	t.unclosed = t.unclosed[:len(t.unclosed)-1]
	if err == nil && !t.take(")") {
		err = errors.New(`missing ), unterminated subpattern; write \( for the character`)
	}
	return piece{syntax: opening + body + ")", repeatable: true}, err
}

func (t *translator) flagLetters() (flags Flags) {
	for t.more() && flagOfLetter(t.chars[t.at]) != 0 {
		flags |= flagOfLetter(t.next())
	}
	return flags
}

// flagGroup translates (?i) and (?i-s:...). The first holds for the whole
// expression wherever it stands, as in the Python that Salt 3006 ships with.
func (t *translator) flagGroup() (piece, error) {
	on, off := t.flagLetters(), Flags(0)
	if on != 0 && t.take(")") {
		t.global |= on
		return piece{}, nil
	}
	if t.take("-") {
		off = t.flagLetters()
	}
	if on|off == 0 || !t.take(":") {
		return piece{}, errors.New("unknown extension after (?; a named group is (?P<name>...)")
	}
	if on&Unicode != 0 {
		off |= ASCII | Locale
	}
	defer func(outer Flags) { t.flags = outer }(t.flags)
	if t.flags = (t.flags | on) &^ off; t.flags&IgnoreCase != 0 {
		return t.groupBody("(?i:", 0)
	}
	return t.groupBody("(?-i:", 0)
}
