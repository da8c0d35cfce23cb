package network

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"brine/modules/procfs"
)

type socket struct {
	Proto    string `value:"proto"`
	Received string `value:"recv-q"`
	Sent     string `value:"send-q"`
	Local    string `value:"local-address"`
	Remote   string `value:"remote-address"`
	State    string `value:"state,omitempty"`
	User     string `value:"user"`
	Inode    string `value:"inode"`
	Program  string `value:"program"`
}

// tcpStates is indexed by the kernel's number.
var tcpStates = []string{
	"UNKNOWN", "ESTABLISHED", "SYN_SENT", "SYN_RECV", "FIN_WAIT1", "FIN_WAIT2", "TIME_WAIT", "CLOSE", "CLOSE_WAIT", "LAST_ACK", "LISTEN", "CLOSING",
}

func netstat() (sockets []socket, err error) {
	const local, remote, state, queues, uid, inode = 1, 2, 3, 4, 7, 9
	holders := socketHolders()
	for _, proto := range []string{"tcp", "tcp6", "udp", "udp6"} {
		rows, err := procfs.Table("/proc/net/"+proto, inode+1)
		if unlessAbsent(err) != nil {
			return nil, err
		}
		for _, row := range rows {
			sent, received, _ := strings.Cut(row[queues], ":")
			s := socket{
				Proto: proto, Received: fmt.Sprint(hexNumber(received)), Sent: fmt.Sprint(hexNumber(sent)),
				Local: endpoint(row[local]), Remote: endpoint(row[remote]), User: row[uid], Inode: row[inode],
				Program: cmp.Or(holders["socket:["+row[inode]+"]"], "-"),
			}
			if strings.HasPrefix(proto, "tcp") {
				s.State = tcpStates[hexNumber(row[state])%uint64(len(tcpStates))]
			}
			sockets = append(sockets, s)
		}
	}
	return sockets, nil
}

func endpoint(word string) string {
	address, port, _ := strings.Cut(word, ":")
	if hexNumber(port) == 0 {
		return nativeAddress(address).String() + ":*"
	}
	return fmt.Sprintf("%s:%d", nativeAddress(address), hexNumber(port))
}

// socketHolders maps the link text of each open socket to "PID/NAME". It passes over processes that end, or that it may not see into.
func socketHolders() map[string]string {
	holders := map[string]string{}
	pids, _ := procfs.PIDs()
	for _, pid := range pids {
		files, _ := os.ReadDir(procfs.Of(pid, "fd"))
		name, _ := os.ReadFile(procfs.Of(pid, "comm"))
		for _, file := range files {
			if target, _ := os.Readlink(procfs.Of(pid, "fd/"+file.Name())); strings.HasPrefix(target, "socket:") && holders[target] == "" {
				holders[target] = strconv.Itoa(pid) + "/" + strings.TrimSpace(string(name))
			}
		}
	}
	return holders
}
