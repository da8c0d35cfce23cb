// Package aptsource reads and edits apt's lists of sources, in the one-line and
// the deb822 form. An edit keeps comments and all other entries. It may import deb822.
package aptsource

import (
	"errors"
	"slices"
	"strings"
)

// Entry is one type of one suite of one archive.
type Entry struct {
	Type       string // deb or deb-src
	Options    []Option
	URI, Suite string
	Components []string // none in a flat repository
	Disabled   bool
	Comment    string // at the end of a line
}

// Option is a setting in the brackets of a line, such as arch=amd64,arm64.
type Option struct{ Name, Value string }

// ParseLine reads the one-line form. A line that is commented out is a disabled entry.
func ParseLine(line string) (Entry, error) {
	var e Entry
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if strings.ContainsAny(line, "\r\n") {
		return e, errors.New("it has more than one line")
	}
	line, e.Disabled = strings.CutPrefix(line, "#")
	line, comment, _ := strings.Cut(line, "#")
	e.Comment = strings.TrimSpace(comment)
	words := splitWords(line)
	if len(words) == 0 || words[0] != "deb" && words[0] != "deb-src" {
		return e, errors.New("it does not start with deb or deb-src")
	}
	e.Type, words = words[0], words[1:]
	if len(words) > 0 && words[0][0] == '[' {
		for option := range strings.FieldsSeq(strings.Trim(words[0], "[]")) {
			name, value, found := strings.Cut(option, "=")
			if !found {
				return e, errors.New("an option in its brackets is not NAME=VALUE")
			}
			e.Options = append(e.Options, Option{name, value})
		}
		words = words[1:]
	}
	if len(words) < 2 || !strings.Contains(words[0], ":") {
		return e, errors.New("it lacks a URI or a suite")
	}
	e.URI, e.Suite, e.Components = words[0], words[1], words[2:]
	return e, nil
}

// splitWords splits at the spaces outside brackets, which hold options and the names of discs.
func splitWords(line string) []string {
	var words []string
	start, bracketed := 0, false
	for i, r := range line + " " {
		bracketed = r == '[' || bracketed && r != ']'
		if (r == ' ' || r == '\t') && (!bracketed || i == len(line)) {
			if i > start {
				words = append(words, line[start:i])
			}
			start = i + 1
		}
	}
	return words
}

// String gives the one-line form.
func (e Entry) String() string {
	words := []string{e.Type}
	if e.Disabled {
		words = []string{"#", e.Type}
	}
	if len(e.Options) > 0 {
		words = append(words, "["+strings.Join(e.optionWords(), " ")+"]")
	}
	words = slices.Concat(words, []string{e.URI, e.Suite}, e.Components)
	if e.Comment != "" {
		words = append(words, "#"+e.Comment)
	}
	return strings.Join(words, " ")
}

func (e Entry) optionWords() []string {
	words := make([]string, len(e.Options))
	for i, option := range e.Options {
		words[i] = option.Name + "=" + option.Value
	}
	return words
}

// Check says why apt would refuse e, and with it every other source.
func (e Entry) Check() error {
	switch flat := strings.HasSuffix(e.Suite, "/"); {
	case flat && len(e.Components) > 0:
		return errors.New("a suite that ends in / takes no components")
	case !flat && len(e.Components) == 0:
		return errors.New("it needs a component, such as main, or a suite that ends in /")
	}
	_, err := ParseLine(e.String())
	return err
}

// Option returns the value of an option, or "".
func (e Entry) Option(name string) string {
	if i := e.optionIndex(name); i >= 0 {
		return e.Options[i].Value
	}
	return ""
}

func (e Entry) optionIndex(name string) int {
	return slices.IndexFunc(e.Options, func(o Option) bool { return o.Name == name })
}

// WithOption returns e with an option set.
func (e Entry) WithOption(name, value string) Entry {
	e.Options = slices.Clone(e.Options)
	if i := e.optionIndex(name); i >= 0 {
		e.Options[i].Value = value
	} else {
		e.Options = append(e.Options, Option{name, value})
	}
	return e
}

// Overlaps says whether two entries name some of the same packages.
func (e Entry) Overlaps(other Entry) bool {
	return e.Type == other.Type && e.Suite == other.Suite &&
		strings.TrimRight(e.URI, "/") == strings.TrimRight(other.URI, "/") &&
		(len(e.Components) == 0 || len(other.Components) == 0 || len(e.Without(other).Components) < len(e.Components))
}

// Without returns e without the components of other.
func (e Entry) Without(other Entry) Entry {
	e.Components = slices.DeleteFunc(slices.Clone(e.Components), func(c string) bool { return slices.Contains(other.Components, c) })
	return e
}

// Equal says whether two entries differ in no more than order and spelling.
func (e Entry) Equal(other Entry) bool {
	return e.Overlaps(other) && e.Disabled == other.Disabled && e.Comment == other.Comment &&
		sameSet(e.Components, other.Components) && sameSet(e.optionItems(), other.optionItems())
}

func (e Entry) optionItems() []string {
	var items []string
	for _, option := range e.Options {
		for item := range strings.SplitSeq(option.Value, ",") {
			items = append(items, option.Name+"="+item)
		}
	}
	return items
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}
