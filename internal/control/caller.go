package control

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"brine/internal/account"
)

// Caller is who asks, by the kernel's word or by a password.
type Caller struct {
	UID  int
	Name string
	// External is set for a user of external_auth, who has no account on this host.
	External bool
	// Who is the name for the audit trail, with the user who logged in if that is another, as under sudo.
	Who string
}

// CallerOf identifies the process at the other end of a socket.
func CallerOf(conn *net.UnixConn) (Caller, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return Caller{}, err
	}
	var peer *unix.Ucred
	controlErr := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err := errors.Join(controlErr, err); err != nil {
		return Caller{}, err
	}
	return caller(int(peer.Uid), int(peer.Pid)), nil
}

// Self identifies this process.
func Self() Caller { return caller(os.Geteuid(), os.Getpid()) }

// External identifies a user of external_auth, who asks from an address.
func External(name, address string) Caller {
	return Caller{UID: -1, Name: name, External: true, Who: fmt.Sprintf("%s (through the API, from %s)", name, address)}
}

func caller(uid, pid int) Caller {
	c := Caller{UID: uid, Name: account.UserName(uid)}
	c.Who = c.Name
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/loginuid", pid)) // not every kernel keeps one
	if login, err := strconv.ParseInt(string(text), 10, 32); err == nil && int(login) != uid {
		c.Who = fmt.Sprintf("%s (logged in as %s)", c.Name, account.UserName(int(login)))
	}
	return c
}
