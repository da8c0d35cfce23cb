package highstate

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
)

type renderedArgs struct {
	SLS string `arg:"mods,required" doc:"An SLS file."`
	showArgs
}

type graphArgs struct {
	Mods []string `arg:"mods" doc:"SLS files, with commas between them. Without any, the top file chooses."`
	showArgs
}

type evaluateArgs struct {
	Expression string `arg:"expression,required" doc:"An expression, or a template that starts with {{ or {%."`
}

// inspectFunctions serve ctl render, graph and console.
func inspectFunctions() []*modules.Func {
	rendered := show("state.show_rendered", "Show an SLS file after its templates, with secrets masked.", "nginx", showRendered)
	drawn := show("state.show_graph", "List states, and the requisites between them by number, with secrets masked.", "nginx", showGraph)
	rendered.Masked, drawn.Masked = true, true
	return []*modules.Func{rendered, drawn, modules.Declare(function.Info{
		Name: "state.evaluate", Example: `"pillar.users | length"`,
		Doc: "Evaluate a Jinja expression, and return what it prints as.\nIt may call any function, so whoever may call this one may call all.",
	}, evaluate)}
}

func evaluate(h *modules.Host, a evaluateArgs) (string, error) {
	text := strings.TrimSpace(a.Expression)
	host := *h
	// An expression is written in Jinja's own delimiters, whatever file templates use.
	host.Config = h.Minion.MasterSettings(h.Config).With("jinja_env", nil)
	if !strings.HasPrefix(text, "{{") && !strings.HasPrefix(text, "{%") {
		text = "{{ " + text + " }}"
	}
	return host.Renderer().Text("jinja", render.Template{Text: source.Text{File: "<expression>", Content: text}, Env: h.Saltenv})
}

func showRendered(j *Job, a renderedArgs) (value.Value, error) {
	file, err := top.Find(j.Files, j.Saltenv, a.SLS)
	if err != nil {
		return nil, err
	}
	template, err := file.Template(j.Files)
	if err != nil {
		return nil, err
	}
	text, err := j.Renderer().Expand(template)
	return value.String(text), err
}

// maxEdges bounds a graph, in which one requisite on an SLS is an edge to each of its states.
const maxEdges = 200_000

type drawnState struct {
	ID       string `value:"id"`
	Name     string `value:"name"`
	Function string `value:"function"`
	SLS      string `value:"sls"`
}

// drawnEdge leads from the state that goes first to the one that follows.
type drawnEdge struct {
	From int    `value:"from"`
	To   int    `value:"to"`
	Kind string `value:"kind"`
}

type drawing struct {
	States []drawnState `value:"states"`
	Edges  []drawnEdge  `value:"edges"`

	drawn   map[drawnEdge]bool
	missing map[compile.Target]int
}

func showGraph(j *Job, a graphArgs) (_ value.Value, err error) {
	var chunks []*compile.Chunk
	if len(splitCommas(a.Mods)) == 0 {
		chunks, err = j.lowstate()
	} else {
		chunks, err = j.Compile(j.Load(j.Select(a.Mods)))
	}
	if err != nil {
		return nil, err
	}
	d := drawing{drawn: map[drawnEdge]bool{}, missing: map[compile.Target]int{}}
	for _, c := range chunks {
		d.States = append(d.States, drawnState{c.ID, c.Name, c.FullName(), c.SLS})
	}
	for _, n := range graph.Resolve(chunks, j.Config.Texts("disabled_requisites")).Nodes {
		for _, edge := range slices.Concat(n.Edges, n.Listens) {
			if d.add(n, edge); len(d.Edges) > maxEdges {
				return nil, fmt.Errorf("the graph has more than %d edges, which is the limit; name fewer SLS files", maxEdges)
			}
		}
	}
	return value.Of(d), nil
}

func (d *drawing) add(n *graph.Node, edge graph.Edge) {
	if edge.Kind == compile.Prerequired { // its prereq is drawn
		return
	}
	for _, other := range d.targets(edge) {
		e := drawnEdge{other, n.Index, strings.TrimSuffix(string(edge.Kind), "_in")}
		if edge.Kind == compile.Prereq || edge.Kind == compile.ListenIn {
			e.From, e.To = e.To, e.From
		}
		if !d.drawn[e] {
			d.drawn[e], d.Edges = true, append(d.Edges, e)
		}
	}
}

// targets returns the numbers of an edge's states. For one that is missing, it adds a state of no SLS.
func (d *drawing) targets(edge graph.Edge) (numbers []int) {
	for _, member := range edge.Members {
		numbers = append(numbers, member.Index)
	}
	if numbers != nil {
		return numbers
	}
	if _, known := d.missing[edge.Target]; !known {
		d.missing[edge.Target] = len(d.States)
		d.States = append(d.States, drawnState{ID: edge.String(), Name: edge.String(), Function: "not found"})
	}
	return []int{d.missing[edge.Target]}
}
