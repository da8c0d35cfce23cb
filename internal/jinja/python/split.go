package python

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"brine/internal/value"
)

// cutter takes one piece from an end of s, and says whether a separator followed it.
type cutter func(s string) (piece, rest string, found bool)

func cutAt(separator string, fromRight bool) cutter {
	if separator == "" {
		Fail("the separator is empty")
	}
	return func(s string) (string, string, bool) {
		if !fromRight {
			return strings.Cut(s, separator)
		}
		if i := strings.LastIndex(s, separator); i >= 0 {
			return s[i+len(separator):], s[:i], true
		}
		return s, "", false
	}
}

func cutFirstWord(s string) (word, rest string, found bool) {
	rest = strings.TrimLeftFunc(s, isNotSpace)
	word, rest = s[:len(s)-len(rest)], strings.TrimLeftFunc(rest, IsSpace)
	return word, rest, rest != ""
}

func cutLastWord(s string) (word, rest string, found bool) {
	rest = strings.TrimRightFunc(s, isNotSpace)
	word, rest = s[len(rest):], strings.TrimRightFunc(rest, IsSpace)
	return word, rest, rest != ""
}

func isNotSpace(r rune) bool { return !IsSpace(r) }

func splitting(fromRight bool) strFunc {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		s, limit := text(self), a.IntOr(1, -1)
		var cut cutter
		switch {
		case a.At(0) != nil:
			cut = cutAt(a.Text(0), fromRight)
		case fromRight:
			s, cut = strings.TrimRightFunc(s, IsSpace), cutLastWord
		default:
			s, cut = strings.TrimLeftFunc(s, IsSpace), cutFirstWord
		}
		more := s != "" || a.At(0) != nil
		pieces := rt.Drain(func() (value.Value, bool) {
			piece, had := s, more
			if more = false; limit != 0 {
				piece, s, more = cut(s)
			}
			limit--
			return value.String(piece), had
		})
		if fromRight {
			slices.Reverse(pieces)
		}
		return value.NewList(pieces...)
	}
}

func partitioning(fromRight bool) strFunc {
	return func(_ *Runtime, self value.Value, a Args) value.Value {
		piece, rest, found := cutAt(a.Text(0), fromRight)(text(self))
		parts := value.Tuple{value.String(piece), value.String(""), value.String(rest)}
		if found {
			parts[1] = Base(a.At(0))
		}
		if fromRight {
			slices.Reverse(parts)
		}
		return parts
	}
}

// Lines yields each line of s and its end, as str.splitlines finds them.
func Lines(s string) iter.Seq2[string, string] {
	isEnd := func(r rune) bool {
		return r >= '\n' && r <= '\r' || r >= 0x1c && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
	}
	return func(yield func(line, end string) bool) {
		for rest := s; rest != ""; {
			i := strings.IndexFunc(rest, isEnd)
			if i < 0 {
				i = len(rest)
			}
			_, size := utf8.DecodeRuneInString(rest[i:])
			if strings.HasPrefix(rest[i:], "\r\n") {
				size = 2
			}
			if !yield(rest[:i], rest[i:i+size]) {
				return
			}
			rest = rest[i+size:]
		}
	}
}

func strSplitLines(rt *Runtime, self value.Value, a Args) value.Value {
	lines, keepEnds := value.NewList(), rt.Truth(a.At(0))
	for line, end := range Lines(text(self)) {
		if keepEnds {
			line += end
		}
		lines.Append(value.String(line))
		rt.Spend(2)
		checkItems(len(lines.Items))
	}
	return lines
}
