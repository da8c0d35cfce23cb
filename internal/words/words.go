// Package words turns the words of a command line into a function's arguments.
// A text parameter gets what was typed; others follow Salt's rules. It may
// import pubsub, function, yaml and the packages below them.
package words

import (
	"slices"
	"strings"
	"unicode"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// Parse reads the words that follow a function's name. The keywords in verbatim stay text.
func Parse(signature *function.Signature, words, verbatim []string) function.Args {
	args := function.Args{Keywords: value.NewMap(0)}
	for i, word := range words {
		name, text, isKeyword := cutKeyword(word)
		next := signature.ParamAt(len(args.Positional))
		switch {
		case !isKeyword || isText(signature, name, text, next, words[i+1:], args):
			args.Positional = append(args.Positional, argument(next, word))
		case slices.Contains(verbatim, name):
			args.Keywords.Set(name, value.String(text))
		case signature.Param(name) != nil && signature.Param(name).Variadic && strings.HasPrefix(text, "["):
			args.Keywords.Set(name, typed(text))
		default:
			args.Keywords.Set(name, argument(signature.Param(name), text))
		}
	}
	return args
}

// cutKeyword splits "name=value". A word with "==" or a line break is not one.
func cutKeyword(word string) (name, text string, ok bool) {
	name, text, ok = strings.Cut(word, "=")
	if !ok || name == "" || strings.HasPrefix(text, "=") || strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		return "", "", false
	}
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '.' && r != '-') {
			return "", "", false
		}
	}
	return name, text, true
}

// isText says whether a word that looks like a keyword is the text that the
// function still needs, as in "cmd.run 'A=1 env'" or with base64's padding.
// It never is when the function could run without it: tset=True stays an error.
func isText(signature *function.Signature, name, text string, next *function.Param, later []string, args function.Args) bool {
	if next == nil || !next.TakesText() || signature.Param(name) != nil || slices.Contains(signature.Lacks, name) {
		return false
	}
	if text == "" {
		return next.Required || next.Variadic
	}
	if next.Variadic {
		return !signature.TakesAnyKeyword() && len(args.Positional) > 0
	}
	// Later words may supply what the function needs.
	needed := 0
	for at := len(args.Positional); signature.ParamAt(at) != nil; at++ {
		p := signature.ParamAt(at)
		if p.Required && !args.Keywords.Has(p.Name) {
			needed++
		}
		if p.Variadic {
			break
		}
	}
	for _, word := range later {
		if name, _, isKeyword := cutKeyword(word); !isKeyword || signature.Param(name) != nil && signature.Param(name).Required {
			needed--
		}
	}
	return next.Required && needed > 0
}

func argument(p *function.Param, word string) value.Value {
	if p == nil || !p.TakesText() {
		return typed(word)
	}
	if word == "None" && !p.Required && !p.Variadic {
		return nil
	}
	if p.TakesList() && !p.Variadic && strings.HasPrefix(word, "[") {
		return typed(word)
	}
	if isQuoted(word) {
		// Scripts for Salt quote twice to keep text from being read as a number.
		if text, ok := typed(word).(value.String); ok {
			return text
		}
	}
	return value.String(word)
}

func isQuoted(word string) bool {
	return len(word) >= 2 && (word[0] == '"' || word[0] == '\'') && word[len(word)-1] == word[0]
}

// typed reads a word as YAML, unless that would likely lose what the user meant.
func typed(word string) value.Value {
	trimmed := strings.TrimSpace(word)
	switch {
	case word == "None":
		return nil
	case trimmed == "", trimmed == "---", trimmed == "...", word == "|", word == "!", strings.ContainsAny(word, "\t\r\n"),
		strings.Contains(word, "_") && strings.Trim(trimmed, "0123456789_") == "":
		return value.String(word)
	}
	parsed, err := yaml.Load(source.Text{Content: word})
	keep := err != nil
	switch parsed.(type) {
	case nil, value.String:
		keep = keep || strings.Contains(word, "#")
	case *value.Map:
		keep = word[0] != '{'
	case *value.List:
		keep = word[0] != '['
	}
	if keep {
		return value.String(word)
	}
	return parsed
}
