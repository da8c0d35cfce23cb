package plan

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"brine/internal/output"
	"brine/internal/value"
)

const (
	plain  = ""
	bold   = "\x1b[1m"
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	reset  = "\x1b[0m"
)

type look struct {
	action            Action
	mark, color, verb string
}

var looks = []look{
	{Create, "+", green, "to create"}, {Update, "~", yellow, "to change"}, {Remove, "-", red, "to remove"},
	{Run, ">", yellow, "to run"}, {Unknown, "?", yellow, "known after apply"}, {Fail, "!", red, "would fail"},
}

func lookOf(action Action) look {
	if at := slices.IndexFunc(looks, func(l look) bool { return l.action == action }); at >= 0 {
		return looks[at]
	}
	return lookOf(Update)
}

// Printer writes for people. All that a minion has said is escaped, and indented below its name.
type Printer struct {
	To    io.Writer
	Color bool
}

// Plan prints what an apply would do.
func (p Printer) Plan(f Fleet) {
	p.steps(f)
	var counts []string
	for _, look := range looks {
		if count := f.Count(look.action); count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", look.verb))
		}
	}
	if counts != nil {
		p.line(0, bold, fmt.Sprintf("Plan: %s, on %d of %s.", strings.Join(counts, ", "), len(f.Differing()), minions(len(f.Reports))))
	} else if len(f.Reports) > 0 {
		p.line(0, bold, fmt.Sprintf("No changes on %s.", minions(len(f.Reports))))
	}
	p.countErrors(f)
}

// Drift prints what has changed since the last applies.
func (p Printer) Drift(f Fleet) {
	p.steps(f)
	if drifted := len(f.Differing()); drifted > 0 {
		p.line(0, bold, fmt.Sprintf("Drift on %d of %s. The steps above would undo it.", drifted, minions(len(f.Reports))))
	} else if len(f.Reports) > 0 {
		p.line(0, bold, fmt.Sprintf("No drift on %s.", minions(len(f.Reports))))
	}
	p.countErrors(f)
}

// Notes prints lines about minions, each distinct one once.
func (p Printer) Notes(notes map[string][]string) {
	p.notes(slices.Sorted(maps.Keys(notes)), red, func(id string) []string { return notes[id] })
}

func (p Printer) notes(ids []string, color string, notesOf func(id string) []string) {
	for _, g := range groupItems(ids, notesOf) {
		p.heading(g.minions)
		for _, note := range g.items {
			p.text(2, color, note)
		}
		fmt.Fprintln(p.To)
	}
}

func (p Printer) countErrors(f Fleet) {
	if len(f.Errors) > 0 {
		p.line(0, red, fmt.Sprintf("Errors on %s.", minions(len(f.Errors))))
	}
}

func minions(count int) string {
	if count == 1 {
		return "1 minion"
	}
	return fmt.Sprint(count, " minions")
}

func (p Printer) steps(f Fleet) {
	for _, g := range groupItems(f.Minions(), func(id string) []Step { return f.Reports[id].Steps }) {
		p.heading(g.minions)
		for _, step := range g.items {
			p.step(step)
		}
		fmt.Fprintln(p.To)
	}
	p.notes(f.Minions(), yellow, func(id string) []string { return f.Reports[id].Warnings })
	p.notes(slices.Sorted(maps.Keys(f.Errors)), red, func(id string) []string { return []string{f.Errors[id]} })
}

func (p Printer) heading(ids []string) {
	const named = 8
	text := strings.Join(ids[:min(len(ids), named)], ", ")
	if len(ids) > named {
		text += fmt.Sprintf(" and %d more", len(ids)-named)
	}
	p.line(0, bold, text+":")
}

func (p Printer) step(s Step) {
	look, origin := lookOf(s.Action), s.SLS
	if s.ID != s.Name {
		origin += ": " + s.ID
	}
	if origin != "" {
		origin = "  (" + strings.TrimPrefix(origin, ": ") + ")"
	}
	p.line(2, look.color, fmt.Sprintf("%s %s %s%s", look.mark, s.Function, s.Name, origin))
	p.text(6, plain, s.Comment)
	p.pairs(6, s.Changes)
	for _, e := range s.Effects {
		p.effect(e, s)
	}
}

func (p Printer) effect(e Effect, of Step) {
	words := []string{e.Mode, e.Owner}
	if e.Target != "" {
		words = append(words, "->", e.Target)
	}
	look := lookOf(e.Action)
	switch details := strings.TrimSpace(strings.Join(words, " ")); {
	case e.Kind == "path" && e.Name == of.Name:
		p.text(6, plain, details)
	case e.Kind == "path":
		p.line(6, look.color, strings.TrimSpace(fmt.Sprintf("%s %s  %s", look.mark, e.Name, details)))
	case e.Kind == Protection || e.Action == Remove && e.Name != of.Name:
		p.line(6, look.color, fmt.Sprintf("%s %s: %s", look.mark, e.Kind, e.Name))
	}
	p.diff(6, e.Diff)
}

func (p Printer) pairs(indent int, pairs *value.Map) {
	for key, v := range pairs.All() {
		inner, _ := v.(*value.Map)
		switch name, text := value.Str(key), value.Str(v); {
		case name == "diff" && inner == nil:
			p.diff(indent, text)
		case inner.Len() == 2 && inner.Has("old") && inner.Has("new"):
			p.line(indent, plain, fmt.Sprintf("%s: %s -> %s", name, value.Repr(inner.At("old")), value.Repr(inner.At("new"))))
		case inner.Len() > 0 && indent < 16:
			p.line(indent, plain, name+":")
			p.pairs(indent+2, inner)
		case strings.Contains(text, "\n"):
			p.line(indent, plain, name+":")
			p.text(indent+2, plain, text)
		default:
			p.line(indent, plain, name+": "+text)
		}
	}
}

func (p Printer) diff(indent int, diff string) {
	// Some of Salt's diffs have empty lines between their own.
	diff = strings.TrimPrefix(strings.ReplaceAll(diff, "\n\n", "\n"), "--- \n+++ \n")
	for line := range strings.Lines(diff) {
		color := plain
		switch line[0] {
		case '+':
			color = green
		case '-':
			color = red
		}
		p.text(indent, color, line)
	}
}

func (p Printer) text(indent int, color, text string) {
	for line := range strings.Lines(text) {
		p.line(indent, color, strings.TrimSuffix(line, "\n"))
	}
}

func (p Printer) line(indent int, color, text string) {
	if text = strings.ReplaceAll(output.Escape(text), "\n", `\n`); p.Color && color != plain {
		text = color + text + reset
	}
	fmt.Fprintf(p.To, "%*s%s\n", indent, "", text)
}
