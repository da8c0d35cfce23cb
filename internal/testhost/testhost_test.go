package testhost_test

import (
	"net"
	"os"
	"testing"

	"brine/internal/testhost"
)

func TestChangesStayOnTheDisposableHost(t *testing.T) {
	const path = "/etc/brine-testhost-probe"
	t.Run("a name (with) marks", func(t *testing.T) {
		testhost.Run(t, func(t *testing.T) {
			if err := os.WriteFile(path, nil, 0o644); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile("probe", nil, 0o644); err == nil {
				t.Error("the checkout can be written")
			}
		})
	})
	if _, err := os.Stat(path); err == nil && os.Getppid() != 1 {
		t.Errorf("%s reached the real host", path)
	}
}

func TestHostHasItsOwnNetworkAndReapsOrphans(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		if name, _ := os.Hostname(); name != "testhost" || os.Getppid() != 1 {
			t.Errorf("host %q, parent %d", name, os.Getppid())
		}
		listener, err := net.Listen("tcp", "127.0.0.1:4505")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		conn, err := net.Dial("tcp", "localhost:4505")
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
		testhost.Shell(t, `orphan=$(sh -c 'true & echo $!'); while [ -e /proc/$orphan ]; do sleep 0.01; done`)
	})
}
