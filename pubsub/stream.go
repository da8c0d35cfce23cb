package pubsub

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

// ZMTP's framing.
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2
	flagCommand  = 4
)

// stream stands between the network and the ZMTP library. It checks each frame
// header before the library allocates for it, and joins the library's small
// writes into one.
type stream struct {
	net.Conn
	limit   atomic.Int64  // of one message
	silence time.Duration // how long a read or write may make no progress; 0 for ever
	deaf    bool          // the peer has nothing to say, so reads may take for ever
	open    bool          // the handshake is over

	header   [9]byte
	unread   []byte // of header
	body     int64  // bytes left of the frame
	received int64  // bytes announced of the message
	frames   int

	takeTurn func() (end func(), err error) // before a large message; nil if none need wait
	endTurn  func()

	unsent *[]byte
	below  *joiner // nil without TLS
}

func (s *stream) Read(p []byte) (n int, err error) {
	if !s.open {
		if err := s.flush(); err != nil {
			return 0, err
		}
	}
	if len(s.unread) == 0 && s.body == 0 {
		if err := s.readHeader(); err != nil {
			return 0, err
		}
	}
	if len(s.unread) > 0 {
		n = copy(p, s.unread)
		s.unread = s.unread[n:]
		return n, nil
	}
	n, err = timedReader{s}.Read(p[:min(int64(len(p)), s.body)])
	s.body -= int64(n)
	return n, err
}

func (s *stream) readHeader() error {
	header := s.header[:2]
	if _, err := io.ReadFull(timedReader{s}, header); err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		header = s.header[:]
		if _, err := io.ReadFull(timedReader{s}, header[2:]); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	limit := s.limit.Load()
	if s.frames++; size > maxFrame || s.received+int64(size) > limit || s.frames > MaxMessage/maxFrame+1 {
		return fmt.Errorf("the peer announced a message of more than %d bytes", limit)
	}
	if s.open && flags&flagCommand != 0 {
		return errors.New("the peer sent a command after the handshake")
	}
	if s.received+int64(size) > MaxRequest && s.takeTurn != nil && s.endTurn == nil {
		var err error
		if s.endTurn, err = s.takeTurn(); err != nil {
			return err
		}
	}
	s.unread, s.body = header, int64(size)
	if s.received += s.body; flags&flagMore == 0 {
		s.received, s.frames = 0, 0
	}
	return nil
}

// handOver returns what ends the turn of the last message, if that took one.
func (s *stream) handOver() (endTurn func()) {
	if endTurn, s.endTurn = s.endTurn, nil; endTurn == nil {
		return func() {}
	}
	return endTurn
}

// ErrSilent says that a peer has sent nothing, not even a heartbeat, for Silence.
var ErrSilent = fmt.Errorf("the peer has been silent for %v", Silence)

type timedReader struct{ *stream }

func (r timedReader) Read(p []byte) (int, error) {
	if r.silence == 0 || r.deaf {
		return r.Conn.Read(p)
	}
	deadline := time.Now().Add(r.silence)
	if err := r.SetReadDeadline(deadline); err != nil {
		return 0, err
	}
	n, err := r.Conn.Read(p)
	// A process that was frozen finds old jobs in its socket, which the master has given up on.
	if errors.Is(err, os.ErrDeadlineExceeded) || time.Now().After(deadline) {
		return 0, ErrSilent
	}
	return n, err
}

const (
	recordSize = 16 << 10 // of TLS
	burstSize  = 8 * recordSize
)

func (s *stream) Write(p []byte) (int, error) {
	if s.unsent != nil && len(*s.unsent)+len(p) > recordSize {
		if err := s.flush(); err != nil {
			return 0, err
		}
	}
	if len(p) > recordSize {
		return len(p), s.writeThrough(p)
	}
	if s.unsent == nil {
		s.unsent = borrow()
	}
	*s.unsent = append(*s.unsent, p...)
	return len(p), nil
}

func (s *stream) flush() error {
	if s.unsent == nil {
		return nil
	}
	err := s.writeThrough(*s.unsent)
	giveBack(s.unsent)
	s.unsent = nil
	return err
}

// writeThrough renews the deadline for each burst, so that a slow link is not taken for a dead one.
func (s *stream) writeThrough(p []byte) error {
	for burst := range slices.Chunk(p, burstSize) {
		if s.silence > 0 {
			if err := s.SetWriteDeadline(time.Now().Add(s.silence)); err != nil {
				return err
			}
		}
		if err := s.writeBurst(burst); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) writeBurst(p []byte) error {
	write := func() error {
		_, err := s.Conn.Write(p)
		return err
	}
	if s.below == nil || len(p) <= recordSize {
		return write()
	}
	return s.below.join(write)
}
