// Package pubsub is the wire: msgpack messages in ZMTP frames, inside mutual
// TLS or on a Unix socket, with limits on all that a peer can ask for. It may
// import keys, targeting, fileserver, pack and the packages below them.
package pubsub

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"brine/keys"
)

// Limits and times of a connection.
const (
	MaxMessage   = 256 << 20 // from a peer that is trusted with more than its key
	MaxRequest   = 1 << 20   // of any request but a result or a job
	MaxGreeting  = 4 << 10   // from any other peer
	MaxRequests  = 32        // that one peer may have under way
	MaxBacklog   = 64 << 20  // of messages that wait for one peer
	Heartbeat    = 6 * time.Second
	Silence      = 20 * time.Second
	maxFrame     = 1 << 20
	backlogEntry = 1 << 10 // what a waiting message counts for at least
)

// Socket is the ZeroMQ role of one end.
type Socket = zmq4.SocketType

// The roles.
const (
	Pub    = zmq4.Pub
	Sub    = zmq4.Sub
	Router = zmq4.Router
	Dealer = zmq4.Dealer
)

// Conn is one connection. One goroutine may read from it, and any may write.
type Conn struct {
	// Peer is the key that the other end proved, on TLS.
	Peer keys.Public

	network net.Conn // below TLS, whose Close would wait for a frozen peer
	stream  *stream
	zmtp    *zmq4.Conn
	ctx     context.Context
	cancel  context.CancelCauseFunc

	writing sync.Mutex
	wrote   atomic.Bool // since the last heartbeat was due
	backlog backlog
	calls   calls
}

// open shakes hands in ZMTP. The caller has set a deadline.
func open(network, transport net.Conn, socket Socket) (c *Conn, err error) {
	defer func() {
		// The library indexes the peer's metadata without checking it.
		if caught := recover(); caught != nil {
			c, err = nil, fmt.Errorf("bad ZMTP handshake: %v", caught)
		}
	}()
	c = &Conn{network: network, stream: &stream{Conn: transport, body: greetingSize}}
	c.stream.limit.Store(MaxGreeting)
	c.backlog.limit = MaxBacklog
	if c.zmtp, err = zmq4.Open(c.stream, null.Security(), socket, nil, false, nil); err != nil {
		return nil, err
	}
	c.stream.open = true
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c, network.SetDeadline(time.Time{})
}

// Trust lets the peer send large messages.
func (c *Conn) Trust() { c.stream.limit.Store(MaxMessage) }

// Address is the peer's network address.
func (c *Conn) Address() string { return c.network.RemoteAddr().String() }

// Context ends with the connection, and its cause says why.
func (c *Conn) Context() context.Context { return c.ctx }

// ErrClosed is the cause of an ordinary Close.
var ErrClosed = errors.New("the connection was closed")

// Close ends the connection at once.
func (c *Conn) Close() { _ = c.Fail(ErrClosed) }

// Fail ends the connection for a reason, and returns the first reason that it was given.
func (c *Conn) Fail(reason error) error {
	c.cancel(reason)
	_ = c.network.Close() // it may be closed already
	return context.Cause(c.ctx)
}

// keepAlive gives up on a silent peer, and sends heartbeats. A subscriber cannot send any.
func (c *Conn) keepAlive(socket Socket) {
	c.stream.silence, c.stream.deaf = Silence, socket == Pub
	var beat func()
	beat = func() {
		if c.ctx.Err() != nil {
			return
		}
		if !c.wrote.Swap(false) {
			c.Post(heartbeat)
		}
		time.AfterFunc(Heartbeat/2, beat)
	}
	if socket != Sub {
		time.AfterFunc(Heartbeat/2, beat)
	}
}

func (c *Conn) receive() ([]byte, error) {
	message, err := c.zmtp.RecvMsg()
	if err != nil {
		return nil, c.Fail(cmp.Or(errors.Unwrap(err), err))
	}
	if len(message.Frames) == 1 {
		return message.Frames[0], nil
	}
	return bytes.Join(message.Frames, nil), nil
}

// Send writes messages in one go, and waits until the kernel has them.
func (c *Conn) Send(messages ...Message) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.wrote.Store(true)
	for _, message := range messages {
		if err := c.zmtp.SendMsg(zmq4.NewMsgFrom(slices.Collect(slices.Chunk([]byte(message), maxFrame))...)); err != nil {
			return c.Fail(err)
		}
	}
	if err := c.stream.flush(); err != nil {
		return c.Fail(err)
	}
	return nil
}

// subscription starts the message with which a SUB socket names its topic.
const subscription = "\x01"

// Subscribe sends a subscriber's one message.
func (c *Conn) Subscribe(topic string) error { return c.Send(Message(subscription + topic)) }

// AwaitSubscription reads it, and returns the topic.
func (c *Conn) AwaitSubscription() (string, error) {
	late := time.AfterFunc(Silence, func() { _ = c.Fail(ErrSilent) })
	defer late.Stop()
	message, err := c.receive()
	topic, ok := strings.CutPrefix(string(message), subscription)
	if err == nil && !ok {
		err = c.Fail(errors.New("the peer did not subscribe"))
	}
	return topic, err
}
