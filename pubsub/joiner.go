package pubsub

import (
	"net"
	"sync"
)

// joiner lies below TLS, which writes each record of 16 KiB by itself. It makes one system call of several.
type joiner struct {
	net.Conn
	mu     sync.Mutex // TLS also writes while it reads, to answer or to complain
	joined *[]byte    // nil while writes pass straight through
}

func (j *joiner) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.joined == nil {
		return j.Conn.Write(p)
	}
	*j.joined = append(*j.joined, p...)
	return len(p), nil
}

// join sends all that write writes in one go.
func (j *joiner) join(write func() error) error {
	buffer := borrow()
	defer giveBack(buffer)
	j.mu.Lock()
	j.joined = buffer
	j.mu.Unlock()
	err := write()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.joined = nil; err == nil {
		_, err = j.Conn.Write(*buffer)
	}
	return err
}
