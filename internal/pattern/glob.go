// Package pattern matches text against users' patterns as Python does: globs
// as its fnmatch module, and regular expressions as its re module. A byte that
// is not UTF-8 counts as one character, and is kept. It may import value and spell.
package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const globMarks = "*?["

// IsGlob says whether text holds a wildcard.
func IsGlob(text string) bool { return strings.ContainsAny(text, globMarks) }

// Match says whether the whole of text matches glob. Case counts, * also
// matches slashes and leading dots, and a backslash is an ordinary character.
func Match(glob, text string) bool {
	if !IsGlob(glob) {
		return glob == text
	}
	return CompileGlob(glob).Match(text)
}

// Glob is a glob that is ready to match many texts.
type Glob struct{ steps []step }

// step is a star, a run of literal text, or else one character of a set.
type step struct {
	star    bool
	literal string
	ranges  []charRange
	negated bool
}

type charRange struct{ low, high rune }

// CompileGlob cannot fail: a [ that is never closed stands for itself.
func CompileGlob(glob string) Glob {
	var steps []step
	for glob != "" {
		next, size := firstStep(glob)
		steps, glob = append(steps, next), glob[size:]
	}
	return Glob{steps}
}

func firstStep(glob string) (s step, size int) {
	switch glob[0] {
	case '*':
		return step{star: true}, len(glob) - len(strings.TrimLeft(glob, "*"))
	case '?':
		return step{negated: true}, 1
	case '[':
		members, negated := strings.CutPrefix(glob[1:], "!")
		// A ] in the first place is a member.
		if end := strings.IndexByte(members[min(1, len(members)):], ']') + 1; end > 0 {
			return step{ranges: globRanges(members[:end]), negated: negated}, len(glob) - len(members) + end + 1
		}
	}
	if size = strings.IndexAny(glob[1:], globMarks) + 1; size == 0 {
		size = len(glob)
	}
	return step{literal: glob[:size]}, size
}

func globRanges(members string) []charRange {
	var ranges []charRange
	for chars := appendChars(nil, members); len(chars) > 0; chars = chars[1:] {
		low := chars[0]
		if len(chars) > 2 && chars[1] == '-' {
			chars = chars[2:]
		}
		ranges = append(ranges, charRange{low, chars[0]})
	}
	return ranges
}

// Match says whether the whole of text matches.
func (g Glob) Match(text string) bool {
	// Only the latest star ever needs to take more, so there is no deeper backtracking.
	afterStar, retry := -1, ""
	for i := 0; i < len(g.steps) || text != ""; i++ {
		if i < len(g.steps) {
			if g.steps[i].star {
				if afterStar, retry = i+1, text; afterStar == len(g.steps) {
					return true
				}
				continue
			}
			if size := g.steps[i].consume(text); size > 0 {
				text = text[size:]
				continue
			}
		}
		if afterStar < 0 || retry == "" {
			return false
		}
		_, size := firstChar(retry)
		retry = retry[size:]
		text, i = retry, afterStar-1
	}
	return true
}

// consume returns how many bytes at the start of text match; 0 if they do not.
func (s *step) consume(text string) int {
	if s.literal != "" {
		if strings.HasPrefix(text, s.literal) {
			return len(s.literal)
		}
		return 0
	}
	c, size := firstChar(text)
	if slices.ContainsFunc(s.ranges, func(r charRange) bool { return r.low <= c && c <= r.high }) == s.negated {
		return 0
	}
	return size
}

// strayByte plus a byte that is not UTF-8 is the surrogate that stands for that byte.
const strayByte = 0xDC00

func firstChar(text string) (c rune, size int) {
	if c, size = utf8.DecodeRuneInString(text); size == 1 && c == utf8.RuneError {
		c = strayByte + rune(text[0])
	}
	return c, size
}

func appendChars(chars []rune, text string) []rune {
	for i, c := range text {
		if c == utf8.RuneError {
			c, _ = firstChar(text[i:])
		}
		chars = append(chars, c)
	}
	return chars
}

func appendChar(text []byte, c rune) []byte {
	if c >= strayByte+0x80 && c <= strayByte+0xFF {
		return append(text, byte(c-strayByte))
	}
	return utf8.AppendRune(text, c)
}
