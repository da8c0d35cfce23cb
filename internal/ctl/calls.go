package ctl

import (
	"slices"
	"strings"

	"brine/internal/cli"
	"brine/pubsub"
)

// Calls reads "FUNCTION [ARG]..." or "F1,F2 [ARG]... , [ARG]...". As in Salt,
// the separator may also stand inside a word, if there are too few on their own.
func Calls(words []string, separator string) ([]pubsub.Invocation, error) {
	functions, words := strings.Split(words[0], ","), words[1:]
	if len(functions) == 1 {
		return []pubsub.Invocation{{Function: functions[0], Words: words}}, nil
	}
	lists := splitAt(words, separator)
	if len(lists) != len(functions) {
		lists = splitAt(separate(words, separator), separator)
	}
	if len(words) == 0 {
		lists = make([][]string, len(functions))
	}
	if len(lists) != len(functions) {
		return nil, cli.Usage("%d functions have %d lists of arguments; put a %q between each two lists, even empty ones", len(functions), len(lists), separator)
	}
	calls := make([]pubsub.Invocation, len(functions))
	for i, function := range functions {
		calls[i] = pubsub.Invocation{Function: function, Words: lists[i]}
	}
	return calls, nil
}

func splitAt(words []string, separator string) (lists [][]string) {
	for end := slices.Index(words, separator); end >= 0; end = slices.Index(words, separator) {
		lists, words = append(lists, words[:end]), words[end+1:]
	}
	return append(lists, words)
}

func separate(words []string, separator string) (separated []string) {
	for _, word := range words {
		for i, part := range strings.Split(word, separator) {
			if i > 0 {
				separated = append(separated, separator)
			}
			if part != "" || word == "" {
				separated = append(separated, part)
			}
		}
	}
	return separated
}
