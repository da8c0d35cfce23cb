package value

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// Equal is Python's ==.
func Equal(a, b Value) bool {
	var walk Walk
	return walk.equal(a, b)
}

// Contains says whether one of items equals v.
func Contains(items []Value, v Value) bool {
	return slices.ContainsFunc(items, func(item Value) bool { return Equal(item, v) })
}

func (w *Walk) equal(a, b Value) bool {
	switch x := a.(type) {
	case Bool, Int, BigInt, Float:
		order, ok := compareNumbers(a, b)
		return ok && order == 0 && !isNaN(a)
	case *List:
		y, ok := b.(*List)
		return ok && (x == y || w.equalItems(x.Items, y.Items))
	case Tuple:
		y, ok := b.(Tuple)
		return ok && w.equalItems(x, y)
	case *Map:
		y, ok := b.(*Map)
		return ok && (x == y || w.equalMaps(x, y))
	}
	return a == b
}

func (w *Walk) equalItems(a, b []Value) bool {
	w.Enter(min(len(a), len(b)))
	defer w.Leave()
	return slices.EqualFunc(a, b, w.equal)
}

func (w *Walk) equalMaps(a, b *Map) bool {
	if a.Len() != b.Len() {
		return false
	}
	w.Enter(a.Len())
	defer w.Leave()
	for key, x := range a.All() {
		if y, ok := b.GetKey(key); !ok || !w.equal(x, y) {
			return false
		}
	}
	return true
}

// Compare orders two values as Python's < does, and fails where that does.
func Compare(a, b Value) (int, error) {
	var walk Walk
	return walk.compare(a, b)
}

func (w *Walk) compare(a, b Value) (int, error) {
	switch x := a.(type) {
	case String:
		if y, ok := b.(String); ok {
			return cmp.Compare(x, y), nil
		}
	case Bytes:
		if y, ok := b.(Bytes); ok {
			return cmp.Compare(x, y), nil
		}
	case *List:
		if y, ok := b.(*List); ok {
			return w.compareItems(x.Items, y.Items)
		}
	case Tuple:
		if y, ok := b.(Tuple); ok {
			return w.compareItems(x, y)
		}
	default:
		if order, ok := compareNumbers(a, b); ok {
			return order, nil
		}
	}
	return 0, fmt.Errorf("%s and %s cannot be ordered", TypeName(a), TypeName(b))
}

func (w *Walk) compareItems(a, b []Value) (int, error) {
	shared := min(len(a), len(b))
	w.Enter(shared)
	defer w.Leave()
	for i := range shared {
		if !w.equal(a[i], b[i]) {
			return w.compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b)), nil
}

// Order is Compare for output, which must sort whatever it gets: values that
// Python cannot order go by their type's name and then by how they print.
func Order(a, b Value) int {
	if order, err := Compare(a, b); err == nil {
		return order
	}
	return cmp.Or(cmp.Compare(TypeName(a), TypeName(b)), cmp.Compare(Repr(a), Repr(b)))
}

func compareNumbers(a, b Value) (order int, ok bool) {
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			return cmp.Compare(x, y), true
		}
	}
	if !isNumber(a) || !isNumber(b) {
		return 0, false
	}
	if isNaN(a) || isNaN(b) {
		return 1, true
	}
	return exact(a).Cmp(exact(b)), true
}

func isNumber(v Value) bool {
	switch v.(type) {
	case Bool, Int, BigInt, Float:
		return true
	}
	return false
}

func isNaN(v Value) bool {
	f, ok := v.(Float)
	return ok && math.IsNaN(float64(f))
}

func exact(number Value) *big.Float {
	switch n := number.(type) {
	case Bool:
		return exact(boolInt(n))
	case Int:
		return new(big.Float).SetInt64(int64(n))
	case BigInt:
		return new(big.Float).SetInt(n.Int)
	case Float:
		return big.NewFloat(float64(n))
	}
	return nil
}

func boolInt(b Bool) Int {
	if b {
		return 1
	}
	return 0
}
