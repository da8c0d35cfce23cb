package function

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"brine/internal/value"
)

// Binder is a parameter type that reads its own argument, such as a file mode.
// On the command line, a Binder whose kind is string gets the text as typed.
type Binder interface {
	// Bind takes an argument other than None.
	Bind(value.Value) error
	// Takes names what the type accepts, for the manual.
	Takes() string
}

var binderType = reflect.TypeFor[Binder]()

// Convert stores v in *target by the rules that bind arguments.
func Convert[T any](target *T, v value.Value) error {
	return convert(reflect.ValueOf(target).Elem(), v)
}

func convert(field reflect.Value, v value.Value) error {
	if v == nil {
		field.SetZero()
		return nil
	}
	if binder, ok := field.Addr().Interface().(Binder); ok {
		return binder.Bind(v)
	}
	if given := reflect.ValueOf(v); given.Type().AssignableTo(field.Type()) {
		field.Set(given)
		return nil
	}
	var ok bool
	switch field.Kind() {
	case reflect.Pointer:
		if field.Type() != reflect.TypeFor[*value.Map]() {
			field.Set(reflect.New(field.Type().Elem()))
			return convert(field.Elem(), v)
		}
		// Templates write an empty map as '' or [].
		ok = !value.Truth(v)
	case reflect.Slice:
		return convertItems(field, value.Listed(v))
	case reflect.String:
		var text string
		text, ok = toText(v)
		field.SetString(text)
	case reflect.Bool:
		var truth bool
		truth, ok = toBool(v)
		field.SetBool(truth)
	case reflect.Int, reflect.Int64:
		var n int64
		n, ok = toInt(v)
		field.SetInt(n)
	case reflect.Float64:
		f, err := strconv.ParseFloat(strings.TrimSpace(value.Str(v)), 64)
		field.SetFloat(f)
		ok = err == nil
	}
	if !ok {
		// The value may be a secret, so only its type is named.
		return fmt.Errorf("expected %s, but got %s", typeName(field.Type()), describe(v))
	}
	return nil
}

func convertItems(field reflect.Value, items []value.Value) error {
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if err := convert(field.Index(i), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func describe(v value.Value) string {
	switch v.(type) {
	case value.String:
		return "other text"
	case *value.Map:
		return "a map (quote text that holds a colon)"
	}
	return "a value of type " + v.TypeName()
}

func toText(v value.Value) (string, bool) {
	switch v := v.(type) {
	case value.Bytes:
		return string(v), true
	case value.String, value.Bool, value.Int, value.BigInt, value.Float:
		return value.Str(v), true
	}
	return "", false
}

func toBool(v value.Value) (truth, ok bool) {
	switch v := v.(type) {
	case value.Bool, value.Int:
		return value.Truth(v), true
	case value.String:
		switch strings.ToLower(string(v)) {
		case "true", "yes", "on", "1":
			return true, true
		case "false", "no", "off", "0", "none", "":
			return false, true
		}
	}
	return false, !value.Truth(v)
}

func toInt(v value.Value) (int64, bool) {
	switch v := v.(type) {
	case value.Int:
		return int64(v), true
	case value.Float:
		return int64(v), float64(v) == math.Trunc(float64(v)) && math.Abs(float64(v)) < math.MaxInt64
	case value.String:
		n, err := strconv.ParseInt(strings.TrimSpace(string(v)), 10, 64)
		return n, err == nil
	}
	return 0, false
}
