// Package pack turns values and messages into msgpack and back. What it
// decodes may come from an untrusted peer, so it checks the bytes first. It may
// import value.
package pack

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"brine/internal/value"
)

// Value is a value in msgpack. It is never changed, so it is also the frozen
// form in which values are cached. In a message it stands as it is.
type Value []byte

// EncodeMsgpack implements msgpack.CustomEncoder.
func (v Value) EncodeMsgpack(e *msgpack.Encoder) error {
	if len(v) == 0 {
		return e.EncodeNil()
	}
	return msgpack.RawMessage(v).EncodeMsgpack(e)
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (v *Value) DecodeMsgpack(d *msgpack.Decoder) error {
	return (*msgpack.RawMessage)(v).DecodeMsgpack(d)
}

// Marshal appends a struct of Brine's own, by the names of its fields.
func Marshal(to []byte, message any) []byte {
	buffer := bytes.NewBuffer(to)
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buffer)
	encoder.SetOmitEmpty(true)
	if err := encoder.Encode(message); err != nil {
		panic(err) // only a type that has no msgpack form gets here
	}
	return buffer.Bytes()
}

// Unmarshal is the reverse of Marshal.
func Unmarshal(data []byte, message any) error {
	if err := check(data, value.MaxDepth+spareDepth, value.MaxItems+spareItems); err != nil {
		return err
	}
	return msgpack.Unmarshal(data, message)
}

// bigIntExtension marks an integer beyond 64 bits, as decimal text.
const bigIntExtension = 1

// Of packs a value. A tuple becomes a list. Past a limit, Of panics as value.Walk does.
func Of(v value.Value) Value {
	var p packer
	p.value(v)
	return p.data
}

type packer struct {
	value.Walk
	data []byte
}

func (p *packer) value(v value.Value) {
	switch v := v.(type) {
	case nil:
		p.data = append(p.data, msgpcode.Nil)
	case value.Bool:
		code := msgpcode.False
		if v {
			code = msgpcode.True
		}
		p.data = append(p.data, code)
	case value.Int:
		if v >= -32 && v <= math.MaxInt8 {
			p.data = append(p.data, byte(v))
		} else {
			p.data = binary.BigEndian.AppendUint64(append(p.data, msgpcode.Int64), uint64(v))
		}
	case value.BigInt:
		digits := v.String()
		p.long(msgpcode.Ext32, len(digits))
		p.data = append(append(p.data, bigIntExtension), digits...)
	case value.Float:
		p.data = binary.BigEndian.AppendUint64(append(p.data, msgpcode.Double), math.Float64bits(float64(v)))
	case value.Bytes:
		p.long(msgpcode.Bin32, len(v))
		p.text(string(v))
	case *value.List:
		p.items(v.Items)
	case value.Tuple:
		p.items(v)
	case *value.Map:
		p.pairs(v)
	default:
		text := value.Str(v)
		p.header(msgpcode.FixedStrLow, msgpcode.FixedStrMask, msgpcode.Str32, len(text))
		p.text(text)
	}
}

func (p *packer) text(text string) {
	value.CheckText(len(p.data) + len(text))
	p.data = append(p.data, text...)
}

func (p *packer) items(items []value.Value) {
	p.Enter(len(items))
	defer p.Leave()
	p.header(msgpcode.FixedArrayLow, msgpcode.FixedArrayMask, msgpcode.Array32, len(items))
	for _, item := range items {
		p.value(item)
	}
}

func (p *packer) pairs(m *value.Map) {
	p.Enter(m.Len())
	defer p.Leave()
	p.mapHeader(m.Len())
	for key, v := range m.All() {
		p.value(key)
		p.value(v)
	}
}

func (p *packer) mapHeader(n int) {
	p.header(msgpcode.FixedMapLow, msgpcode.FixedMapMask, msgpcode.Map32, n)
}

func (p *packer) header(short, mask, long byte, n int) {
	if n <= int(mask) {
		p.data = append(p.data, short|byte(n))
	} else {
		p.long(long, n)
	}
}

func (p *packer) long(code byte, n int) {
	p.data = binary.BigEndian.AppendUint32(append(p.data, code), uint32(n))
}

// Trivial says whether v is None, a truth value or a small number, and so no secret.
func (v Value) Trivial() bool { return len(v) <= 1 }
