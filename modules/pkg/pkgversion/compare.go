// Package pkgversion orders package versions as dpkg and rpm do, and reads the
// conditions that states put on them. It may import pattern.
package pkgversion

import (
	"cmp"
	"strings"
)

// Order compares two versions, and gives -1, 0 or 1.
type Order func(a, b string) int

// Debian is dpkg's order.
func Debian(a, b string) int {
	x, y := split(a), split(b)
	return cmp.Or(compareNumbers(x.epoch, y.epoch), compareDebian(x.upstream, y.upstream), compareDebian(x.release, y.release))
}

// RPM is rpm's order. As in a dependency, a version without a release equals each of its releases.
func RPM(a, b string) int {
	x, y := split(a), split(b)
	if x.release == "" || y.release == "" {
		x.release, y.release = "", ""
	}
	return cmp.Or(compareNumbers(x.epoch, y.epoch), compareRPM(x.upstream, y.upstream), compareRPM(x.release, y.release))
}

// WithoutEpoch returns what follows a version's epoch.
func WithoutEpoch(version string) string {
	if _, rest, found := strings.Cut(version, ":"); found {
		return rest
	}
	return version
}

type parts struct{ epoch, upstream, release string }

func split(version string) parts {
	p := parts{upstream: version}
	if epoch, rest, found := strings.Cut(version, ":"); found {
		p.epoch, p.upstream = epoch, rest
	}
	if dash := strings.LastIndexByte(p.upstream, '-'); dash >= 0 {
		p.upstream, p.release = p.upstream[:dash], p.upstream[dash+1:]
	}
	return p
}

// compareDebian takes turns between a run of other characters and a run of digits.
func compareDebian(a, b string) int {
	for a != "" || b != "" {
		for debianWeight(a) != 0 || debianWeight(b) != 0 {
			if order := cmp.Compare(debianWeight(a), debianWeight(b)); order != 0 {
				return order
			}
			a, b = a[1:], b[1:]
		}
		if order := compareNumbers(take(&a, isDigit), take(&b, isDigit)); order != 0 {
			return order
		}
	}
	return 0
}

// debianWeight ranks the first character of s: a tilde, then a digit or the end, then letters, then the rest.
func debianWeight(s string) int {
	switch {
	case s == "" || isDigit(s[0]):
		return 0
	case s[0] == '~':
		return -1
	case isLetter(s[0]):
		return int(s[0])
	}
	return int(s[0]) + 256
}

// The kinds of segment in an rpm version, from the oldest to the newest.
const (
	tilde = iota
	end
	caret
	letters
	digits
)

func compareRPM(a, b string) int {
	for {
		kindA, x := takeSegment(&a)
		kindB, y := takeSegment(&b)
		if kindA != kindB || kindA == end {
			return cmp.Compare(kindA, kindB)
		}
		order := strings.Compare(x, y)
		if kindA == digits {
			order = compareNumbers(x, y)
		}
		if order != 0 {
			return order
		}
	}
}

func takeSegment(s *string) (kind int, text string) {
	take(s, func(c byte) bool { return !isDigit(c) && !isLetter(c) && c != '~' && c != '^' })
	if *s == "" {
		return end, ""
	}
	switch first := (*s)[0]; {
	case isDigit(first):
		return digits, take(s, isDigit)
	case isLetter(first):
		return letters, take(s, isLetter)
	case first == '~':
		kind = tilde
	default:
		kind = caret
	}
	*s = (*s)[1:]
	return kind, ""
}

// take cuts off and returns the characters at the start of *s that belong together.
func take(s *string, belongs func(byte) bool) string {
	n := 0
	for n < len(*s) && belongs((*s)[n]) {
		n++
	}
	run := (*s)[:n]
	*s = (*s)[n:]
	return run
}

// compareNumbers compares runs of digits of any length.
func compareNumbers(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
