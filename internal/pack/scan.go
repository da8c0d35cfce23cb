package pack

import (
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"brine/internal/value"
)

// Room for the message around a value.
const (
	spareDepth = 8
	spareItems = 1000
)

var errTruncated = errors.New("msgpack announces more than it holds")

type kind uint8

const (
	constant kind = iota // nil, a bool or a small integer: the code says it all
	unsigned
	signed
	float
	text
	blob
	extension
	array
	mapping
)

// A head starts one item. Bytes of its own follow, or items.
type head struct {
	kind         kind
	code         byte
	bytes, items int
}

// scanner reads heads, and never one that promises more than is left.
type scanner struct {
	data []byte
	at   int
}

func (s *scanner) left() int { return len(s.data) - s.at }

func (s *scanner) next() (head, error) {
	if s.left() == 0 {
		return head{}, errTruncated
	}
	h := head{code: s.data[s.at]}
	s.at++
	switch c := h.code; {
	case msgpcode.IsFixedNum(c), c == msgpcode.Nil, c == msgpcode.True, c == msgpcode.False:
	case msgpcode.IsFixedString(c):
		h.kind, h.bytes = text, int(c&msgpcode.FixedStrMask)
	case msgpcode.IsFixedMap(c):
		h.kind, h.items = mapping, 2*int(c&msgpcode.FixedMapMask)
	case msgpcode.IsFixedArray(c):
		h.kind, h.items = array, int(c&msgpcode.FixedArrayMask)
	case c >= msgpcode.Map16:
		h.kind, h.items = mapping, 2*s.length(2<<(c-msgpcode.Map16))
	case c >= msgpcode.Array16:
		h.kind, h.items = array, s.length(2<<(c-msgpcode.Array16))
	case c >= msgpcode.Str8:
		h.kind, h.bytes = text, s.length(1<<(c-msgpcode.Str8))
	case c >= msgpcode.FixExt1:
		h.kind, h.bytes = extension, 1+1<<(c-msgpcode.FixExt1)
	case c >= msgpcode.Int8:
		h.kind, h.bytes = signed, 1<<(c-msgpcode.Int8)
	case c >= msgpcode.Uint8:
		h.kind, h.bytes = unsigned, 1<<(c-msgpcode.Uint8)
	case c >= msgpcode.Float:
		h.kind, h.bytes = float, 4<<(c-msgpcode.Float)
	case c >= msgpcode.Ext8:
		h.kind, h.bytes = extension, 1+s.length(1<<(c-msgpcode.Ext8))
	case c >= msgpcode.Bin8:
		h.kind, h.bytes = blob, s.length(1<<(c-msgpcode.Bin8))
	default:
		return h, fmt.Errorf("msgpack has no code %#x", c)
	}
	if h.bytes+h.items > s.left() {
		return h, errTruncated
	}
	return h, nil
}

// length reads a count. One that is cut off counts as more than is left.
func (s *scanner) length(size int) int {
	if size > s.left() {
		return len(s.data)
	}
	return int(s.number(size))
}

func (s *scanner) number(size int) (n uint64) {
	for _, b := range s.data[s.at : s.at+size] {
		n = n<<8 | uint64(b)
	}
	s.at += size
	return n
}

// Check says whether v is within the limits of a value, even with some levels of lists or maps around it.
func (v Value) Check(levelsAround int) error {
	if len(v) == 0 {
		return nil
	}
	return check(v, value.MaxDepth-levelsAround, value.MaxItems)
}

// check says whether data is exactly one item within the limits. Afterwards every count in it can be trusted.
func check(data []byte, maxDepth, maxItems int) error {
	s := scanner{data: data}
	open := append(make([]int, 0, 16), 1) // the items still due at each depth
	for total := 0; len(open) > 0; {
		h, err := s.next()
		if err != nil {
			return err
		}
		s.at += h.bytes
		open[len(open)-1]--
		if open = append(open, h.items); h.items > 0 && len(open)-1 > maxDepth {
			return fmt.Errorf("msgpack is nested more than %d deep", maxDepth)
		}
		if total += h.items; total > maxItems {
			return fmt.Errorf("msgpack has more than %d items", maxItems)
		}
		for len(open) > 0 && open[len(open)-1] == 0 {
			open = open[:len(open)-1]
		}
	}
	if s.left() > 0 {
		return errors.New("msgpack goes on after its end")
	}
	return nil
}
