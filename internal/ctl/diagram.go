package ctl

import (
	"fmt"
	"strings"
	"unicode"

	"brine/internal/value"
)

// Diagram is the answer of state.show_graph. A minion's words appear in it only as escaped labels.
type Diagram struct {
	clusters []cluster
	arrows   []arrow
}

type cluster struct {
	sls   string // "" for the requisites that name no state
	boxes []box
}

type box struct {
	number int
	lines  []string
}

type arrow struct {
	from, to int
	kind     string
}

// ReadDiagram takes what it can use of an answer.
func ReadDiagram(answer value.Value) Diagram {
	var d Diagram
	fields, _ := answer.(*value.Map)
	states, bySLS := value.Listed(fields.At("states")), map[string]int{}
	for number, item := range states {
		state, _ := item.(*value.Map)
		text := func(key string) string { s, _ := state.At(key).(value.String); return string(s) }
		lines := []string{text("id"), text("function")}
		if text("name") != text("id") {
			lines[1] += " " + text("name")
		}
		if _, known := bySLS[text("sls")]; !known {
			bySLS[text("sls")], d.clusters = len(d.clusters), append(d.clusters, cluster{sls: text("sls")})
		}
		c := &d.clusters[bySLS[text("sls")]]
		c.boxes = append(c.boxes, box{number, lines})
	}
	for _, item := range value.Listed(fields.At("edges")) {
		edge, _ := item.(*value.Map)
		from, hasFrom := edge.At("from").(value.Int)
		to, hasTo := edge.At("to").(value.Int)
		if hasFrom && hasTo && min(from, to) >= 0 && int(max(from, to)) < len(states) {
			d.arrows = append(d.arrows, arrow{int(from), int(to), value.Str(edge.At("kind"))})
		}
	}
	return d
}

// DOT draws the diagram for Graphviz.
func (d Diagram) DOT() string {
	var text strings.Builder
	text.WriteString("digraph states {\n  rankdir=LR;\n  node [shape=box];\n")
	for i, c := range d.clusters {
		if c.sls == "" {
			text.WriteString("  {\n    node [color=red, style=dashed];\n")
		} else {
			fmt.Fprintf(&text, "  subgraph cluster_%d {\n    label=%s;\n", i, dotLabel(c.sls))
		}
		for _, b := range c.boxes {
			fmt.Fprintf(&text, "    n%d [label=%s];\n", b.number, dotLabel(b.lines...))
		}
		text.WriteString("  }\n")
	}
	for _, a := range d.arrows {
		fmt.Fprintf(&text, "  n%d -> n%d [label=%s];\n", a.from, a.to, dotLabel(a.kind))
	}
	return text.String() + "}\n"
}

// Mermaid draws the diagram as a flowchart.
func (d Diagram) Mermaid() string {
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	for i, c := range d.clusters {
		indent := "  "
		if c.sls != "" {
			fmt.Fprintf(&text, "  subgraph sls%d [%s]\n", i, mermaidLabel(c.sls))
			indent = "    "
		}
		for _, b := range c.boxes {
			fmt.Fprintf(&text, "%sn%d[%s]\n", indent, b.number, mermaidLabel(b.lines...))
		}
		if c.sls != "" {
			text.WriteString("  end\n")
		}
	}
	for _, a := range d.arrows {
		fmt.Fprintf(&text, "  n%d -->|%s| n%d\n", a.from, mermaidLabel(a.kind), a.to)
	}
	return text.String()
}

func dotLabel(lines ...string) string {
	return label(lines, `\n`, func(r rune) string {
		switch r {
		case '"', '\\':
			return `\` + string(r)
		case '&':
			return "&amp;"
		}
		return string(r)
	})
}

// mermaidLabel writes all punctuation that HTML, Markdown or Mermaid might read as a code.
func mermaidLabel(lines ...string) string {
	return label(lines, "<br>", func(r rune) string {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ./-_", r) {
			return string(r)
		}
		return fmt.Sprintf("#%d;", r)
	})
}

// maxLabel is how many characters of a line are drawn. A name may be a whole script.
const maxLabel = 80

func label(lines []string, lineEnd string, escape func(rune) string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		runes := []rune(line)
		if len(runes) > maxLabel {
			runes = append(runes[:maxLabel-1], '…')
		}
		for _, r := range runes {
			if !unicode.IsPrint(r) {
				r = ' '
			}
			escaped[i] += escape(r)
		}
	}
	return `"` + strings.Join(escaped, lineEnd) + `"`
}
