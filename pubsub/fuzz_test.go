package pubsub

import (
	"bytes"
	"encoding/binary"
	"net"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/internal/valuetest"
	"brine/targeting"
)

// The bytes of ZMTP 3.0, written out so that tests can bend them.
var greeting = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)

func header(flags byte, size uint64) string {
	return string(binary.BigEndian.AppendUint64([]byte{flags | flagLong}, size))
}

func frame(flags byte, body string) string { return header(flags, uint64(len(body))) + body }

var dealerHandshake = greeting + frame(flagCommand, "\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER")

// recording is a peer that sends fixed bytes. It counts the writes that it gets.
type recording struct {
	net.Conn
	unread *bytes.Reader
	writes chan int // their sizes, if it is set
}

func play(input string) *recording { return &recording{unread: bytes.NewReader([]byte(input))} }

func (r *recording) Read(p []byte) (int, error)  { return r.unread.Read(p) }
func (r *recording) Close() error                { return nil }
func (r *recording) SetDeadline(time.Time) error { return nil }

func (r *recording) Write(p []byte) (int, error) {
	if r.writes != nil {
		r.writes <- len(p)
	}
	return len(p), nil
}

// decodeEverything reads input as a trusted connection would, and each body as every kind of message.
func decodeEverything(input string) error {
	c, err := OpenLocal(play(input), Router)
	if err != nil {
		return err
	}
	for c.Trust(); ; {
		message, err := c.receive()
		if err != nil {
			return err
		}
		e, err := Message(message).open()
		if err != nil {
			return err
		}
		var result Result
		for _, body := range []any{
			&result, new(Hello), new(Welcome), new(Job), new(Report), new(PillarRequest), new(Pillar), new([]Wanted),
			new(Stats), new(Span), new(fileserver.Listing), new(pack.Value), new(string), new([]byte), new(bool),
		} {
			_ = pack.Unmarshal(e.body, body)
		}
		_, _ = result.Value.Unpack()
	}
}

// FuzzWire checks that no bytes from a peer, in the handshake, a frame, an
// envelope or a body, make a decoder panic or allocate far more than they hold.
func FuzzWire(f *testing.F) {
	job := Job{JID: "1", Calls: []Invocation{{Function: "cmd.run", Words: []string{"true"}}}, Check: targeting.Expr{Operands: []targeting.Expr{{Kind: "glob"}}}}
	for _, message := range []Message{
		heartbeat, Published.With(job), encode(nil, "hello", 1, Hello{ID: "a", Daemon: true}),
		encode(nil, "result", 2, Result{Status: Returned, Value: pack.Of(valuetest.StateRun(1))}),
		encode(nil, "stat", 3, []Wanted{{Ref: fileserver.Ref{Env: "base"}, Have: fileserver.Hash{1}}}),
		encode(nil, kindReply, 4, Stats{Files: []fileserver.File{{Size: 1}}, Contents: [][]byte{{1}}}),
		encode(nil, kindReply, 5, Pillar{Data: pack.Of(value.MapOf("a", 1)), Secrets: []string{"s"}}),
		Message("\x93\xdb\xff\xff\xff\xff"),
	} {
		f.Add("", string(message))
		f.Add(dealerHandshake+frame(flagMore, string(message[:2]))+frame(0, string(message[2:])), "")
	}
	f.Fuzz(func(t *testing.T, raw, message string) {
		for _, input := range []string{raw, dealerHandshake + raw, dealerHandshake + frame(0, message)} {
			if size := allocated(func() { _ = decodeEverything(input) }); size > 8<<20+4000*uint64(len(input)) {
				t.Fatalf("%d bytes of input cost %d of memory", len(input), size)
			}
		}
	})
}

func allocated(work func()) uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	before := samples[0].Value.Uint64()
	work()
	metrics.Read(samples)
	return samples[0].Value.Uint64() - before
}
