package value

import (
	"fmt"
	"reflect"
	"strings"
)

// Into is the reverse of Of, for structs of texts, bytes, bools, integers,
// slices, maps with text keys and *Map. None and a missing key leave the zero
// value, and other keys are passed over. Any other misfit is an error.
func Into(v Value, pointer any) error { return into(v, reflect.ValueOf(pointer).Elem()) }

func into(v Value, to reflect.Value) error {
	from := reflect.ValueOf(v)
	items, isList := Items(v)
	pairs, isMap := v.(*Map)
	switch kind := to.Kind(); {
	case v == nil:
	case isMap && to.Type() == from.Type():
		to.Set(from)
	case isMap && kind == reflect.Struct:
		return intoStruct(pairs, to)
	case isMap && kind == reflect.Map:
		return intoMap(pairs, to)
	case isList && kind == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
		for i, item := range items {
			if err := into(item, to.Index(i)); err != nil {
				return err
			}
		}
	case from.Kind() == reflect.String && (kind == reflect.String || to.Type() == reflect.TypeFor[[]byte]()),
		from.Kind() == reflect.Bool && kind == reflect.Bool, from.CanInt() && to.CanInt():
		to.Set(from.Convert(to.Type()))
	default:
		return fmt.Errorf("unexpected value of type %s", v.TypeName())
	}
	return nil
}

func intoStruct(pairs *Map, to reflect.Value) error {
	for field, content := range to.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("value"), ","); name != "" {
			if err := into(pairs.At(name), content); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func intoMap(pairs *Map, to reflect.Value) error {
	to.Set(reflect.MakeMapWithSize(to.Type(), pairs.Len()))
	for key, v := range pairs.All() {
		item := reflect.New(to.Type().Elem()).Elem()
		if err := into(v, item); err != nil {
			return err
		}
		to.SetMapIndex(reflect.ValueOf(Str(key)), item)
	}
	return nil
}
