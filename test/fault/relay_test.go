package fault_test

import (
	"io"
	"net"
	"sync"
)

// relay stands before the masters' return ports, and uses them in turn, so that a test without root can break connections.
type relay struct {
	port int
	mu   sync.Mutex
	open []net.Conn
}

func (r *rig) newRelay() *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.t.Cleanup(func() { _ = listener.Close() })
	l := &relay{port: listener.Addr().(*net.TCPAddr).Port}
	go func() {
		for turn := 0; ; turn++ {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go l.carry(near, r.Addresses("127.0.0.1", turn)[0])
		}
	}()
	return l
}

func (l *relay) carry(near net.Conn, address string) {
	defer near.Close()
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	l.mu.Lock()
	l.open = append(l.open, near)
	l.mu.Unlock()
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	_, _ = io.Copy(near, far)
}

func (l *relay) breakConnections() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.open {
		_ = conn.Close()
	}
	l.open = nil
}
