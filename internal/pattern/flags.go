package pattern

import (
	"fmt"
	"strings"

	"brine/internal/spell"
	"brine/internal/value"
)

// Flags are those of Python's re module, with its numbers.
type Flags int

const (
	IgnoreCase Flags = 2 << iota
	Locale           // as ASCII
	Multiline
	DotAll
	Unicode // the default
	Verbose
	_
	ASCII

	allFlags = IgnoreCase | Locale | Multiline | DotAll | Unicode | Verbose | ASCII
)

var flagNames = [...]struct {
	flag   Flags
	letter rune // in (?i)
	short  string
	name   string
}{
	{IgnoreCase, 'i', "I", "IGNORECASE"},
	{Locale, 'L', "L", "LOCALE"},
	{Multiline, 'm', "M", "MULTILINE"},
	{DotAll, 's', "S", "DOTALL"},
	{Unicode, 'u', "U", "UNICODE"},
	{Verbose, 'x', "X", "VERBOSE"},
	{ASCII, 'a', "A", "ASCII"},
}

// FlagsOf reads None, a number, a name such as MULTILINE or m, or a list of those.
func FlagsOf(v value.Value) (Flags, error) {
	var flags Flags
	for _, item := range value.Listed(v) {
		flag, err := flagOf(item)
		if err != nil {
			return 0, err
		}
		flags |= flag
	}
	return flags, nil
}

func flagOf(v value.Value) (Flags, error) {
	if n, ok := v.(value.Int); ok && Flags(n)&^allFlags == 0 {
		return Flags(n), nil
	}
	typed := strings.ToUpper(value.Str(v))
	var names []string
	for _, known := range flagNames {
		if typed == known.name || typed == known.short {
			return known.flag, nil
		}
		names = append(names, known.name)
	}
	return 0, fmt.Errorf("%s is not a flag of regular expressions%s", value.Repr(v), spell.Hint(typed, names))
}

func flagOfLetter(letter rune) Flags {
	for _, known := range flagNames {
		if letter == known.letter {
			return known.flag
		}
	}
	return 0
}
