package python

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Builder makes a text piece by piece, within the budget.
type Builder struct {
	rt   *Runtime
	text strings.Builder
}

// NewBuilder returns an empty text.
func (rt *Runtime) NewBuilder() *Builder { return &Builder{rt: rt} }

// Add appends pieces.
func (b *Builder) Add(pieces ...string) {
	for _, s := range pieces {
		checkText(b.text.Len() + len(s))
		b.rt.Spend(1 + len(s)/64)
		b.text.WriteString(s)
	}
}

func (b *Builder) String() string { return b.text.String() }

// IsSpace says whether Python takes r for white space.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// IsWord says whether r is a letter, a number or an underscore.
func IsWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func isWide(r rune) bool  { return r >= utf8.RuneSelf }
func isCased(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) || unicode.IsTitle(r) }

func isDigitChar(r rune) bool {
	return unicode.IsDigit(r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨", r)
}

// all makes a test that a text is not empty and each character passes.
func all(test func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && strings.TrimLeftFunc(s, test) == "" }
}

// IsLower is str.islower.
func IsLower(s string) bool { return onlyCase(s, unicode.IsLower) }

// IsUpper is str.isupper.
func IsUpper(s string) bool { return onlyCase(s, unicode.IsUpper) }

func onlyCase(s string, is func(rune) bool) bool {
	return strings.ContainsFunc(s, is) && !strings.ContainsFunc(s, func(r rune) bool { return isCased(r) && !is(r) })
}

// mapChars is strings.Map that keeps bytes that are not UTF-8.
func mapChars(s string, convert func(rune) rune) string {
	out := make([]byte, 0, len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if converted := convert(r); converted == r {
			out = append(out, s[:size]...)
		} else {
			out = utf8.AppendRune(out, converted)
		}
		s = s[size:]
	}
	return string(out)
}

// Upper is str.upper.
func Upper(s string) string {
	if !strings.ContainsFunc(s, isWide) {
		return strings.ToUpper(s)
	}
	if s = mapChars(s, unicode.ToUpper); !strings.ContainsFunc(s, unicode.IsLower) {
		return s
	}
	longer := strings.NewReplacer("ß", "SS", "ﬀ", "FF", "ﬁ", "FI", "ﬂ", "FL", "ﬃ", "FFI", "ﬄ", "FFL")
	return longer.Replace(s)
}

// Lower is str.lower.
func Lower(s string) string {
	if !strings.ContainsFunc(s, isWide) {
		return strings.ToLower(s)
	}
	s = strings.ReplaceAll(s, "İ", "i\u0307")
	rest, afterLetter := s, false
	return mapChars(s, func(r rune) rune {
		rest = rest[len(Head(rest, 1)):]
		next, _ := utf8.DecodeRuneInString(rest)
		endsWord := afterLetter && !isCased(next)
		if afterLetter = isCased(r); r == 'Σ' && endsWord {
			return 'ς'
		}
		return unicode.ToLower(r)
	})
}

// Capitalize is str.capitalize.
func Capitalize(s string) string {
	first := Head(s, 1)
	return mapChars(first, unicode.ToTitle) + Lower(s[len(first):])
}

// Title is str.title.
func Title(s string) string {
	inWord := false
	return mapChars(s, func(r rune) rune {
		continues := inWord
		if inWord = isCased(r); continues {
			return unicode.ToLower(r)
		}
		return unicode.ToTitle(r)
	})
}

func swapCase(s string) string {
	return mapChars(s, func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	})
}
