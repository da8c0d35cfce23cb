package syntax

import (
	"slices"
	"strings"

	"brine/internal/spell"
)

// statements parses up to a tag that starts with one of ends, and returns that
// word. With no ends it parses to the end of the template.
func (p *parser) statements(opener token, ends ...string) (body []Stmt, end string) {
	p.descend()
	defer p.ascend()
	for {
		switch t := p.advance(); t.kind {
		case text:
			body = append(body, &Text{t.Pos, t.text})
		case printStart:
			body = append(body, &Print{t.Pos, p.tuple(p.expression)})
			p.expectKind(tagEnd, "'"+p.VariableEnd+"'")
		case tagStart:
			tag := p.expectKind(name, "the name of a tag")
			if slices.Contains(ends, tag.text) {
				return body, tag.text
			}
			stmt := p.statement(tag)
			if stmt == nil {
				failUnknown(tag, opener, ends)
			}
			body = append(body, stmt)
			p.endTag()
		default:
			if ends != nil {
				fail(opener.Pos, "this %s has no %s", opener.text, ends[0])
			}
			return body, ""
		}
	}
}

func failUnknown(tag, opener token, ends []string) {
	tags := strings.Fields(`autoescape block break call continue do elif else extends filter for from if
		import include macro print raw set with import_yaml import_json import_text load_yaml load_json load_text profile`)
	switch closes := strings.HasPrefix(tag.text, "end") || tag.is("else") || tag.is("elif"); {
	case closes && ends == nil:
		fail(tag.Pos, "unexpected %s: no block is open", tag.text)
	case closes:
		fail(tag.Pos, "unexpected %s: the %s of line %d needs its %s first", tag.text, opener.text, opener.Line, ends[0])
	}
	tags = slices.DeleteFunc(append(tags, ends...), tag.is)
	fail(tag.Pos, "unknown tag %s%s", tag.text, spell.Hint(tag.text, tags))
}

// body finishes the current tag and parses what it encloses.
func (p *parser) body(opener token, ends ...string) ([]Stmt, string) {
	p.skip(":")
	p.endTag()
	return p.statements(opener, ends...)
}

// scope parses a body that has variables of its own, up to the opener's end tag.
func (p *parser) scope(opener token, end string) []Stmt {
	defer p.restore(p.enclosure)
	p.guarded, p.nested = false, true
	body, _ := p.body(opener, end)
	return body
}

func (p *parser) restore(outer enclosure) { p.enclosure = outer }

// statement parses the rest of a statement but the end of its last tag. It returns nil for an unknown tag.
func (p *parser) statement(tag token) Stmt {
	switch tag.text {
	case "if":
		return p.ifTag(tag)
	case "for":
		return p.forTag(tag)
	case "break", "continue":
		if !p.inLoop {
			fail(tag.Pos, "%s is outside a loop", tag.text)
		}
		return &Jump{tag.Pos, tag.is("break")}
	case "set":
		return p.setTag(tag)
	case "do":
		return &Do{tag.Pos, p.tuple(p.expression)}
	case "print":
		all := &Concat{Pos: tag.Pos}
		for more := p.token.kind != tagEnd; more; more = p.skip(",") {
			all.Items = append(all.Items, p.expression())
		}
		return &Print{tag.Pos, all}
	case "with":
		return p.withTag(tag)
	case "filter":
		capture := &Capture{Pos: tag.Pos}
		return &FilterBlock{tag.Pos, p.filterBlock(tag, capture, p.filter(capture))}
	case "autoescape":
		return &Autoescape{tag.Pos, p.expression(), p.scope(tag, "endautoescape")}
	case "macro":
		return p.macroTag(tag)
	case "call":
		return p.callTag(tag)
	}
	return p.templateTag(tag)
}

func (p *parser) ifTag(tag token) Stmt {
	defer p.restore(p.enclosure)
	p.guarded = true
	stmt, end := &If{Pos: tag.Pos}, "elif"
	for end == "elif" {
		branch := Branch{If: p.tuple(p.or)}
		branch.Body, end = p.body(tag, "endif", "elif", "else")
		stmt.Branches = append(stmt.Branches, branch)
	}
	if end == "else" {
		stmt.Else, _ = p.body(tag, "endif")
	}
	return stmt
}

func (p *parser) forTag(tag token) Stmt {
	outer := p.enclosure
	defer p.restore(outer)
	p.inLoop = true
	stmt := &For{Pos: tag.Pos, Target: p.target()}
	p.expect("in")
	stmt.Items = p.tuple(p.or)
	p.guarded, p.nested = false, true
	if p.skip("if") {
		stmt.If = p.expression()
	}
	stmt.Recursive = p.skip("recursive")
	var end string
	if stmt.Body, end = p.body(tag, "endfor", "else"); end == "else" {
		p.inLoop = outer.inLoop
		stmt.Else, _ = p.body(tag, "endfor")
	}
	return stmt
}

func (p *parser) setTag(tag token) Stmt {
	target := p.setTarget()
	if p.skip("=") {
		return &Set{Pos: tag.Pos, Target: target, Value: p.tuple(p.expression)}
	}
	if p.token.is("[") || p.token.is(".") {
		fail(p.token.Pos, "set cannot change an item; use do with update or append")
	}
	capture := &Capture{Pos: tag.Pos}
	return &Set{tag.Pos, target, p.filterBlock(tag, capture, capture), true}
}

// filterBlock adds any further filters to x, and fills the capture that x starts from.
func (p *parser) filterBlock(tag token, capture *Capture, x Expr) Expr {
	for p.skip("|") {
		x = p.filter(x)
	}
	capture.Body = p.scope(tag, "end"+tag.text)
	return x
}

func (p *parser) withTag(tag token) Stmt {
	stmt := &With{Pos: tag.Pos}
	for more := p.token.kind != tagEnd; more; more = p.skip(",") {
		stmt.Targets = append(stmt.Targets, p.target())
		p.expect("=")
		stmt.Values = append(stmt.Values, p.expression())
	}
	stmt.Body = p.scope(tag, "endwith")
	return stmt
}

func (p *parser) macroTag(tag token) Stmt {
	m := &Macro{Pos: tag.Pos, Name: p.variable()}
	p.params(m)
	p.macroBody(m, tag)
	return m
}

func (p *parser) callTag(tag token) Stmt {
	caller := &Macro{Pos: tag.Pos, Name: "caller"}
	if p.token.is("(") {
		p.params(caller)
	}
	call, ok := p.expression().(*Call)
	if !ok {
		fail(tag.Pos, "call needs a macro with its arguments in brackets")
	}
	p.macroBody(caller, tag)
	return &CallBlock{tag.Pos, call, caller}
}

// ParamIndex returns the position of a parameter, or -1.
func (m *Macro) ParamIndex(name string) int {
	return slices.IndexFunc(m.Params, func(param Keyword) bool { return param.Name == name })
}

func (p *parser) params(m *Macro) {
	defer p.restore(p.enclosure)
	p.inLoop = false
	seen := map[string]bool{}
	p.expect("(")
	p.commaList(")", func() {
		at := p.token.Pos
		param := Keyword{Name: p.variable()}
		if seen[param.Name] {
			fail(at, "the parameter %s is named twice", param.Name)
		}
		if p.skip("=") {
			param.Value = p.expression()
		} else if n := len(m.Params); n > 0 && m.Params[n-1].Value != nil {
			fail(at, "%s needs a default, as it follows a parameter that has one", param.Name)
		}
		m.Params, seen[param.Name] = append(m.Params, param), true
	})
}

func (p *parser) macroBody(m *Macro, tag token) {
	defer p.restore(p.enclosure)
	p.inLoop, p.macros = false, append(p.macros, m)
	m.Body = p.scope(tag, "end"+tag.text)
	m.Varargs = m.Varargs && m.ParamIndex("varargs") < 0
	m.Kwargs = m.Kwargs && m.ParamIndex("kwargs") < 0
	if i := m.ParamIndex("caller"); m.Caller && i >= 0 && m.Params[i].Value == nil {
		fail(m.Pos, "a parameter named caller needs a default")
	}
}
