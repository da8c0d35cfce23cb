package pack

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"brine/internal/value"
)

// maxDigits bounds a big integer, whose parsing takes more than linear time.
const maxDigits = 10_000

// Unpack returns a value of the caller's own. An empty v is None.
func (v Value) Unpack() (unpacked value.Value, err error) {
	if len(v) == 0 {
		return nil, nil
	}
	if err := v.Check(0); err != nil {
		return nil, err
	}
	defer value.Catch(&err)
	u := unpacker{scanner: scanner{data: v}, text: string(v)}
	unpacked = u.value()
	return unpacked, u.err
}

// UnpackMap is Unpack for a value that must be a map, or None for an empty one.
func (v Value) UnpackMap() (*value.Map, error) {
	unpacked, err := v.Unpack()
	if m, ok := unpacked.(*value.Map); ok || err != nil {
		return m, err
	}
	if unpacked != nil {
		return nil, fmt.Errorf("expected a map, but got a value of type %s", unpacked.TypeName())
	}
	return value.NewMap(0), nil
}

// Bytes returns the content of a v that must be a string of bytes. It is v's own memory.
func (v Value) Bytes() ([]byte, error) {
	s := scanner{data: v}
	if h, err := s.next(); err != nil || h.kind != blob || h.bytes != s.left() {
		return nil, errors.New("expected one string of bytes")
	}
	return v[s.at:], nil
}

// unpacker reads checked data.
type unpacker struct {
	scanner
	value.Walk
	text string // the data again, so that texts are cut from one allocation
	err  error
}

func (u *unpacker) value() value.Value {
	h, _ := u.next()
	switch h.kind {
	case unsigned:
		return value.Of(u.number(h.bytes))
	case signed:
		unused := 64 - 8*h.bytes
		return value.Int(int64(u.number(h.bytes)) << unused >> unused)
	case float:
		if h.code == msgpcode.Float {
			return value.Float(math.Float32frombits(uint32(u.number(h.bytes))))
		}
		return value.Float(math.Float64frombits(u.number(h.bytes)))
	case text:
		return value.String(u.take(h.bytes))
	case blob:
		return value.Bytes(u.take(h.bytes))
	case extension:
		return u.bigInt(u.take(h.bytes))
	case array:
		return u.list(h.items)
	case mapping:
		return u.pairs(h.items / 2)
	}
	switch h.code {
	case msgpcode.Nil:
		return nil
	case msgpcode.True, msgpcode.False:
		return value.Bool(h.code == msgpcode.True)
	}
	return value.Int(int8(h.code))
}

func (u *unpacker) take(n int) string {
	u.at += n
	return u.text[u.at-n : u.at]
}

func (u *unpacker) bigInt(body string) value.Value {
	if body[0] == bigIntExtension && len(body) <= maxDigits {
		if n, ok := new(big.Int).SetString(body[1:], 10); ok {
			return value.FromBig(n)
		}
	}
	u.err = errors.New("msgpack holds an extension that is not an integer of Brine's")
	return nil
}

func (u *unpacker) list(n int) *value.List {
	u.Enter(n)
	defer u.Leave()
	items := make([]value.Value, n)
	for i := range items {
		items[i] = u.value()
	}
	return value.NewList(items...)
}

func (u *unpacker) pairs(n int) *value.Map {
	u.Enter(n)
	defer u.Leave()
	m := value.NewMap(n)
	for range n {
		key, v := asKey(u.value()), u.value()
		if !value.Hashable(key) {
			u.err = errors.New("msgpack holds a key that is not a scalar")
			continue
		}
		m.SetKey(key, v)
	}
	return m
}

// asKey turns lists back into the tuples that they were.
func asKey(key value.Value) value.Value {
	list, isList := key.(*value.List)
	if !isList {
		return key
	}
	for i, item := range list.Items {
		list.Items[i] = asKey(item)
	}
	return value.Tuple(list.Items)
}
