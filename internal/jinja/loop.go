package jinja

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja/builtin"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/value"
)

// loop is the variable of that name. It reads ahead only when asked, so that a
// loop's condition sees what earlier turns did.
type loop struct {
	r      *render
	stmt   *syntax.For
	around *scope
	depth  int

	next              python.Iterator
	ahead             []value.Value
	index             int // from 0
	previous, current value.Value
	lastChanged       value.Value
}

func (r *render) runLoop(stmt *syntax.For, items value.Value, depth int) {
	l := &loop{r: r, stmt: stmt, around: r.scope, depth: depth, next: r.Iterate(items), index: -1}
	if stmt.If != nil {
		l.next = builtin.Kept(l.next, l.condition(r.scope.child()))
	}
	// As in Jinja, else runs unless a turn has reached the end of the body.
	inner, finishedTurn := r.scope.child(), false
	for r.pos = stmt.Items.At(); l.advance(); r.pos = stmt.Items.At() {
		r.Spend(2)
		inner.clear()
		r.assign(inner, stmt.Target, l.current)
		inner.set("loop", l)
		r.execIn(inner, stmt.Body)
		jump := r.jump
		if r.jump = nil; jump == nil {
			finishedTurn = true
		} else if jump.Break {
			break
		}
	}
	if !finishedTurn && stmt.Else != nil {
		r.execIn(r.scope.child(), stmt.Else)
	}
}

func (l *loop) condition(s *scope) func(value.Value) bool {
	r := l.r
	return func(item value.Value) bool {
		outer := r.place
		r.place = place{s, l.stmt.Pos}
		r.assign(s, l.stmt.Target, item)
		passes := r.test(l.stmt.If)
		r.place = outer
		return passes
	}
}

func (l *loop) advance() bool {
	var item value.Value
	ok := len(l.ahead) > 0
	if ok {
		item, l.ahead = l.ahead[0], l.ahead[1:]
	} else if item, ok = l.next(); !ok {
		return false
	}
	l.index++
	l.previous, l.current = l.current, item
	return true
}

func (l *loop) hasNext() bool {
	if len(l.ahead) == 0 {
		if item, ok := l.next(); ok {
			l.ahead = append(l.ahead, item)
		}
	}
	return len(l.ahead) > 0
}

// remaining counts the turns after this one.
func (l *loop) remaining() int {
	rest := l.r.Drain(l.next)
	l.ahead = append(l.ahead, rest...)
	return len(l.ahead)
}

func (*loop) TypeName() string { return "LoopContext" }

func (l *loop) String() string {
	return fmt.Sprintf("<LoopContext %d/%d>", l.index+1, l.index+1+l.remaining())
}

func (*loop) Names() []string {
	return strings.Fields("index index0 revindex revindex0 first last length depth depth0 previtem nextitem cycle changed")
}

func (l *loop) Attr(name string) (value.Value, bool, error) {
	var v value.Value
	switch name {
	case "index":
		v = value.Int(l.index + 1)
	case "index0":
		v = value.Int(l.index)
	case "revindex":
		v = value.Int(l.remaining() + 1)
	case "revindex0":
		v = value.Int(l.remaining())
	case "first":
		v = value.Bool(l.index == 0)
	case "last":
		v = value.Bool(!l.hasNext())
	case "length":
		v = value.Int(l.index + 1 + l.remaining())
	case "depth":
		v = value.Int(l.depth + 1)
	case "depth0":
		v = value.Int(l.depth)
	case "previtem":
		if v = l.previous; l.index == 0 {
			v = l.r.Undefined("there is no previous item")
		}
	case "nextitem":
		if v = l.r.Undefined("there is no next item"); l.hasNext() {
			v = l.ahead[0]
		}
	case "cycle":
		v = &python.Function{Name: name, Params: python.AnyArgs, Run: l.cycle}
	case "changed":
		v = &python.Function{Name: name, Params: python.AnyArgs, Run: l.changed}
	default:
		return nil, false, nil
	}
	return v, true, nil
}

func (l *loop) cycle(_ *python.Runtime, a python.Args) value.Value {
	python.FailKeywords("loop.cycle", a.Keywords, nil)
	if len(a.Positional) == 0 {
		python.Fail("loop.cycle needs at least one item")
	}
	return a.Positional[l.index%len(a.Positional)]
}

func (l *loop) changed(rt *python.Runtime, a python.Args) value.Value {
	python.FailKeywords("loop.changed", a.Keywords, nil)
	last := l.lastChanged
	l.lastChanged = value.Tuple(a.Positional)
	return value.Bool(!rt.Equal(last, l.lastChanged))
}

// Invoke runs a recursive loop on other items.
func (l *loop) Invoke(_ *python.Runtime, args function.Args) value.Value {
	if !l.stmt.Recursive {
		python.Fail("loop can be called only if its for tag ends in recursive")
	}
	r, a := l.r, python.Bind("loop", "iterable", args)
	return r.captureValue(func() {
		r.push("loop")
		r.place = place{l.around, l.stmt.Pos}
		r.runLoop(l.stmt, a.At(0), l.depth+1)
		r.pop()
	})
}
