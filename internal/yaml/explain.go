package yaml

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	syntax "go.yaml.in/yaml/v4"

	"brine/internal/source"
)

// explain places a parser's error in the author's file, and adds the likely fix.
func explain(text source.Text, err error) error {
	var failure *syntax.LoadError
	if !errors.As(err, &failure) {
		return source.Errorf(source.Pos{File: text.File}, "%w", err)
	}
	if failure.Stage == syntax.ReaderStage {
		return unreadable(text, failure)
	}
	mark := failure.Mark
	if failure.ContextMark.Line > 0 && isUnfinished(failure.Message) {
		mark = failure.ContextMark
	}
	fault := text.ErrorAt(mark.Line, mark.Column, nil)
	fault.Err = errors.New(advise(failure.Message, fault))
	return fault
}

// isUnfinished says whether the parser noticed the fault only later, so that it is better shown where it starts.
func isUnfinished(message string) bool {
	return message == "found unexpected end of stream" || message == "could not find expected ':'" ||
		strings.HasPrefix(message, "did not find expected ','")
}

func advise(message string, at *source.Error) string {
	indentation := at.Snippet[:len(at.Snippet)-len(strings.TrimLeft(at.Snippet, " \t"))]
	switch {
	case strings.Contains(message, "tab character"),
		strings.Contains(message, "cannot start any token") && strings.Contains(indentation, "\t"):
		return "Illegal tab character; YAML is indented with spaces"
	case strings.Contains(message, "cannot start any token"):
		return message + "; quote a value that starts with @, % or `, and put no tab after - or ?"
	case strings.HasPrefix(message, "mapping values are not allowed"):
		return message + `; quote a value that holds ": ", or check the indentation and the colon of the line above`
	case strings.HasPrefix(message, "block sequence entries are not allowed"):
		return message + "; start a list on a line of its own, or quote a value that starts with -"
	case message == "could not find expected ':'":
		return message + "; add the colon after this key, or indent the line if it goes on from the one above"
	case message == "did not find expected '-' indicator":
		return message + `; begin this line with "- " and indent it like its neighbours, and check that nothing follows a closing quote`
	case message == "did not find expected key":
		return message + "; check that this line is indented like its neighbours, and that nothing follows a closing quote"
	case message == "found unexpected end of stream":
		return message + "; this quote is never closed"
	case strings.HasPrefix(message, "did not find expected ','"):
		return message + "; close this bracket, or quote the value if it is text"
	case message == "found unknown escape character":
		return message + `; write \\ for a backslash, or use single quotes`
	case strings.HasPrefix(message, "unknown anchor"), message == "did not find expected alphabetic or numeric character":
		return message + "; quote a value that starts with * or &"
	}
	return message
}

// unreadable finds the character that the parser refused, for which it gives no line.
func unreadable(text source.Text, failure *syntax.LoadError) error {
	line, column := 1, 1
	for i, r := range text.Content {
		switch {
		case r == '\n':
			line, column = line+1, 0
		case r == utf8.RuneError && !strings.HasPrefix(text.Content[i:], "\uFFFD"):
			return text.ErrorAt(line, column, fmt.Errorf("the byte 0x%02X is not UTF-8; save the file as UTF-8", text.Content[i]))
		case !isPrintable(r) && !isBreak(r) && r != '\t' && r != byteOrderMark && r <= 0xFFFF:
			return source.Errorf(text.Pos(line), `control characters are not allowed; remove %U at column %d, or write "\u%04X"`, r, column, r)
		}
		column++
	}
	return source.Errorf(source.Pos{File: text.File}, "%s", failure.Message)
}
