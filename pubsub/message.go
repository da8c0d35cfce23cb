package pubsub

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/vmihailenco/msgpack/v5"

	"brine/internal/pack"
)

// Message is a msgpack array of three: a kind, a number and a body. A request
// has a number above 0, which its reply repeats. One Message may go to many peers.
type Message []byte

// The kinds that are not a Call or a Notice.
const (
	kindReply   = "reply"
	kindRefusal = "refusal"
)

const longestKind = 64

var heartbeat = Message{0x93, 0xa0, 0, 0xc0} // ["", 0, nil]

func encode(to []byte, kind string, number uint64, body any) Message {
	return pack.Marshal(slices.Grow(to, 128), []any{kind, number, body})
}

type envelope struct {
	kind   string
	number uint64
	body   []byte // not checked yet
}

func (m Message) open() (e envelope, err error) {
	reader := bytes.NewReader(m)
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(reader)
	if n, err := decoder.DecodeArrayLen(); err != nil || n != 3 {
		return e, errors.New("malformed message: it is not an array of three")
	}
	// DecodeString would allocate for whatever length is announced.
	size, err := decoder.DecodeBytesLen()
	if err != nil || size < 0 || size > min(longestKind, reader.Len()) {
		return e, errors.New("malformed message: it does not start with its kind")
	}
	kind := make([]byte, size)
	if err = decoder.ReadFull(kind); err == nil {
		e.kind = string(kind)
		e.number, err = decoder.DecodeUint64()
	}
	if err != nil {
		return e, fmt.Errorf("malformed message: %w", err)
	}
	e.body = m[len(m)-reader.Len():]
	return e, nil
}

// Notice is a kind of message that gets no reply.
type Notice[Body any] string

// With returns a message of this kind.
func (n Notice[Body]) With(body Body) Message { return encode(nil, string(n), 0, body) }

// Nothing is the body of a message that needs none.
type Nothing struct{}
