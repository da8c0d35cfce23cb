package pubsub

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"time"

	"brine/keys"
)

// Limits of handshakes. Past MaxHandshakes the oldest is dropped, so silent peers cannot lock others out.
const (
	MaxHandshakes = 10_000
	FirstWord     = 10 * time.Second // until a peer has begun TLS
	HandshakeTime = 30 * time.Second
)

func peerKey(state tls.ConnectionState) (keys.Public, error) {
	return keys.PublicOf(state.PeerCertificates[0].PublicKey)
}

// secure shakes hands as tls.Client or tls.Server.
func secure(network net.Conn, socket Socket, side func(net.Conn, *tls.Config) *tls.Conn, config *tls.Config) (*Conn, error) {
	below := &joiner{Conn: network}
	transport := side(below, config)
	if err := transport.Handshake(); err != nil {
		return nil, err
	}
	c, err := open(network, transport, socket)
	if err != nil {
		return nil, err
	}
	c.stream.below = below
	c.keepAlive(socket)
	c.Peer, err = peerKey(transport.ConnectionState())
	return c, err
}

// Dial connects to a master, after a fresh DNS look-up. Check decides about the master's key.
func Dial(ctx context.Context, address string, socket Socket, own tls.Certificate, check func(keys.Public) error) (*Conn, error) {
	dialer := net.Dialer{Timeout: FirstWord / 2, KeepAlive: -1}
	if socket == Sub { // the master is there but may be busy, and giving up would waste the session's first handshake
		dialer.Timeout = Silence
	}
	network, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = network.Close() })()
	_ = network.SetDeadline(time.Now().Add(HandshakeTime)) // fails only once it is closed
	c, err := secure(network, socket, tls.Client, &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{own},
		InsecureSkipVerify: true, // there is no authority; the key is pinned below
		VerifyConnection: func(state tls.ConnectionState) error {
			key, err := peerKey(state)
			if err != nil {
				return err
			}
			return check(key)
		},
	})
	if err != nil {
		_ = network.Close()
		return nil, err
	}
	c.Trust()
	return c, nil
}

// Server accepts the peers of one port. Any key may connect; Handle decides what it may do.
type Server struct {
	Socket  Socket
	Own     tls.Certificate
	Handle  func(*Conn)                        // owns the connection, in a goroutine of its own
	Refused func(address string, reason error) // is told of a failed handshake

	shaking Lobby
	turns   turns
}

// Serve accepts until the listener is closed.
func (s *Server) Serve(listener net.Listener) {
	config := &tls.Config{
		MinVersion:             tls.VersionTLS13,
		Certificates:           []tls.Certificate{s.Own},
		ClientAuth:             tls.RequireAnyClientCert,
		SessionTicketsDisabled: true,
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			return nil, hello.Conn.SetDeadline(time.Now().Add(HandshakeTime))
		},
	}
	for {
		network, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // most likely out of file descriptors
			s.Refused(listener.Addr().String(), err)
			s.shaking.dropOldest(0)
			time.Sleep(10 * time.Millisecond)
			continue
		}
		go s.shake(network, config, s.shaking.Enter(MaxHandshakes, func() { _ = network.Close() }))
	}
}

func (s *Server) shake(network net.Conn, config *tls.Config, leave func()) {
	_ = network.SetDeadline(time.Now().Add(FirstWord)) // fails only once it is closed
	c, err := secure(network, s.Socket, tls.Server, config)
	leave()
	if err != nil {
		_ = network.Close()
		s.Refused(network.RemoteAddr().String(), err)
		return
	}
	c.stream.takeTurn = func() (func(), error) { return s.turns.take(c.ctx, c.Peer) }
	// The handshake has grown this goroutine's stack, which a new one does not keep.
	go s.Handle(c)
}
