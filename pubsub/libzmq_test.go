package pubsub

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"os/exec"
	"testing"

	"brine/internal/testhost"
)

// tunnel returns an address that carries one plain connection to the port, inside TLS.
func (p *port) tunnel() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	p.t.Cleanup(func() { _ = listener.Close() })
	config := &tls.Config{Certificates: []tls.Certificate{newCertificate(p.t)}, InsecureSkipVerify: true}
	go func() {
		plain, err := listener.Accept()
		if err != nil {
			return
		}
		secure := must(tls.Dial("tcp", p.address, config))
		defer secure.Close()
		go io.Copy(plain, secure) //nolint:errcheck // ends with the connection
		_, _ = io.Copy(secure, plain)
	}()
	return listener.Addr().String()
}

func TestTalksToLibzmq(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import zmq, msgpack").Run() != nil {
		testhost.Skip(t, "needs Debian's python3-zmq and python3-msgpack")
	}
	router, publisher := listen(t, Router), listen(t, Pub)
	go func() { _ = serveEcho(<-router.peers) }()
	go func() {
		c := <-publisher.peers
		context.AfterFunc(t.Context(), c.Close)
		if _, err := c.AwaitSubscription(); err == nil {
			c.Post(Published.With(Job{JID: "1", Payload: make([]byte, 3*maxFrame)}))
		}
	}()
	output, err := exec.CommandContext(t.Context(), python, "testdata/libzmq.py", router.tunnel(), publisher.tunnel()).CombinedOutput()
	if want := `['reply', 7, {'\xe9': [1, -300, 2.5, None, b'\xff']}]` + "\njob 1 3145728\n"; err != nil || string(output) != want {
		t.Errorf("got %v:\n%s\nwant\n%s", err, output, want)
	}
}
