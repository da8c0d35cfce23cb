package child

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"brine/internal/value"
)

// What JSON lacks travels as an object whose one key is a tag.
const (
	bytesTag = "$bytes"
	tupleTag = "$tuple"
	mapTag   = "$map"
)

// tagOf returns the one key of a map, if it could be taken for a tag.
func tagOf(m *value.Map) string {
	if m.Len() == 1 && strings.HasPrefix(m.Names()[0], "$") {
		return m.Names()[0]
	}
	return ""
}

func hasOtherKeys(m *value.Map) bool {
	return slices.ContainsFunc(m.Keys(), func(key value.Value) bool {
		_, isText := key.(value.String)
		return !isText
	})
}

// encode returns v in the types that JSON has.
func encode(walk *value.Walk, v value.Value) value.Value {
	switch v := v.(type) {
	case value.Bytes:
		return value.MapOf(bytesTag, base64.StdEncoding.EncodeToString([]byte(v)))
	case value.Tuple:
		return value.MapOf(tupleTag, encode(walk, value.NewList(v...)))
	case *value.List:
		walk.Enter(len(v.Items))
		defer walk.Leave()
		list := value.NewList()
		for _, item := range v.Items {
			list.Append(encode(walk, item))
		}
		return list
	case *value.Map:
		return encodeMap(walk, v)
	}
	return v
}

func encodeMap(walk *value.Walk, m *value.Map) value.Value {
	if tagOf(m) != "" || hasOtherKeys(m) {
		pairs := value.NewList()
		for key, item := range m.All() {
			pairs.Append(value.NewList(key, item))
		}
		return value.MapOf(mapTag, encode(walk, pairs))
	}
	walk.Enter(m.Len())
	defer walk.Leave()
	object := value.NewMap(m.Len())
	for key, item := range m.All() {
		object.SetKey(key, encode(walk, item))
	}
	return object
}

// decode undoes encode. The result does not say where in a message it stood.
func decode(v value.Value) (_ value.Value, err error) {
	switch v := v.(type) {
	case *value.List:
		items := make([]value.Value, len(v.Items))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = decode(v.Items[i])
		}
		return value.NewList(items...), err
	case *value.Map:
		m := value.NewMap(v.Len())
		for key, item := range v.All() {
			if item, err = decode(item); err != nil {
				return nil, err
			}
			m.SetKey(key, item)
		}
		return untag(m)
	}
	return v, nil
}

func untag(m *value.Map) (value.Value, error) {
	tag := tagOf(m)
	switch content := m.At(tag); tag {
	case bytesTag:
		data, err := base64.StdEncoding.DecodeString(value.Str(content))
		return value.Bytes(data), err
	case tupleTag:
		return value.Tuple(value.Listed(content)), nil
	case mapTag:
		return mapOfPairs(value.Listed(content))
	}
	return m, nil
}

func mapOfPairs(pairs []value.Value) (value.Value, error) {
	m := value.NewMap(len(pairs))
	for _, item := range pairs {
		pair, _ := value.Items(item)
		if len(pair) != 2 || !value.Hashable(pair[0]) {
			return nil, errors.New(mapTag + " takes pairs of a scalar or tuple, and a value")
		}
		m.SetKey(pair[0], pair[1])
	}
	return m, nil
}
