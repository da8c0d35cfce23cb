package pubsub

import (
	"bufio"
	"net"
	"time"
)

// localBacklog is generous, because an operator's pager may stop reading for any time.
const localBacklog = 1 << 30

// readingAhead takes many small messages in one system call, as TLS does.
type readingAhead struct {
	net.Conn
	ahead *bufio.Reader
}

func (r readingAhead) Read(p []byte) (int, error) { return r.ahead.Read(p) }

// OpenLocal speaks on a Unix socket, where the kernel says who the peer is and when it is gone.
func OpenLocal(network net.Conn, socket Socket) (*Conn, error) {
	_ = network.SetDeadline(time.Now().Add(HandshakeTime)) // fails only once it is closed
	c, err := open(network, readingAhead{network, bufio.NewReader(network)}, socket)
	if err != nil {
		_ = network.Close()
		return nil, err
	}
	c.backlog.limit = localBacklog
	return c, nil
}
