package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	octal       = "01234567"
	decimal     = octal + "89"
	hexadecimal = decimal + "abcdefABCDEF"
)

// scanner reads an expression or a replacement, which spell escapes alike.
type scanner struct {
	chars []rune
	at    int
}

func isLetter(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func (s *scanner) more() bool { return s.at < len(s.chars) }

func (s *scanner) next() rune {
	s.at++
	return s.chars[s.at-1]
}

// sees says whether an ASCII token comes next.
func (s *scanner) sees(token string) bool {
	for i, c := range token {
		if s.at+i >= len(s.chars) || s.chars[s.at+i] != c {
			return false
		}
	}
	return true
}

func (s *scanner) take(token string) bool {
	found := s.sees(token)
	if found {
		s.at += len(token)
	}
	return found
}

// takeRun takes up to most characters of a set.
func (s *scanner) takeRun(set string, most int) string {
	start := s.at
	for s.more() && s.at-start < most && strings.ContainsRune(set, s.chars[s.at]) {
		s.at++
	}
	return string(s.chars[start:s.at])
}

// until takes what stands before end, and end itself.
func (s *scanner) until(end rune) (text string, found bool) {
	rest := s.chars[s.at:]
	size := slices.Index(rest, end)
	if size < 0 {
		s.at = len(s.chars)
		return string(rest), false
	}
	s.at += size + 1
	return string(rest[:size]), true
}

// groupNumber takes the digits of \1 to \99, but not those of an octal escape.
func (s *scanner) groupNumber() string {
	start := s.at
	isOctal := s.sees("0") || len(s.takeRun(octal, 3)) == 3
	if s.at = start; isOctal {
		return ""
	}
	return s.takeRun(decimal, 2)
}

// escapedChar takes what follows a backslash, when that stands for one character.
func (s *scanner) escapedChar() (rune, error) {
	if digits := s.takeRun(octal, 3); digits != "" {
		code, err := strconv.ParseUint(digits, 8, 8)
		if err != nil {
			return 0, fmt.Errorf(`the octal escape \%s is past \377`, digits)
		}
		return rune(code), nil
	}
	if !s.more() {
		return 0, errors.New(`bad escape at the end; write \\ for a backslash`)
	}
	c := s.next()
	if i := strings.IndexRune("abfnrtv", c); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i]), nil
	}
	if i := strings.IndexRune("xuU", c); i >= 0 {
		digits := s.takeRun(hexadecimal, 2<<i)
		if code, _ := strconv.ParseUint(digits, 16, 32); len(digits) == 2<<i && code <= unicode.MaxRune {
			return rune(code), nil
		}
	}
	if isLetter(c) || c == '8' || c == '9' {
		return 0, badEscape(c)
	}
	return c, nil
}

func badEscape(c rune) error { return fmt.Errorf(`bad escape \%c; write \\ for a backslash`, c) }
