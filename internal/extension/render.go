package extension

import (
	"strings"

	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// renderScript returns what the function run() of a Python file returns.
func renderScript(h *modules.Host, t render.Template) (value.Value, error) {
	inEnv := *h
	inEnv.Saltenv = t.Env
	// A relative name tells the user's lines from those of libraries.
	file := strings.TrimLeft(strings.Trim(t.File, "<>"), "/")
	answer, err := conversation{Host: &inEnv, limit: callLimit(h)}.ask(value.MapOf(
		"do", "render", "file", file, "source", strings.TrimPrefix(t.Content, "\ufeff"), "vars", t.Vars))
	if raised, ok := err.(*exception); ok && raised.fault.Pos.File == "" { //nolint:errorlint // ask does not wrap it
		raised.fault.Pos.File = t.File
	}
	place(answer.At("result"), source.Pos{File: t.File})
	return answer.At("result"), err
}

// place notes the file in the keys of v, for later faults to name.
func place(v value.Value, pos source.Pos) {
	if m, isMap := v.(*value.Map); isMap {
		for key, item := range m.All() {
			m.SetAt(key, item, pos)
			place(item, pos)
		}
	}
	items, _ := value.Items(v)
	for _, item := range items {
		place(item, pos)
	}
}
