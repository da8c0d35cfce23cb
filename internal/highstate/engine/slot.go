package engine

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

const slotPrefix = "__slot__:"

// slot is a call that stands in for a value: __slot__:salt:FUNCTION(ARG, KEY=ARG).PATH ~ TEXT.
type slot struct {
	function     string
	args         function.Args
	path, suffix string
}

// fillSlots replaces the slots among arguments: an argument, a value of its
// map, an item of its list, or a value of a map in that list.
func (c *call) fillSlots(args *value.Map) error {
	for key, arg := range args.All() {
		filled, isSlot, err := c.fill(arg)
		if isSlot {
			args.SetAt(key, filled, args.Pos(key))
		} else {
			err = c.fillInside(arg)
		}
		if err != nil {
			return &source.Error{Pos: args.Pos(key), Err: err}
		}
	}
	return nil
}

func (c *call) fillInside(v value.Value) (err error) {
	switch v := v.(type) {
	case *value.Map:
		for key, item := range v.All() {
			if filled, isSlot, err := c.fill(item); err != nil {
				return err
			} else if isSlot {
				v.SetKey(key, filled)
			}
		}
	case *value.List:
		for i := 0; i < len(v.Items) && err == nil; i++ {
			if inner, isMap := v.Items[i].(*value.Map); isMap {
				err = c.fillInside(inner)
			} else {
				v.Items[i], _, err = c.fill(v.Items[i])
			}
		}
	}
	return err
}

// fill returns the value of a slot, and anything else as it is.
func (c *call) fill(v value.Value) (filled value.Value, isSlot bool, err error) {
	text, _ := v.(value.String)
	if !strings.HasPrefix(string(text), slotPrefix) {
		return v, false, nil
	}
	s, ok := parseSlot(string(text))
	if !ok {
		c.warn("a malformed slot was left as text; write __slot__:salt:module.function(arguments)")
		return v, false, nil
	}
	if filled, err = c.host.Evaluate(s.function, s.args); err != nil {
		return nil, true, c.mayPass(s.function, fmt.Errorf("slot %s: %w", s.function, err))
	}
	if s.path != "" {
		filled, _ = value.Traverse(filled, s.path, ".")
	}
	if start, isText := filled.(value.String); isText {
		filled = start + value.String(s.suffix)
	} else if s.suffix != "" {
		c.warn(fmt.Sprintf("slot %s gave no text, so nothing was appended", s.function))
	}
	return filled, true, nil
}

func parseSlot(text string) (s slot, ok bool) {
	text, isSalt := strings.CutPrefix(text, slotPrefix+"salt:")
	name, rest, _ := strings.Cut(text, "(")
	s.function = strings.TrimSpace(name)
	s.args, rest, ok = parseArguments(rest)
	path, suffix, _ := strings.Cut(rest, "~")
	s.path, s.suffix = strings.TrimPrefix(strings.TrimSpace(path), "."), strings.TrimSpace(suffix)
	return s, ok && isSalt && s.function != ""
}

// parseArguments reads up to a closing parenthesis. Every argument is text, without its quotes and unquoted spaces.
func parseArguments(text string) (args function.Args, rest string, closed bool) {
	args.Keywords = value.NewMap(0)
	var word []byte
	key, depth, begun := "", 0, false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case depth == 0 && (b == ',' || b == ')'):
			if key != "" {
				args.Keywords.Set(key, value.String(word))
			} else if begun {
				args.Positional = append(args.Positional, value.String(word))
			}
			if word, key, begun = nil, "", false; b == ')' {
				return args, text[i+1:], true
			}
		case depth == 0 && b == '=' && key == "":
			word, key = nil, string(word)
		case b == '"' || b == '\'':
			word, i = appendQuoted(word, text, i)
			begun = true
		case b == '\\' && i+1 < len(text):
			i++
			word, begun = append(word, text[i]), true
		case !strings.ContainsRune(" \t\r\n", rune(b)):
			depth += strings.Count("([{", text[i:i+1]) - strings.Count(")]}", text[i:i+1])
			word, begun = append(word, b), true
		}
	}
	return args, "", false
}

// appendQuoted reads the quotation that opens at text[start], and returns where it closes.
func appendQuoted(word []byte, text string, start int) ([]byte, int) {
	i := start + 1
	for ; i < len(text) && text[i] != text[start]; i++ {
		if text[i] == '\\' && i+1 < len(text) && (text[i+1] == text[start] || text[i+1] == '\\') {
			i++
		}
		word = append(word, text[i])
	}
	return word, i
}
