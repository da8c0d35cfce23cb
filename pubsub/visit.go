package pubsub

import (
	"io"
	"net"
	"time"

	"brine/internal/pack"
	"brine/keys"
)

// What ctl asks of a minion that it has started over SSH. The minion asks for
// its files and pillar as it would ask a master.
var (
	// BeginVisit comes first, and once.
	BeginVisit = Call[Visit, Nothing]{Kind: "visit"}
	// Survey returns once the minion has reported its grains.
	Survey = Call[Nothing, Nothing]{Kind: "survey"}
	RunJob = Call[Job, Result]{Kind: "job", Large: true}
	// Install makes the minion a service of its host, with these settings. It returns the service's key.
	Install = Call[Installation, keys.Public]{Kind: "installation"}
)

// Visit is what a minion with no files of its own needs to know.
type Visit struct {
	Own     pack.Value // its settings, with its id
	Welcome Welcome
	// Key is a private key in PEM form. It seals what the minion remembers of its runs, and is never written to its disk.
	Key []byte
}

// Installation describes a minion's service.
type Installation struct {
	Settings pack.Value
	Master   keys.Public
}

// OpenPipe speaks on a stream to a peer that the caller has identified, and which it closes if the peer hangs.
func OpenPipe(stream io.ReadWriteCloser, socket Socket) (*Conn, error) {
	c, err := OpenLocal(pipe{stream}, socket)
	if err == nil {
		c.Trust()
	}
	return c, err
}

// pipe is a net.Conn with no addresses and no deadlines.
type pipe struct{ io.ReadWriteCloser }

func (pipe) LocalAddr() net.Addr              { return &net.UnixAddr{Name: "pipe"} }
func (p pipe) RemoteAddr() net.Addr           { return p.LocalAddr() }
func (pipe) SetDeadline(time.Time) error      { return nil }
func (pipe) SetReadDeadline(time.Time) error  { return nil }
func (pipe) SetWriteDeadline(time.Time) error { return nil }
