package control

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"brine/internal/config"
	"brine/pubsub"
)

const socketName = "brine.sock"

// atSocket calls use with a short name for the socket, because an address holds only 107 bytes.
func atSocket(c *config.Config, use func(address string) error) error {
	dir, err := unix.Open(c.Text("sock_dir"), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(dir)
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir, socketName))
}

// Listen opens the master's socket. Other users can reach it only if it is open to all.
func Listen(c *config.Config, openToAll bool) (listener *net.UnixListener, err error) {
	path, dirMode, mode := c.Path("sock_dir", socketName), fs.FileMode(0o750), fs.FileMode(0o600)
	if openToAll {
		dirMode, mode = 0o755, 0o666
	}
	_ = os.Remove(path) // left by a master that was killed; the caller holds the lock
	if err := errors.Join(os.MkdirAll(c.Text("sock_dir"), 0o755), os.Chmod(c.Text("sock_dir"), dirMode)); err != nil {
		return nil, err
	}
	err = atSocket(c, func(address string) error {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", path, err)
	}
	listener.SetUnlinkOnClose(false)
	return listener, os.Chmod(path, mode)
}

// ErrNoMaster says that nothing listens on the master's socket.
var ErrNoMaster = errors.New("the master is not running")

// Dial connects to the master on this host. Mux, which may be empty, serves the connection.
func Dial[P any](c *config.Config, mux *pubsub.Mux[P], peer P) (*pubsub.Conn, error) {
	var network net.Conn
	err := atSocket(c, func(address string) (err error) {
		network, err = net.Dial("unix", address)
		return err
	})
	switch path := c.Path("sock_dir", socketName); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return nil, fmt.Errorf("%w: nothing listens on %s; start it, or name its settings with -c", ErrNoMaster, path)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("you may not use %s; run this as root or as the master's user, or ask to be added to publisher_acl", path)
	case err != nil:
		return nil, fmt.Errorf("cannot connect to %s: %w", path, err)
	}
	conn, err := pubsub.OpenLocal(network, pubsub.Dealer)
	if err != nil {
		return nil, fmt.Errorf("the master does not answer: %w", err)
	}
	conn.Trust()
	go mux.Serve(conn, peer) //nolint:errcheck // the reason is also the cause of conn.Context
	return conn, nil
}
