package builtin

import (
	"brine/internal/jinja/python"
	"brine/internal/layout"
	"brine/internal/value"
)

func prettyPrint(e Env, v value.Value, _ python.Args) value.Value {
	e.Repr(v) // refuses a value that holds itself or is too large
	text := layout.PrettyText(v)
	e.SpendText(len(text))
	return value.String(text)
}

func wordWrap(e Env, v value.Value, a python.Args) value.Value {
	yes := value.Bool(true)
	w := layout.Wrapper{Width: a.IntOr(0, 79), BreakLong: e.Truth(a.Or(1, yes)), BreakHyphen: e.Truth(a.Or(3, yes))}
	if w.Width < 1 {
		python.Fail("the width of wordwrap must be at least 1")
	}
	b, newline, separator := e.NewBuilder(), a.TextOr(2, e.Newline()), ""
	for paragraph := range python.Lines(python.Text(v, "what wordwrap is applied to")) {
		e.SpendItems(len(paragraph))
		b.Add(separator)
		for i, line := range w.Wrap(paragraph) {
			if i > 0 {
				b.Add(newline)
			}
			b.Add(line)
		}
		separator = newline
	}
	return value.String(b.String())
}
