package syntax

import (
	"slices"
)

// expression parses anything but a tuple without brackets.
func (p *parser) expression() Expr {
	p.descend()
	defer p.ascend()
	certain := len(p.template.Certain)
	x := p.or()
	for p.token.is("if") {
		cond := &Cond{Pos: p.advance().Pos, Then: x, If: p.or()}
		if p.skip("else") {
			cond.Else = p.expression()
		}
		x, p.template.Certain = cond, p.template.Certain[:certain]
	}
	return x
}

// tuple parses items with commas between them. A single one without a comma is no tuple.
func (p *parser) tuple(item func() Expr) Expr {
	at := p.token.Pos
	first := item()
	if !p.token.is(",") {
		return first
	}
	items := []Expr{first}
	for p.skip(",") && p.token.kind != tagEnd && !p.token.is(")") && !p.token.is("in") && !p.token.is("=") {
		items = append(items, item())
	}
	return &Tuple{at, items}
}

func (p *parser) binary(operand func() Expr, ops ...string) Expr {
	x := operand()
	for slices.ContainsFunc(ops, p.token.is) {
		op := p.advance()
		x = &Binary{op.Pos, op.text, x, operand()}
	}
	return x
}

func (p *parser) or() Expr      { return p.binary(p.and, "or") }
func (p *parser) and() Expr     { return p.binary(p.not, "and") }
func (p *parser) sum() Expr     { return p.binary(p.concat, "+", "-") }
func (p *parser) product() Expr { return p.binary(p.power, "*", "/", "//", "%") }
func (p *parser) power() Expr   { return p.binary(p.filtered, "**") }

func (p *parser) not() Expr {
	if !p.token.is("not") {
		return p.compare()
	}
	p.descend()
	defer p.ascend()
	return &Unary{p.advance().Pos, "not", p.not()}
}

func (p *parser) compare() Expr {
	x := p.sum()
	var links []Binary
	for {
		op := p.token
		switch {
		case op.is("not") && p.peek().is("in"):
			p.advance()
			op.text = "not in"
		case slices.ContainsFunc([]string{"==", "!=", "<", "<=", ">", ">=", "in"}, op.is):
		case links == nil:
			return x
		default:
			return &Compare{links[0].Pos, x, links}
		}
		p.advance()
		links = append(links, Binary{Pos: op.Pos, Op: op.text, Y: p.sum()})
	}
}

func (p *parser) concat() Expr {
	x := p.product()
	if !p.token.is("~") {
		return x
	}
	concat := &Concat{p.token.Pos, []Expr{x}}
	for p.skip("~") {
		concat.Items = append(concat.Items, p.product())
	}
	return concat
}

// filtered parses an operand with the filters, tests and calls that follow it.
func (p *parser) filtered() Expr {
	x := p.signed()
	for {
		switch {
		case p.skip("|"):
			x = p.filter(x)
		case p.skip("is"):
			x = p.test(x)
		case p.token.is("("):
			x = &Call{x.At(), x, p.args()}
		default:
			return x
		}
	}
}

func (p *parser) signed() Expr {
	if !p.token.is("-") && !p.token.is("+") {
		return p.postfix(p.primary())
	}
	p.descend()
	defer p.ascend()
	sign := p.advance()
	return &Unary{sign.Pos, sign.text, p.signed()}
}

func (p *parser) apply(x Expr, test bool) *Apply {
	apply := &Apply{Pos: p.token.Pos, X: x, Test: test}
	apply.Name = p.name()
	for p.skip(".") {
		apply.Name += "." + p.name()
	}
	if !p.guarded {
		p.template.Certain = append(p.template.Certain, apply)
	}
	return apply
}

func (p *parser) filter(x Expr) Expr {
	filter := p.apply(x, false)
	if p.token.is("(") {
		filter.Args = p.args()
	}
	return filter
}

func (p *parser) test(x Expr) Expr {
	negated := p.skip("not")
	test := p.apply(x, true)
	switch t := p.token; {
	case t.is("("):
		test.Args = p.args()
	case t.is("is"):
		fail(t.Pos, "tests cannot be chained with is; join them with and")
	case t.is("else") || t.is("or") || t.is("and"):
	case t.kind == name || t.kind == literal || t.is("[") || t.is("{"):
		test.Positional = []Expr{p.postfix(p.primary())}
	}
	if negated {
		return &Unary{test.Pos, "not", test}
	}
	return test
}

func (p *parser) args() Args {
	var args Args
	p.expect("(")
	p.commaList(")", func() {
		at := p.token.Pos
		switch {
		case args.DoubleStar != nil:
			fail(at, "no argument may follow **")
		case p.skip("**"):
			args.DoubleStar = p.expression()
		case args.Star == nil && p.skip("*"):
			args.Star = p.expression()
		case p.token.kind == name && p.peek().is("="):
			keyword := p.name()
			p.advance()
			args.Keywords = append(args.Keywords, Keyword{keyword, p.expression()})
		case args.Star != nil || args.Keywords != nil:
			fail(at, "an argument without a name must come before those with one, and before *")
		default:
			args.Positional = append(args.Positional, p.expression())
		}
	})
	return args
}
