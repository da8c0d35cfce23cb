package builtin

import (
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

// read returns v as text, and pays for going through it.
func read(e Env, v value.Value) string {
	s := e.Str(v)
	e.Spend(len(s) / 8)
	return s
}

// softStr makes v text, and leaves Markup as it is.
func softStr(e Env, v value.Value) value.Value {
	if _, isText := python.AsText(v); isText {
		return v
	}
	return value.String(e.Str(v))
}

func toString(e Env, v value.Value, _ python.Args) value.Value { return softStr(e, v) }

func strMethod(name string) filterFunc {
	return func(e Env, v value.Value, _ python.Args) value.Value { return e.CallMethod(softStr(e, v), name) }
}

func trim(e Env, v value.Value, a python.Args) value.Value {
	return e.CallMethod(softStr(e, v), "strip", a.At(0))
}

func center(e Env, v value.Value, a python.Args) value.Value {
	return e.CallMethod(softStr(e, v), "center", a.Or(0, value.Int(80)))
}

func replace(e Env, v value.Value, a python.Args) value.Value {
	old, replacement := a.At(0), a.At(1)
	if e.Autoescape() && (isSafe(v) || isSafe(old) || isSafe(replacement)) {
		v = e.Escape(v)
	} else {
		v = value.String(e.Str(v))
	}
	return e.CallMethod(v, "replace", softStr(e, old), softStr(e, replacement), a.At(2))
}

func format(e Env, v value.Value, a python.Args) value.Value {
	if a.Keywords.Len() == 0 {
		return e.Binary("%", softStr(e, v), value.Tuple(a.Positional))
	}
	if len(a.Positional) > 0 {
		python.Fail("format takes arguments with names or without, not both")
	}
	return e.Binary("%", softStr(e, v), a.Keywords)
}

func title(e Env, v value.Value, _ python.Args) value.Value {
	isGap := func(r rune) bool { return python.IsSpace(r) || strings.ContainsRune("-({[<", r) }
	b := e.NewBuilder()
	for s := read(e, v); s != ""; {
		word := strings.TrimLeftFunc(s, isGap)
		rest := strings.TrimLeftFunc(word, func(r rune) bool { return !isGap(r) })
		initial := python.Head(word, 1)
		b.Add(s[:len(s)-len(word)], python.Upper(initial), python.Lower(word[len(initial):len(word)-len(rest)]))
		s = rest
	}
	return value.String(b.String())
}

func indent(e Env, v value.Value, a python.Args) value.Value {
	s := python.Text(v, "what indent is applied to")
	margin, ok := python.AsText(a.At(0))
	if !ok {
		margin = e.Repeat(" ", a.IntOr(0, 4))
	}
	b, separator, indentFirst, blank := e.NewBuilder(), "", e.Truth(a.At(1)), e.Truth(a.At(2))
	for line := range python.Lines(s + "\n") {
		b.Add(separator)
		if separator == "" && indentFirst || separator != "" && (blank || line != "") {
			b.Add(margin)
		}
		b.Add(line)
		separator = "\n"
	}
	return python.Like(v, b.String())
}

func truncate(e Env, v value.Value, a python.Args) value.Value {
	limit, end, leeway := a.IntOr(0, 255), a.TextOr(2, "..."), a.IntOr(3, 5)
	if limit < python.Width(end) || leeway < 0 {
		python.Fail("truncate needs a length that its end fits in, and a leeway that is not negative")
	}
	if e.Len(v)-leeway <= limit {
		return v
	}
	s := python.Head(python.Text(v, "what truncate is applied to"), limit-python.Width(end))
	if space := strings.LastIndexByte(s, ' '); space >= 0 && !e.Truth(a.At(1)) {
		s = s[:space]
	}
	return e.Binary("+", python.Like(v, s), a.Or(2, value.String(end)))
}

func wordCount(e Env, v value.Value, _ python.Args) value.Value {
	count := value.Int(0)
	for range strings.FieldsFuncSeq(read(e, v), func(r rune) bool { return !python.IsWord(r) }) {
		count++
	}
	return count
}
