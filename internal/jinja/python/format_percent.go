package python

import (
	"strings"

	"brine/internal/value"
)

// percent is format % operand.
func (rt *Runtime) percent(format, operand value.Value) value.Value {
	written, ok := AsText(format)
	if !ok {
		return nil
	}
	p := interpolation{rt: rt, rest: scanner(written), operand: operand}
	_, p.escape = format.(Markup)
	if p.args, ok = Base(operand).(value.Tuple); !ok {
		p.args = value.Tuple{operand}
	}
	b := rt.NewBuilder()
	for {
		before, after, found := strings.Cut(string(p.rest), "%")
		if b.Add(before); !found {
			break
		}
		p.rest = scanner(after)
		b.Add(p.directive())
	}
	switch operand.(type) {
	case *value.Map, *value.List, *Undefined: // Python takes these for mappings, which may go unused
	default:
		if len(p.args) > 0 {
			Fail("not all arguments of %% are used by its format")
		}
	}
	return Like(format, b.String())
}

// interpolation is one use of % on a text.
type interpolation struct {
	rt      *Runtime
	rest    scanner
	operand value.Value
	args    value.Tuple // those still unused
	escape  bool
}

func (p *interpolation) next() value.Value {
	if len(p.args) == 0 {
		Fail("%% has too few arguments for its format")
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *interpolation) directive() string {
	if p.rest.take("%") != 0 {
		return "%"
	}
	if p.rest.take("(") != 0 {
		key, rest, _ := strings.Cut(string(p.rest), ")")
		item, ok := p.rt.ownItem(p.operand, value.String(key))
		if !ok {
			Fail("%%(%s) needs a dict with that key", key)
		}
		p.args, p.rest = value.Tuple{item}, scanner(rest)
	}
	f := p.spec()
	switch arg := p.next(); f.verb {
	case 'd', 'i', 'u':
		if _, isFloat := arg.(value.Float); isFloat {
			arg = Truncate(arg)
		}
		return p.integer(arg, f)
	case 'o', 'x', 'X':
		return p.integer(arg, f)
	case 's', 'r', 'a', 'c':
		return p.text(arg, f)
	default:
		return p.rt.formatFloat(Float(arg), f)
	}
}

func (p *interpolation) integer(arg value.Value, f spec) string {
	Int(arg, "the argument of %"+string(f.verb))
	f.leastDigits = f.precision
	return p.rt.formatInt(arg, f)
}

func (p *interpolation) text(arg value.Value, f spec) string {
	var s string
	if code, isCode := AsInt(arg); f.verb == 'c' && isCode {
		s = character(code)
	} else if f.verb != 'c' {
		s = p.rt.convert(f.verb, arg)
	} else if s = text(arg); Width(s) != 1 {
		Fail("%%c needs one character or its code")
	}
	if _, safe := Safe(arg); p.escape && (!safe || f.verb != 's') {
		s = string(p.rt.Escape(value.String(s)))
	}
	if f.verb == 'c' {
		f.precision = -1
	}
	if f.zero = false; f.align == 0 {
		f.align = '>'
	}
	return p.rt.formatText(s, f)
}

func (p *interpolation) spec() spec {
	const flags = "-+ #0"
	f, left := spec{precision: -1}, false
	for flag := p.rest.take(flags); flag != 0; flag = p.rest.take(flags) {
		left, f.alternate, f.zero = left || flag == '-', f.alternate || flag == '#', f.zero || flag == '0'
		if flag == '+' || flag == ' ' {
			f.sign = max(f.sign, flag) // + wins
		}
	}
	if f.width = p.size(); f.width < 0 || left {
		f.width, f.align, f.zero = max(f.width, -f.width), '<', false
	}
	if p.rest.take(".") != 0 {
		f.precision = max(p.size(), 0)
	}
	p.rest.take("hlL")
	if f.verb = p.rest.take("diuoxXeEfFgGcrsa"); f.verb == 0 {
		Fail("%%%s is no format; write %%%% for a percent sign", Head(string(p.rest), 1))
	}
	return f
}

func (p *interpolation) size() int {
	if p.rest.take("*") == 0 {
		return p.rest.number()
	}
	n := max(Int(p.next(), "the argument of *"), -MaxText-1)
	checkText(max(n, -n))
	return n
}
