package output

import (
	"brine/internal/jinja/python"
	"brine/internal/json"
	"brine/internal/layout"
	"brine/internal/value"
	"brine/internal/yaml"
)

func (p *page) indentOr(usual int) int {
	if p.Indent == nil {
		return usual
	}
	return *p.Indent
}

// json and yaml spell control codes in their own escapes, so that a script still reads the very value.
func (p *page) json(data value.Value) {
	var style json.Style
	if indent := p.indentOr(4); indent >= 0 {
		style = json.Indented(indent)
	}
	style.Lenient, style.Escape = true, isUnsafe
	p.document(json.Dump(data, style))
}

func (p *page) yaml(data value.Value) {
	style := yaml.Style{SortKeys: true, KeepOrdered: true, Indent: p.indentOr(2), Escape: isUnsafe}
	if style.Indent < 0 {
		style.Layout = yaml.Flow
	}
	p.document(yaml.Dump(data, style))
}

func (p *page) document(text string, err error) {
	p.err = err
	p.text(text)
}

func (p *page) raw(data value.Value) { p.text(value.Str(data)) }

func (p *page) pprint(data value.Value) {
	step := p.indentOr(1)
	if step < 0 {
		step = 1
	}
	layout.Pretty(layout.Sink{Text: p.text, Spaces: p.spaces}, data, step)
}

func (p *page) txt(data value.Value) {
	switch data := data.(type) {
	case value.String:
		p.text(string(data))
	case *value.Map:
		for key, v := range data.All() {
			label := oneLine(value.Str(key))
			for line := range python.Lines(value.Str(v)) {
				p.text(label, ": ", line, "\n")
			}
		}
	default:
		layout.Pretty(layout.Sink{Text: p.text, Spaces: p.spaces}, data, 1)
	}
}

func (p *page) valuesOnly(data value.Value) {
	results, ok := data.(*value.Map)
	if !ok {
		p.nested(data)
	}
	for _, result := range results.All() {
		items, ok := value.Items(result)
		if !ok {
			items = []value.Value{result}
		}
		for _, item := range items {
			p.text(value.Str(item), "\n")
		}
	}
}
