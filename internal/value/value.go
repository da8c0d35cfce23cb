// Package value is the one data model of YAML, Jinja, JSON, msgpack, pillar
// and output. Values behave as Python's do: lists and maps are shared by
// reference, so whatever is cached is handed out through Copy or Unpack.
// It may import only source.
package value

import (
	"math/big"

	"brine/internal/source"
)

// Value is nil (Python's None), Bool, Int, BigInt, Float, String, Bytes,
// *List, Tuple or *Map. Templates add types of their own, which stay in them.
type Value interface {
	// TypeName is Python's name for the type.
	TypeName() string
}

type (
	// Bool is True or False.
	Bool bool
	// Int is an integer that fits 64 bits.
	Int int64
	// BigInt is an integer that does not fit Int. It is never changed.
	BigInt struct{ *big.Int }
	// Float is a floating-point number.
	Float float64
	// String is text. It may hold bytes that are not UTF-8, and keeps them.
	String string
	// Bytes is binary data.
	Bytes string
	// Tuple is a sequence that is never changed.
	Tuple []Value
)

// List is a sequence that its holders share.
type List struct {
	Items []Value
	// Places says where each item was written, as long as Items keeps its length.
	Places []source.Pos
}

func (Bool) TypeName() string   { return "bool" }
func (Int) TypeName() string    { return "int" }
func (BigInt) TypeName() string { return "int" }
func (Float) TypeName() string  { return "float" }
func (String) TypeName() string { return "str" }
func (Bytes) TypeName() string  { return "bytes" }
func (Tuple) TypeName() string  { return "tuple" }
func (*List) TypeName() string  { return "list" }
func (*Map) TypeName() string   { return "dict" }

// TypeName is Python's name for the type of v, which may be None.
func TypeName(v Value) string {
	if v == nil {
		return "NoneType"
	}
	return v.TypeName()
}

// NewList returns a list that owns items.
func NewList(items ...Value) *List { return &List{Items: items} }

// Append adds items at the end.
func (l *List) Append(items ...Value) { l.Items = append(l.Items, items...) }

// Pos returns where item i was written, if that is known.
func (l *List) Pos(i int) source.Pos {
	if len(l.Places) != len(l.Items) {
		return source.Pos{}
	}
	return l.Places[i]
}

// FromBig returns n as an Int if it fits one, and else as a BigInt.
func FromBig(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return BigInt{n}
}

// Items returns the items of a list or tuple, without copying them.
func Items(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case *List:
		return v.Items, true
	case Tuple:
		return v, true
	}
	return nil, false
}

// Listed returns the items of a list or tuple, none for None, and any other value as the only item.
func Listed(v Value) []Value {
	if items, ok := Items(v); ok || v == nil {
		return items
	}
	return []Value{v}
}

// Truth says whether Python takes v for true.
func Truth(v Value) bool {
	switch v := v.(type) {
	case nil:
		return false
	case Bool:
		return bool(v)
	case Int:
		return v != 0
	case Float:
		return v != 0
	case String:
		return v != ""
	case Bytes:
		return v != ""
	case Tuple:
		return len(v) > 0
	case *List:
		return len(v.Items) > 0
	case *Map:
		return v.Len() > 0
	}
	return true
}
