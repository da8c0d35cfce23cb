package jinja

import (
	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/value"
)

// macro sees the variables around its definition, as they are when it is called.
type macro struct {
	*syntax.Macro
	r      *render
	around *scope
}

func (r *render) newMacro(def *syntax.Macro) *macro { return &macro{def, r, r.scope} }

func (*macro) TypeName() string { return "Macro" }
func (m *macro) String() string { return "<Macro '" + m.Name + "'>" }

func (m *macro) paramNames() []string {
	names := make([]string, len(m.Params))
	for i, param := range m.Params {
		names[i] = param.Name
	}
	return names
}

func (m *macro) Attr(name string) (value.Value, bool, error) {
	switch name {
	case "name":
		return value.String(m.Name), true, nil
	case "arguments":
		return value.Tuple(value.Listed(value.Of(m.paramNames()))), true, nil
	case "catch_kwargs":
		return value.Bool(m.Kwargs), true, nil
	case "catch_varargs":
		return value.Bool(m.Varargs), true, nil
	case "caller":
		return value.Bool(m.Caller), true, nil
	}
	return nil, false, nil
}

func (m *macro) Invoke(_ *python.Runtime, args function.Args) value.Value {
	r, inner := m.r, m.around.child()
	defaults := m.bind(inner, args)
	return r.captureValue(func() {
		r.push(m.Name)
		r.place = place{inner, m.Pos}
		for _, param := range defaults {
			inner.set(param.Name, r.eval(param.Value))
		}
		r.execAll(m.Body)
		r.pop()
	})
}

// bind sets the parameters in s, and returns those that need their default.
func (m *macro) bind(s *scope, args function.Args) (defaults []syntax.Keyword) {
	var keywords *value.Map
	if args.Keywords.Len() > 0 || m.Kwargs {
		keywords = args.Keywords.Clone()
	}
	m.r.Spend(len(m.Params))
	for i, param := range m.Params {
		if i < len(args.Positional) {
			s.set(param.Name, args.Positional[i])
		} else if !m.bindKeyword(s, param.Name, keywords) && param.Value != nil {
			defaults = append(defaults, param)
		}
	}
	if m.Caller && m.ParamIndex("caller") < 0 {
		m.bindKeyword(s, "caller", keywords)
	}
	if m.Kwargs {
		s.set("kwargs", keywords)
	} else if keywords.Len() > 0 {
		m.refuse(keywords)
	}
	extra := args.Positional[min(len(m.Params), len(args.Positional)):]
	if m.Varargs {
		s.set("varargs", value.Tuple(extra))
	} else if len(extra) > 0 {
		python.Fail("the macro %s takes at most %d arguments, and got %d", m.Name, len(m.Params), len(args.Positional))
	}
	return defaults
}

// bindKeyword moves a keyword into s, and says whether it was given.
func (m *macro) bindKeyword(s *scope, name string, keywords *value.Map) bool {
	v, given := keywords.Get(name)
	if given {
		keywords.Delete(name)
	} else {
		v = m.r.NoArgument(m.Name, name)
	}
	s.set(name, v)
	return given
}

func (m *macro) refuse(keywords *value.Map) {
	if keywords.Has("caller") {
		python.Fail("the macro %s does not use caller(), so a call block cannot call it", m.Name)
	}
	python.FailKeywords("the macro "+m.Name, keywords, m.paramNames())
	python.Fail("the macro %s got the argument %s twice", m.Name, keywords.Names()[0])
}

func (r *render) execCallBlock(s *syntax.CallBlock) {
	callee, args := r.evalOwner(s.Call.X), r.evalArgs(&s.Call.Args)
	r.pos, r.captured.Origins = s.Call.Pos, nil
	addKeyword(&args, "caller", r.newMacro(s.Caller))
	r.writeValue(r.Str(r.invoke(callee, args)))
}
