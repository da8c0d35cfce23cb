package jmespath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

// The kinds of token that are not their own spelling, as "[?" or "&&" is.
const (
	end        = "the end"
	name       = "a name"
	quotedName = "a quoted name"
	number     = "a number"
	literal    = "a literal"
)

type token struct {
	kind   string
	value  value.Value
	offset int
}

var symbols = []string{"[?", "[]", "&&", "||", "==", "!=", "<=", ">=", ".", "*", "[", "]", "{", "}", "(", ")", ",", ":", "@", "&", "|", "!", "<", ">"}

const (
	digits    = "0123456789"
	nameStart = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
)

func tokenize(query string) (tokens []token, err error) {
	for rest := query; len(tokens) < maxTokens; {
		rest = strings.TrimLeft(rest, " \t\r\n")
		t := token{kind: end, offset: len(query) - len(rest)}
		if rest == "" {
			return append(tokens, t), nil
		}
		if rest, err = t.read(rest); err != nil {
			return nil, fmt.Errorf("the query has %w at character %d", err, t.offset+1)
		}
		tokens = append(tokens, t)
	}
	return nil, fmt.Errorf("the query has more than %d words and signs", maxTokens)
}

// read fills in t from the start of text, and returns what follows it.
func (t *token) read(text string) (rest string, err error) {
	switch first := text[:1]; {
	case strings.Contains(nameStart, first):
		rest = strings.TrimLeft(text, nameStart+digits)
		t.kind, t.value = name, value.String(text[:len(text)-len(rest)])
		return rest, nil
	case strings.Contains("-"+digits, first):
		rest = strings.TrimLeft(text[1:], digits)
		n, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 32)
		if err != nil {
			return "", errors.New("a bad number")
		}
		t.kind, t.value = number, value.Int(n)
		return rest, nil
	case strings.Contains("\"'`", first):
		return t.readQuoted(text)
	}
	for _, symbol := range symbols {
		if rest, found := strings.CutPrefix(text, symbol); found {
			t.kind = symbol
			return rest, nil
		}
	}
	return "", errors.New("an unknown sign")
}

func (t *token) readQuoted(text string) (rest string, err error) {
	quote, stop := text[:1], 1
	for ; stop < len(text) && text[stop] != quote[0]; stop++ {
		if text[stop] == '\\' {
			stop++
		}
	}
	if stop >= len(text) {
		return "", errors.New("a quote that is not closed")
	}
	inner := strings.ReplaceAll(text[1:stop], `\`+quote, quote)
	t.kind, t.value = literal, value.String(inner)
	switch quote {
	case `"`:
		t.kind = quotedName
		t.value, err = json.Load(source.Text{Content: text[:stop+1]})
	case "`":
		// An older form of the language leaves out the quotes of a text.
		if t.value, err = json.Load(source.Text{Content: inner}); err != nil {
			t.value, err = json.Load(source.Text{Content: `"` + strings.TrimLeft(inner, " ") + `"`})
		}
	}
	if err != nil {
		return "", errors.New("a literal that is not JSON")
	}
	return text[stop+1:], nil
}
