package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// translation is a Python expression in the engine's syntax, which is that of
// .NET and gives many of the same spellings other meanings.
type translation struct {
	syntax     string
	names      []string // of the groups, from group 0; "" for one without a name
	required   string   // text that every match holds
	spansLines bool     // some part can match a line feed
}

type translator struct {
	scanner
	translation
	flags    Flags // in force here
	global   Flags // set by (?i) and its like, for the whole expression
	unclosed []int // numbers of the groups that are open; 0 for one that does not capture
}

// piece is a translated part of an expression.
type piece struct {
	syntax     string
	literal    string // the one character that it matches, if that is all it does
	repeatable bool
}

func translate(expr string, flags Flags) (translation, error) {
	t := translator{scanner: scanner{chars: appendChars(nil, expr)}, flags: flags}
	t.names = []string{""}
	syntax, required, err := t.alternatives()
	if t.global&^flags != 0 {
		return translate(expr, flags|t.global)
	}
	if err == nil && t.more() {
		err = errors.New(`unbalanced parenthesis; write \) for the character`)
	}
	if err != nil {
		return translation{}, fmt.Errorf("at position %d: %w", t.at, err)
	}
	if flags&IgnoreCase != 0 {
		syntax = "(?i:" + syntax + ")"
	}
	t.syntax, t.required = syntax, required
	return t.translation, nil
}

// alternatives translates up to a closing parenthesis or the end.
func (t *translator) alternatives() (syntax, required string, err error) {
	var branches []string
	for len(branches) == 0 || t.take("|") {
		pieces, err := t.sequence()
		if err != nil {
			return "", "", err
		}
		var branch strings.Builder
		for _, p := range pieces {
			branch.WriteString(p.syntax)
		}
		if branches, required = append(branches, branch.String()), ""; len(branches) == 1 {
			required = longestLiteral(pieces)
		}
	}
	return strings.Join(branches, "|"), required, nil
}

func longestLiteral(pieces []piece) string {
	var longest, run []byte
	for _, p := range pieces {
		if p.literal == "" {
			run = nil
		} else if run = append(run, p.literal...); len(run) > len(longest) {
			longest = run
		}
	}
	return string(longest)
}

func (t *translator) sequence() ([]piece, error) {
	var pieces []piece
	for t.skipLayout(); t.more() && !t.sees("|") && !t.sees(")"); t.skipLayout() {
		if count := t.repetition(); count != "" {
			last := len(pieces) - 1
			if last < 0 || !pieces[last].repeatable {
				return nil, errors.New("nothing to repeat; write .* for any text, and a backslash before the character itself")
			}
			pieces[last] = t.repeat(pieces[last], count)
			continue
		}
		p, err := t.atom()
		if err != nil {
			return nil, err
		}
		if p.syntax != "" {
			pieces = append(pieces, p)
		}
	}
	return pieces, nil
}

func (t *translator) skipLayout() {
	for t.flags&Verbose != 0 {
		t.takeRun(" \t\n\r\v\f", len(t.chars))
		if !t.take("#") {
			return
		}
		t.until('\n')
	}
}

// repetition takes *, +, ? or {m,n}. Any other brace is an ordinary character.
func (t *translator) repetition() string {
	start := t.at
	if mark := t.takeRun("*+?", 1); mark != "" || !t.take("{") {
		return mark
	}
	least := t.takeRun(decimal, len(t.chars))
	if t.take(",") {
		if most := t.takeRun(decimal, len(t.chars)); t.take("}") {
			return "{0" + least + "," + most + "}"
		}
	} else if least != "" && t.take("}") {
		return "{" + least + "}"
	}
	t.at = start
	return ""
}

func (t *translator) repeat(p piece, count string) piece {
	switch {
	case t.take("?"):
		return piece{syntax: p.syntax + count + "?"}
	case t.take("+"):
		return piece{syntax: "(?>" + p.syntax + count + ")"}
	}
	return piece{syntax: p.syntax + count}
}

func (t *translator) atom() (piece, error) {
	switch c := t.next(); {
	case c == '(':
		return t.group()
	case c == '[':
		return t.class()
	case c == '\\':
		return t.escape()
	case c == '.' && t.flags&DotAll != 0:
		t.spansLines = true
		return piece{syntax: "(?s:.)", repeatable: true}, nil
	case c == '.':
		return piece{syntax: ".", repeatable: true}, nil
	case (c == '^' || c == '$') && t.flags&Multiline != 0:
		return piece{syntax: "(?m:" + string(c) + ")"}, nil
	case c == '^' || c == '$':
		return piece{syntax: string(c)}, nil
	default:
		return t.literal(c), nil
	}
}

func (t *translator) literal(c rune) piece {
	t.spansLines = t.spansLines || c == '\n'
	p := piece{syntax: spelled(c), repeatable: true}
	if t.flags&IgnoreCase == 0 {
		p.literal = string(appendChar(nil, c))
	} else if t.isASCII() && c > '~' {
		p.syntax = "(?-i:" + p.syntax + ")"
	}
	return p
}

func (t *translator) isASCII() bool { return t.flags&(ASCII|Locale) != 0 }

// spelled writes a character so that it means itself anywhere.
func spelled(c rune) string {
	if isLetter(c) || c > 0xFFFF {
		return string(c)
	}
	return fmt.Sprintf(`\u%04X`, c)
}

func (t *translator) escape() (piece, error) {
	if anchor := t.takeRun("AZbB", 1); anchor != "" {
		return piece{syntax: t.anchor(anchor)}, nil
	}
	if members := t.category(); members != "" {
		return piece{syntax: "(?-i:[" + members + "])", repeatable: true}, nil
	}
	if number := t.groupNumber(); number != "" {
		return t.backreference(number)
	}
	c, err := t.escapedChar()
	return t.literal(c), err
}

func (t *translator) anchor(letter string) string {
	const after, before = "(?<=[" + asciiWord + "])", "(?=[" + asciiWord + "])"
	const notAfter, notBefore = "(?<![" + asciiWord + "])", "(?![" + asciiWord + "])"
	switch {
	case letter == "Z":
		return `\z`
	case letter == "b" && t.isASCII():
		return "(?-i:" + after + notBefore + "|" + notAfter + before + ")"
	case letter == "B" && t.isASCII():
		return "(?-i:" + after + before + "|" + notAfter + notBefore + ")"
	}
	return `\` + letter
}

func (t *translator) backreference(group string) (piece, error) {
	number, err := groupIndex(t.names, group)
	if err == nil && slices.Contains(t.unclosed, number) {
		err = errors.New("cannot refer to an open group")
	}
	return piece{syntax: `\k<` + strconv.Itoa(number) + ">", repeatable: true}, err
}

// groupIndex finds a group by its name or number.
func groupIndex(names []string, group string) (int, error) {
	if number, err := strconv.ParseUint(group, 10, 16); err == nil && int(number) < len(names) {
		return int(number), nil
	}
	if number := slices.Index(names, group); number > 0 {
		return number, nil
	}
	return 0, fmt.Errorf("invalid group reference %q: the expression has no such group", group)
}
