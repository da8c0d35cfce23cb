package jinja

import (
	"brine/internal/jinja/builtin"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/source"
	"brine/internal/value"
)

func (r *render) execAll(body []syntax.Stmt) {
	for i := 0; i < len(body) && r.jump == nil; i++ {
		r.pos = body[i].At()
		r.Enter()
		r.exec(body[i])
		r.Leave()
	}
}

// execIn runs body in a scope of the current template.
func (r *render) execIn(s *scope, body []syntax.Stmt) {
	outer := r.scope
	r.scope = s
	r.execAll(body)
	r.scope = outer
}

func (r *render) exec(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.Text:
		if !r.out.muted {
			r.write(s.Text, func(n int) source.Pos { return r.scope.unit.Pos(int(s.Line) + n) })
		}
	case *syntax.Print:
		r.print(s.X, r.scope.autoescape)
	case *syntax.FilterBlock:
		r.print(s.X, false)
	case *syntax.Do:
		r.eval(s.X)
	case *syntax.If:
		r.execAll(r.chosenBranch(s))
	case *syntax.For:
		r.runLoop(s, r.evalAt(s.Items), 0)
	case *syntax.Jump:
		r.jump = s
	case *syntax.Set:
		r.execSet(s)
	case *syntax.With:
		inner := r.scope.child()
		for i, target := range s.Targets {
			r.assign(inner, target, r.eval(s.Values[i]))
		}
		r.execIn(inner, s.Body)
	case *syntax.Autoescape:
		inner := r.scope.child()
		inner.autoescape = r.Truth(r.eval(s.On))
		r.execIn(inner, s.Body)
	case *syntax.Profile:
		r.execAll(s.Body)
	case *syntax.Macro:
		r.define(r.scope, s.Name, r.newMacro(s))
	case *syntax.CallBlock:
		r.execCallBlock(s)
	case *syntax.Block:
		r.execBlock(s)
	case *syntax.Extends:
		r.execExtends(s)
	case *syntax.Include:
		r.execInclude(s)
	case *syntax.Import:
		r.execImport(s)
	}
}

func (r *render) print(x syntax.Expr, escape bool) {
	if r.out.muted {
		return
	}
	r.captured.Origins = nil
	v := r.evalAt(x)
	if escape {
		v = r.Escape(v)
	}
	if r.jump == nil {
		r.writeValue(r.Str(v))
	}
}

func (r *render) chosenBranch(s *syntax.If) []syntax.Stmt {
	for _, branch := range s.Branches {
		if r.test(branch.If) {
			return branch.Body
		}
	}
	return s.Else
}

func (r *render) execSet(s *syntax.Set) {
	v := r.eval(s.Value)
	if s.Block && r.scope.autoescape {
		v = python.Markup(r.Str(v))
	}
	if r.jump == nil {
		r.assign(r.scope, s.Target, v)
	}
}

func (r *render) assign(s *scope, target syntax.Expr, v value.Value) {
	switch t := target.(type) {
	case *syntax.Name:
		r.define(s, t.Name, v)
	case *syntax.Tuple:
		r.pos = t.Pos
		for i, item := range r.Unpack(v, len(t.Items)) {
			r.assign(s, t.Items[i], item)
		}
	case *syntax.Attr:
		owner := python.Defined(r.evalAt(t.X))
		ns, ok := owner.(*builtin.Namespace)
		if !ok {
			python.Fail("set changes attributes of a namespace() only, not of %s; for a dict, use do with update", python.Describe(owner))
		}
		ns.Set(t.Name, v)
	}
}

// define sets a variable, which the template exports if s is its top level.
func (r *render) define(s *scope, name string, v value.Value) {
	s.set(name, v)
	if s == s.instance.top {
		delete(s.instance.imported, name)
	}
}
