package python

import (
	"slices"
	"strings"
	"unicode"

	"brine/internal/value"
)

type strFunc = func(rt *Runtime, self value.Value, a Args) value.Value

var strMethods = []method{
	{"split", "sep? maxsplit?", splitting(false)},
	{"strip", "chars?", stripping(strings.TrimFunc)},
	{"lstrip", "chars?", stripping(strings.TrimLeftFunc)},
	{"rstrip", "chars?", stripping(strings.TrimRightFunc)},
	{"startswith", "prefix start? end?", matching(strings.HasPrefix)},
	{"endswith", "suffix start? end?", matching(strings.HasSuffix)},
	{"join", "iterable", strJoin},
	{"replace", "old new count?", strReplace},
	{"lower", "", textual(Lower)},
	{"upper", "", textual(Upper)},
	{"capitalize", "", textual(Capitalize)},
	{"title", "", textual(Title)},
	{"swapcase", "", textual(swapCase)},
	{"casefold", "", textual(func(s string) string { return mapChars(Upper(s), unicode.ToLower) })},
	{"rsplit", "sep? maxsplit?", splitting(true)},
	{"splitlines", "keepends?", strSplitLines},
	{"partition", "sep", partitioning(false)},
	{"rpartition", "sep", partitioning(true)},
	{"removeprefix", "prefix", removing(strings.TrimPrefix)},
	{"removesuffix", "suffix", removing(strings.TrimSuffix)},
	{"find", "sub start? end?", finding(strings.Index, false)},
	{"rfind", "sub start? end?", finding(strings.LastIndex, false)},
	{"index", "sub start? end?", finding(strings.Index, true)},
	{"rindex", "sub start? end?", finding(strings.LastIndex, true)},
	{"count", "sub start? end?", strCount},
	{"ljust", "width fillchar?", justifying(func(int, int) int { return 0 })},
	{"rjust", "width fillchar?", justifying(func(gap, _ int) int { return gap })},
	{"center", "width fillchar?", justifying(func(gap, width int) int { return gap/2 + gap&width&1 })},
	{"zfill", "width", strZfill},
	{"expandtabs", "tabsize?", strExpandTabs},
	{"translate", "table", strTranslate},
	{"maketrans", "x y? z?", strMakeTrans},
	{"encode", "encoding? errors?", strEncode},
	{"isdigit", "", testing(all(isDigitChar))},
	{"isdecimal", "", testing(all(unicode.IsDigit))},
	{"isnumeric", "", testing(all(unicode.IsNumber))},
	{"isalpha", "", testing(all(unicode.IsLetter))},
	{"isalnum", "", testing(all(func(r rune) bool { return r != '_' && IsWord(r) }))},
	{"isspace", "", testing(all(IsSpace))},
	{"islower", "", testing(IsLower)},
	{"isupper", "", testing(IsUpper)},
	{"istitle", "", testing(func(s string) bool { return strings.ContainsFunc(s, isCased) && Title(s) == s })},
	{"isascii", "", testing(func(s string) bool { return !strings.ContainsFunc(s, isWide) })},
	{"isprintable", "", testing(func(s string) bool { return s == "" || all(unicode.IsPrint)(s) })},
	{"isidentifier", "", testing(func(s string) bool { return all(IsWord)(s) && !isDigit(s[0]) })},
}

func text(self value.Value) string {
	s, _ := AsText(self)
	return s
}

func textual(convert func(string) string) strFunc {
	return func(_ *Runtime, self value.Value, _ Args) value.Value { return value.String(convert(text(self))) }
}

func testing(test func(string) bool) strFunc {
	return func(_ *Runtime, self value.Value, _ Args) value.Value { return value.Bool(test(text(self))) }
}

func removing(trim func(s, affix string) string) strFunc {
	return func(_ *Runtime, self value.Value, a Args) value.Value {
		return value.String(trim(text(self), a.Text(0)))
	}
}

func stripping(trim func(string, func(rune) bool) string) strFunc {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		if a.At(0) == nil {
			return value.String(trim(text(self), IsSpace))
		}
		chars := a.Text(0)
		return value.String(trim(text(self), func(r rune) bool {
			rt.Spend(len(chars) / 256)
			return strings.ContainsRune(chars, r)
		}))
	}
}

// window returns the part of self between the arguments start and end, and the characters before it.
func window(self value.Value, a *Args) (part string, skipped int, ok bool) {
	s := text(self)
	if a.At(1) == nil && a.At(2) == nil {
		return s, 0, true
	}
	width := Width(s)
	r := sliceRange(width, a.At(1), a.At(2), nil)
	return substring(s, width, r.start, r.start+r.length), r.start, r.start <= r.stop && a.IntOr(1, 0) <= width
}

func matching(has func(s, affix string) bool) strFunc {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		s, _, ok := window(self, &a)
		affixes, isTuple := a.At(0).(value.Tuple)
		if !isTuple {
			return value.Bool(has(s, a.Text(0)) && ok)
		}
		rt.Spend(len(affixes))
		return value.Bool(ok && slices.ContainsFunc(affixes, func(affix value.Value) bool {
			return has(s, Text(affix, "each prefix or suffix"))
		}))
	}
}

func finding(index func(s, sub string) int, required bool) strFunc {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		s, skipped, ok := window(self, &a)
		if i := index(s, a.Text(0)); ok && i >= 0 {
			return value.Int(skipped + Width(s[:i]))
		}
		if required {
			Fail("the text does not hold %s", rt.Repr(a.At(0)))
		}
		return value.Int(-1)
	}
}

func strCount(_ *Runtime, self value.Value, a Args) value.Value {
	if s, _, ok := window(self, &a); ok {
		return value.Int(strings.Count(s, a.Text(0)))
	}
	return value.Int(0)
}

func strJoin(rt *Runtime, self value.Value, a Args) value.Value {
	items := rt.Items(a.At(0))
	_, escape := self.(Markup)
	for i := 0; i < len(items) && !escape; i++ {
		Text(items[i], "each item of str.join (unlike those of the filter join)")
	}
	return rt.Join(items, self, escape)
}

func strReplace(rt *Runtime, self value.Value, a Args) value.Value {
	s, old, replacement := text(self), a.Text(0), a.Text(1)
	count := strings.Count(s, old)
	if limit := a.IntOr(2, -1); limit >= 0 {
		count = min(count, limit)
	}
	rt.SpendText(len(s) + count*(len(replacement)-len(old)))
	rt.Spend(count / 4)
	return value.String(strings.Replace(s, old, replacement, count))
}

// justifying pads a text, with as much of the gap on its left as left says.
func justifying(left func(gap, width int) int) strFunc {
	return func(rt *Runtime, self value.Value, a Args) value.Value {
		s, width, fill := text(self), max(a.Int(0), 0), a.TextOr(1, " ")
		if Width(fill) != 1 {
			Fail("the fill must be one character")
		}
		gap := max(width-Width(s), 0)
		return value.String(rt.Repeat(fill, left(gap, width)) + s + rt.Repeat(fill, gap-left(gap, width)))
	}
}

func strZfill(rt *Runtime, self value.Value, a Args) value.Value {
	s, sign := text(self), 0
	if strings.HasPrefix(s, "-") || strings.HasPrefix(s, "+") {
		sign = 1
	}
	return value.String(s[:sign] + rt.Repeat("0", max(a.Int(0), 0)-Width(s)) + s[sign:])
}

func strExpandTabs(rt *Runtime, self value.Value, a Args) value.Value {
	b, size, column := rt.NewBuilder(), a.IntOr(0, 8), 0
	for char := range strings.SplitSeq(text(self), "") {
		switch column++; {
		case char == "\t" && size > 0:
			char, column = rt.Repeat(" ", size-(column-1)%size), 0
		case char == "\t":
			char = ""
		case char == "\n" || char == "\r":
			column = 0
		}
		b.Add(char)
	}
	return value.String(b.String())
}

func strTranslate(rt *Runtime, self value.Value, a Args) value.Value {
	if _, isDict := Defined(a.At(0)).(*value.Map); !isDict && !IsSequence(a.At(0)) {
		Fail("translate takes a table from maketrans, not %s", value.TypeName(a.At(0)))
	}
	b := rt.NewBuilder()
	for char := range strings.SplitSeq(text(self), "") {
		replacement, ok := rt.ownItem(a.At(0), value.Int([]rune(char)[0]))
		switch code, isCode := AsInt(replacement); {
		case !ok:
			b.Add(char)
		case isCode:
			b.Add(character(code))
		case replacement != nil:
			b.Add(Text(replacement, "a replacement"))
		}
	}
	return value.String(b.String())
}

func character(code int) string {
	if code < 0 || code > unicode.MaxRune {
		Fail("%d is the code of no character", code)
	}
	return string(rune(code))
}

func strMakeTrans(rt *Runtime, _ value.Value, a Args) value.Value {
	table := value.NewMap(0)
	if given, ok := a.At(0).(*value.Map); ok && !a.Given(1) {
		rt.Spend(given.Len())
		for key, replacement := range given.All() {
			if char := []rune(text(key)); len(char) == 1 {
				key = value.Int(char[0])
			}
			table.SetKey(value.Int(Int(key, "a key that is not one character")), replacement)
		}
		return table
	}
	rt.Spend(len(a.Text(0)) + len(a.Text(1)) + len(a.TextOr(2, "")))
	from, to := []rune(a.Text(0)), []rune(a.Text(1))
	if len(from) != len(to) {
		Fail("the first two arguments of maketrans must be equally long")
	}
	for i, r := range from {
		table.SetKey(value.Int(r), value.Int(to[i]))
	}
	for _, r := range a.TextOr(2, "") {
		table.SetKey(value.Int(r), nil)
	}
	return table
}
