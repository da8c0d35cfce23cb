package value

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
)

// Of converts a Go value: a Value, nil, a bool, number, string or []byte, a
// slice, a map with text keys (sorted), a pointer, or a struct. A struct gives
// its fields tagged `value:"name"` or `value:"name,omitempty"`, in order.
// Any other type is a fault in the caller, and panics.
func Of(x any) Value {
	switch x := x.(type) {
	case nil:
		return nil
	case *Map:
		if x == nil {
			return NewMap(0)
		}
		return x
	case Value:
		return x
	case string:
		return String(x)
	case bool:
		return Bool(x)
	case int:
		return Int(x)
	case []byte:
		return Bytes(x)
	}
	return ofReflected(reflect.ValueOf(x))
}

func ofReflected(r reflect.Value) Value {
	switch {
	case r.CanInt():
		return Int(r.Int())
	case r.CanUint():
		return FromBig(new(big.Int).SetUint64(r.Uint()))
	case r.CanFloat():
		return Float(r.Float())
	}
	switch r.Kind() {
	case reflect.String:
		return String(r.String())
	case reflect.Pointer:
		if r.IsNil() {
			return nil
		}
		return Of(r.Elem().Interface())
	case reflect.Slice:
		items := make([]Value, r.Len())
		for i := range items {
			items[i] = Of(r.Index(i).Interface())
		}
		return NewList(items...)
	case reflect.Map:
		keys := r.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		m := NewMap(len(keys))
		for _, key := range keys {
			m.Set(key.String(), Of(r.MapIndex(key).Interface()))
		}
		return m
	case reflect.Struct:
		return ofStruct(r)
	}
	panic(fmt.Sprintf("value.Of: %s has no value form", r.Type()))
}

func ofStruct(r reflect.Value) *Map {
	m := NewMap(r.NumField())
	for field, content := range r.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("value"), ",")
		if name != "" && (option != "omitempty" || !content.IsZero()) {
			m.Set(name, Of(content.Interface()))
		}
	}
	return m
}

// MapOf builds a map from text keys that alternate with what Of converts.
func MapOf(pairs ...any) *Map {
	m := NewMap(len(pairs) / 2)
	for pair := range slices.Chunk(pairs, 2) {
		m.SetKey(Of(pair[0]), Of(pair[1]))
	}
	return m
}
