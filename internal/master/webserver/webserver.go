// Package webserver serves HTTP for a daemon, with limits that keep slow or
// many clients from using up what its other work needs. It imports nothing of Brine's.
package webserver

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Limits are what a client may take.
type Limits struct {
	Connections int
	Headers     time.Duration // for the TLS handshake, and again for a request's headers
	Request     time.Duration // for a request with its body
	Stall       time.Duration // for reading each piece of an answer, and between requests
}

// Usual returns the limits of a daemon. An answer may take as long as its job.
func Usual() Limits {
	return Limits{Connections: 1000, Headers: 10 * time.Second, Request: 30 * time.Second, Stall: time.Minute}
}

// Server is a handler with its limits.
type Server struct {
	Handler http.Handler
	TLS     *tls.Config // nil for plain HTTP
	Limits  Limits
	Log     *slog.Logger
}

// Start listens on an address, and serves in the background until ctx ends.
func (s Server) Start(ctx context.Context, address string) (net.Addr, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	listener = &limitedListener{listener, make(chan struct{}, s.Limits.Connections), s.Limits.Stall}
	if s.TLS != nil {
		listener = tls.NewListener(listener, s.TLS)
	}
	server := &http.Server{
		Handler: s.Handler, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelDebug), MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: s.Limits.Headers, ReadTimeout: s.Limits.Request, IdleTimeout: s.Limits.Stall,
	}
	context.AfterFunc(ctx, func() { server.Close() })
	go func() {
		if err := server.Serve(listener); ctx.Err() == nil {
			s.Log.Error("HTTP is no longer served: "+err.Error(), "address", address)
		}
	}()
	return listener.Addr(), nil
}

// limitedListener hangs up on connections past its limit.
type limitedListener struct {
	net.Listener
	open  chan struct{}
	stall time.Duration
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		select {
		case l.open <- struct{}{}:
			return &limitedConn{conn.(*net.TCPConn), l.stall, sync.OnceFunc(func() { <-l.open })}, nil
		default:
			conn.Close()
		}
	}
}

// limitedConn gives up on a client that stops reading.
type limitedConn struct {
	halfCloser
	stall   time.Duration
	release func()
}

// halfCloser lets the server end an answer before it drops a request that it has not read.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

func (c *limitedConn) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, 64<<10) {
		_ = c.SetWriteDeadline(time.Now().Add(c.stall)) // if it is closed, Write says so
		n, err := c.halfCloser.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (c *limitedConn) Close() error {
	c.release()
	return c.halfCloser.Close()
}
