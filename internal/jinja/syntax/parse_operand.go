package syntax

import (
	"strings"

	"brine/internal/value"
)

func (p *parser) primary() Expr {
	at := p.token.Pos
	switch {
	case p.token.kind == name:
		return p.word()
	case p.token.kind == literal:
		return p.literal()
	case p.skip("("):
		if p.skip(")") {
			return &Tuple{Pos: at}
		}
		x := p.tuple(p.expression)
		p.expect(")")
		return x
	case p.skip("["):
		list := &List{Pos: at}
		p.commaList("]", func() { list.Items = append(list.Items, p.expression()) })
		return list
	case p.skip("{"):
		dict := &Dict{Pos: at}
		p.commaList("}", func() {
			dict.Keys = append(dict.Keys, p.expression())
			p.expect(":")
			dict.Values = append(dict.Values, p.expression())
		})
		return dict
	}
	p.failExpected("an expression")
	return nil
}

func (p *parser) word() Expr {
	t := p.advance()
	switch t.text {
	case "true", "True":
		return &Const{t.Pos, value.Bool(true)}
	case "false", "False":
		return &Const{t.Pos, value.Bool(false)}
	case "none", "None":
		return &Const{t.Pos, nil}
	}
	for _, m := range p.macros {
		m.Caller = m.Caller || t.text == "caller"
		m.Varargs = m.Varargs || t.text == "varargs"
		m.Kwargs = m.Kwargs || t.text == "kwargs"
	}
	return &Name{t.Pos, t.text}
}

// literal parses a number, or strings that stand side by side.
func (p *parser) literal() Expr {
	first := p.token
	var parts []string
	for s, ok := first.value.(value.String); ok; s, ok = p.token.value.(value.String) {
		parts = append(parts, string(s))
		p.advance()
	}
	if parts == nil {
		return &Const{first.Pos, p.advance().value}
	}
	return &Const{first.Pos, value.String(strings.Join(parts, ""))}
}

func (p *parser) postfix(x Expr) Expr {
	for {
		switch at := p.token.Pos; {
		case p.skip("."):
			if _, isIndex := p.token.value.(value.Int); isIndex {
				x = &Index{at, x, p.literal()}
			} else {
				x = p.attr(x)
			}
		case p.skip("["):
			x = p.subscript(at, x)
		case p.token.is("("):
			x = &Call{x.At(), x, p.args()}
		default:
			return x
		}
	}
}

func (p *parser) attr(x Expr) Expr {
	at := p.token.Pos
	return &Attr{at, x, p.name()}
}

func (p *parser) subscript(at Pos, x Expr) Expr {
	start := p.bound()
	if p.skip(":") {
		slice := &Slice{Pos: at, X: x, Start: start, Stop: p.bound()}
		if p.skip(":") {
			slice.Step = p.bound()
		}
		p.expect("]")
		return slice
	}
	if start == nil {
		p.expect("]")
		return &Index{at, x, &Tuple{Pos: at}}
	}
	if p.skip("]") {
		return &Index{at, x, start}
	}
	p.expect(",")
	key := &Tuple{at, []Expr{start}}
	p.commaList("]", func() { key.Items = append(key.Items, p.expression()) })
	return &Index{at, x, key}
}

func (p *parser) bound() Expr {
	if p.token.is(":") || p.token.is("]") {
		return nil
	}
	return p.expression()
}

// target parses what a value is assigned to: names, in brackets or not.
func (p *parser) target() Expr { return p.tuple(p.targetItem) }

func (p *parser) targetItem() Expr {
	if p.token.is("(") {
		p.descend()
		defer p.ascend()
		p.advance()
		x := p.target()
		p.expect(")")
		return x
	}
	at := p.token.Pos
	return &Name{at, p.variable()}
}

// variable parses a name that may be given a value.
func (p *parser) variable() string {
	switch p.token.text {
	case "true", "True", "false", "False", "none", "None":
		fail(p.token.Pos, "%s cannot be given a value", p.token.text)
	case "loop":
		if p.inLoop {
			fail(p.token.Pos, "loop cannot be given a value inside a loop")
		}
	}
	return p.name()
}

// setTarget is target that also takes attributes of namespaces.
func (p *parser) setTarget() Expr {
	return p.tuple(func() Expr {
		x := p.targetItem()
		if _, isName := x.(*Name); isName && p.skip(".") {
			return p.attr(x)
		}
		return x
	})
}
