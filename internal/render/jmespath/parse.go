package jmespath

import (
	"fmt"

	"brine/internal/value"
)

// How tightly each token holds the expression on its left.
const (
	pipePower = 1 + iota
	orPower
	andPower
	comparePower
	flattenPower // a projection ends at a token of this power or less
	starPower
	filterPower
	dotPower
	notPower
	bracketPower
)

func power(kind string) int {
	switch kind {
	case "|":
		return pipePower
	case "||":
		return orPower
	case "&&":
		return andPower
	case "==", "!=", "<", "<=", ">", ">=":
		return comparePower
	case "[]":
		return flattenPower
	case "[?":
		return filterPower
	case ".":
		return dotPower
	case "[":
		return bracketPower
	}
	return 0
}

// A parser keeps its first error, and from then on sees only the end.
type parser struct {
	tokens []token
	err    error
}

func (p *parser) peek(ahead int) string { return p.tokens[min(ahead, len(p.tokens)-1)].kind }

func (p *parser) take() token {
	t := p.tokens[0]
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(kind string) bool {
	if p.peek(0) != kind {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.unexpected(p.take(), kind)
	}
}

func (p *parser) unexpected(t token, wanted string) expr {
	return p.fail(fmt.Errorf("the query has %s at character %d, where it needs %s", t.kind, t.offset+1, wanted))
}

func (p *parser) fail(err error) expr {
	if p.err == nil {
		p.err = err
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
	return nil
}

func (p *parser) expression(above int) expr {
	left := p.operand(p.take())
	for power(p.peek(0)) > above {
		left = p.operator(left, p.take().kind)
	}
	return left
}

func (p *parser) operand(t token) expr {
	switch t.kind {
	case "@":
		return itself
	case literal:
		return func(*run, value.Value) value.Value { return t.value }
	case name, quotedName:
		if t.kind == name && p.accept("(") {
			return p.call(value.Str(t.value))
		}
		return field(t.value)
	case "*":
		return then(mapValues, project(p.projected(starPower)))
	case "!":
		return negation(p.expression(notPower))
	case "&":
		return reference(p.expression(0))
	case "(":
		defer p.expect(")")
		return p.expression(0)
	case "{":
		return p.selectMap()
	case "[]", "[?":
		return p.operator(itself, t.kind)
	case "[":
		if next := p.peek(0); next == number || next == ":" || next == "*" && p.peek(1) == "]" {
			return p.brackets()
		}
		return selectList(p.list("]"))
	}
	return p.unexpected(t, "an expression")
}

func (p *parser) operator(left expr, kind string) expr {
	switch kind {
	case "|":
		return then(left, p.expression(pipePower))
	case "||", "&&":
		return logical(left, p.expression(power(kind)), kind == "||")
	case ".":
		if p.accept("*") {
			return then(left, then(mapValues, project(p.projected(dotPower))))
		}
		return then(left, p.afterDot(dotPower))
	case "[":
		return then(left, p.brackets())
	case "[]":
		return then(left, then(flatten, project(p.projected(flattenPower))))
	case "[?":
		condition := p.expression(0)
		p.expect("]")
		return then(left, then(keeping(condition), project(p.projected(filterPower))))
	}
	return comparison(left, kind, p.expression(comparePower))
}

// projected reads what a projection does to each item.
func (p *parser) projected(above int) expr {
	switch {
	case power(p.peek(0)) <= flattenPower:
		return itself
	case p.accept("."):
		return p.afterDot(above)
	}
	return p.expression(above)
}

func (p *parser) afterDot(above int) expr {
	switch p.peek(0) {
	case name, quotedName, "*":
		return p.expression(above)
	case "[":
		p.take()
		return selectList(p.list("]"))
	case "{":
		return p.operand(p.take())
	}
	return p.unexpected(p.take(), name)
}

// brackets reads [*], an index or a slice, from after the [.
func (p *parser) brackets() expr {
	if p.accept("*") {
		p.expect("]")
		return project(p.projected(starPower))
	}
	var bounds [3]*int
	colons := 0
	for ; ; colons++ {
		if p.peek(0) == number {
			bounds[colons] = new(int(p.take().value.(value.Int)))
		}
		if colons == 2 || !p.accept(":") {
			break
		}
	}
	if colons == 0 && bounds[0] == nil {
		return p.unexpected(p.take(), "a number, a slice or *")
	}
	if p.expect("]"); colons == 0 {
		return index(*bounds[0])
	}
	return then(slice(bounds[0], bounds[1], bounds[2]), project(p.projected(starPower)))
}

// list reads one or more expressions, and the sign that closes them.
func (p *parser) list(closing string) (items []expr) {
	for more := true; more; more = p.accept(",") {
		items = append(items, p.expression(0))
	}
	p.expect(closing)
	return items
}

func (p *parser) selectMap() expr {
	var keys []value.Value
	var items []expr
	for more := true; more; more = p.accept(",") {
		key := p.take()
		if key.kind != name && key.kind != quotedName {
			return p.unexpected(key, name)
		}
		p.expect(":")
		keys, items = append(keys, key.value), append(items, p.expression(0))
	}
	p.expect("}")
	return selectMap(keys, items)
}

func (p *parser) call(name string) expr {
	var args []expr
	if !p.accept(")") {
		args = p.list(")")
	}
	called, err := call(name, args)
	if err != nil {
		return p.fail(err)
	}
	return called
}
