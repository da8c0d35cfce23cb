package testhost

import (
	"net"

	"golang.org/x/sys/unix"
)

// ReserveAddress returns a port on loopback for a server that starts later, or several times. It stays bound
// while the process lives: a server may listen on it, and the kernel hands it to nobody who asks for any port.
func ReserveAddress() (*net.TCPAddr, error) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	loopback := [4]byte{127, 0, 0, 1}
	if err := unix.Bind(socket, &unix.SockaddrInet4{Addr: loopback}); err != nil {
		return nil, err
	}
	bound, err := unix.Getsockname(socket)
	if err != nil {
		return nil, err
	}
	address := &net.TCPAddr{IP: loopback[:], Port: bound.(*unix.SockaddrInet4).Port}
	return address, unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
}
