package pubsub

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"brine/internal/pack"
	"brine/keys"
)

var echo = Call[pack.Value, pack.Value]{Kind: "echo", Large: true}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newCertificate(t *testing.T) tls.Certificate {
	return must(must(keys.LoadPair(t.TempDir(), "test")).Certificate())
}

// port is a server on loopback, whose peers a test takes as they come.
type port struct {
	t       *testing.T
	address string
	server  *Server
	peers   chan *Conn
}

func listen(t *testing.T, socket Socket) *port {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	p := &port{t: t, address: listener.Addr().String(), peers: make(chan *Conn, 10)}
	p.server = &Server{Socket: socket, Own: newCertificate(t), Handle: func(c *Conn) { p.peers <- c }, Refused: func(string, error) {}}
	go p.server.Serve(listener)
	return p
}

// connect returns both ends of a connection, which nobody reads yet.
func (p *port) connect(socket Socket) (client, server *Conn) {
	client = must(Dial(p.t.Context(), p.address, socket, newCertificate(p.t), func(keys.Public) error { return nil }))
	server = <-p.peers
	p.t.Cleanup(client.Close)
	p.t.Cleanup(server.Close)
	return client, server
}

func serveEcho(c *Conn) error {
	var mux Mux[Nothing]
	OnCall(&mux, echo, func(_ Nothing, v pack.Value) (pack.Value, error) { return v, nil })
	return mux.Serve(c, Nothing{})
}

func takeReplies(c *Conn) { _ = new(Mux[Nothing]).Serve(c, Nothing{}) }

func TestEachEndLearnsTheOthersKey(t *testing.T) {
	p, own := listen(t, Router), must(keys.LoadPair(t.TempDir(), "own"))
	unwanted := errors.New("not my master")
	if _, err := Dial(t.Context(), p.address, Dealer, must(own.Certificate()), func(keys.Public) error { return unwanted }); !errors.Is(err, unwanted) {
		t.Errorf("a refused key gives %v", err)
	}
	// A certificate proves nothing without its private key.
	borrowed := tls.Certificate{Certificate: must(own.Certificate()).Certificate, PrivateKey: newCertificate(t).PrivateKey}
	for _, certificate := range []tls.Certificate{borrowed, {}} {
		if _, err := Dial(t.Context(), p.address, Dealer, certificate, func(keys.Public) error { return nil }); err == nil {
			t.Fatal("a peer got in without proving a key")
		}
	}
	client := must(Dial(t.Context(), p.address, Dealer, must(own.Certificate()), func(keys.Public) error { return nil }))
	defer client.Close()
	if (<-p.peers).Peer != own.Public || !strings.Contains(string(p.server.Own.Certificate[0]), string(client.Peer)) || client.Peer == "" {
		t.Error("the keys are not those of the certificates")
	}
}

func TestSilentConnectionsKeepNobodyOut(t *testing.T) {
	p := listen(t, Router)
	oldest := must(net.Dial("tcp", p.address))
	defer oldest.Close()
	p.connect(Dealer)

	// These stand for a crowd of silent connections, for which a test has too few files.
	for range MaxHandshakes - 1 {
		p.server.shaking.Enter(MaxHandshakes, func() {})
	}
	p.connect(Dealer)
	_ = oldest.SetDeadline(time.Now().Add(FirstWord / 2))
	if _, err := oldest.Read(make([]byte, 1)); !errors.Is(err, io.EOF) || p.server.shaking.Len() >= MaxHandshakes {
		t.Errorf("the oldest connection reads %v, and %d shake hands", err, p.server.shaking.Len())
	}
}

func TestASubscriberThatStopsReadingHoldsUpNoOther(t *testing.T) {
	p := listen(t, Pub)
	_, toStalled := p.connect(Sub)
	healthy, toHealthy := p.connect(Sub)
	message := Published.With(Job{Payload: make([]byte, 200<<10)})
	for n := range 1000 {
		toStalled.Post(message)
		toHealthy.Post(message)
		for got := []byte(nil); len(got) != len(message); {
			var err error
			if got, err = healthy.receive(); err != nil {
				t.Fatalf("message %d: %v", n, err)
			}
		}
	}
	if reason := context.Cause(toStalled.Context()); !errors.Is(reason, ErrTooSlow) {
		t.Errorf("the stalled subscriber's connection: %v", reason)
	}
}

func TestBadBytesEndTheirConnectionCheaply(t *testing.T) {
	request := func(body string) string { return dealerHandshake + frame(0, "\x93\xa4echo\x01"+body) }
	for name, c := range map[string]struct{ input, want string }{
		"a huge frame":              {dealerHandshake + header(0, 1<<62), "announced a message"},
		"a frame of negative size":  {dealerHandshake + header(0, 1<<63), "announced a message"},
		"a huge handshake":          {greeting + header(flagCommand, 1<<40), "announced a message"},
		"frames that add up":        {dealerHandshake + strings.Repeat(frame(flagMore, strings.Repeat("x", 1000)), 5), "announced a message"},
		"endless empty frames":      {dealerHandshake + strings.Repeat(frame(flagMore, ""), 1000), "announced a message"},
		"a late command":            {dealerHandshake + frame(flagCommand, "\x04PING"), "command after the handshake"},
		"metadata with a long name": {greeting + frame(flagCommand, "\x05READY\xffx"), "ZMTP"},
		"metadata with a long body": {greeting + frame(flagCommand, "\x05READY\x01x\xff\xff\xff\xff"), "ZMTP"},
		"metadata that is cut off":  {greeting + frame(flagCommand, "\x05READY\x01x\x00"), "ZMTP"},
		"the wrong socket":          {strings.Replace(dealerHandshake, "DEALER", "STREAM", 1), "ZMTP"},
		"a huge kind":               {dealerHandshake + frame(0, "\x93\xdb\xff\xff\xff\xff"), "malformed message"},
		"a huge array":              {request("\xdd\xff\xff\xff\xff"), "announces more"},
		"deep nesting":              {request(strings.Repeat("\x91", 4000) + "\xc0"), "nested more than"},
	} {
		t.Run(name, func(t *testing.T) {
			near, far := net.Pipe()
			defer far.Close()
			go io.Copy(io.Discard, far)     //nolint:errcheck // ends with the connection
			go io.WriteString(far, c.input) //nolint:errcheck // likewise
			var err error
			size := allocated(func() {
				var conn *Conn
				if conn, err = OpenLocal(near, Router); err == nil {
					err = serveEcho(conn)
				}
			})
			if !strings.Contains(err.Error(), c.want) || size > 16<<20 {
				t.Errorf("got %v after allocating %d bytes; want %q", err, size, c.want)
			}
		})
	}
}

func TestSmallMessagesShareOneWrite(t *testing.T) {
	peer := play(dealerHandshake)
	c := must(OpenLocal(peer, Router))
	peer.writes = make(chan int, 10)
	if err := c.Send(heartbeat, heartbeat); err != nil || len(peer.writes) != 1 || <-peer.writes != 2*(2+len(heartbeat)) {
		t.Errorf("they did not: %v", err)
	}
}

func TestMessagesAroundTheSizesOfBuffersAndFrames(t *testing.T) {
	client, server := listen(t, Router).connect(Dealer)
	server.Trust()
	go serveEcho(server) //nolint:errcheck // Ask reports it
	go takeReplies(client)
	for _, edge := range []int{256, recordSize, burstSize, maxFrame, 2 * maxFrame} {
		for size := edge - 14; size <= edge; size++ {
			sent := pack.Value(pack.Marshal(nil, strings.Repeat("x", size)))
			if got, err := echo.Ask(t.Context(), client, sent); string(got) != string(sent) {
				t.Fatalf("%d bytes came back as %d: %v", len(sent), len(got), err)
			}
		}
	}
}

func TestPiecesThatShareBuffersArriveWhole(t *testing.T) {
	file := make([]byte, 40*MaxSpan+17)
	must(rand.NewChaCha8([32]byte{}).Read(file))
	client, server := listen(t, Router).connect(Dealer)
	var mux Mux[Nothing]
	OnCall(&mux, ReadFile, func(_ Nothing, span Span) (Piece, error) { return ReadPiece(bytes.NewReader(file), span.Offset) })
	go mux.Serve(server, Nothing{}) //nolint:errcheck // Ask reports it
	go takeReplies(client)
	var asking sync.WaitGroup
	pieces := make([][]byte, 42) // the last lies past the end
	for i := range pieces {
		asking.Go(func() { pieces[i] = must(ReadFile.Ask(t.Context(), client, Span{Offset: int64(i) * MaxSpan})) })
	}
	if asking.Wait(); !bytes.Equal(bytes.Join(pieces, nil), file) {
		t.Error("the file arrived changed")
	}
}

func TestAHandlerThatPanicsEndsOnlyItsConnection(t *testing.T) {
	client, server := listen(t, Router).connect(Dealer)
	var mux Mux[Nothing]
	OnCall(&mux, echo, func(Nothing, pack.Value) (pack.Value, error) { panic("oops") })
	_ = client.Send(encode(nil, echo.Kind, 1, nil))
	if err := mux.Serve(server, Nothing{}); !strings.Contains(err.Error(), "oops") {
		t.Error(err)
	}
}
