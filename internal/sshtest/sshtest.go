// Package sshtest runs OpenSSH's server on loopback, for tests and measurements. It may import fleettest.
package sshtest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"brine/internal/fleettest"

	"brine/internal/testhost"
)

// Program is the server.
const Program = "/usr/sbin/sshd"

// Server is a running sshd. It lets every user in with the key in KeyFile.
type Server struct {
	Port    int
	KeyFile string
	// KnownHosts is a file with its key.
	KnownHosts string

	process *exec.Cmd
}

// Start starts a server whose files are in dir, which users must be able to read. Each of settings is a line of sshd_config.
func Start(dir string, settings ...string) (*Server, error) {
	s := &Server{KeyFile: filepath.Join(dir, "key"), KnownHosts: filepath.Join(dir, "known_hosts")}
	hostKey, configFile := filepath.Join(dir, "host_key"), filepath.Join(dir, "sshd_config")
	for _, path := range []string{hostKey, s.KeyFile} {
		if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("ssh-keygen: %w: %s", err, out)
		}
	}
	address, err := testhost.ReserveAddress()
	if err != nil {
		return nil, err
	}
	s.Port, settings = address.Port, append(settings,
		"ListenAddress "+address.String(), "HostKey "+hostKey, "PidFile none", "StrictModes no",
		"AuthorizedKeysFile "+s.KeyFile+".pub .ssh/authorized_keys", "Subsystem sftp internal-sftp")
	public, err := os.ReadFile(hostKey + ".pub")
	if err = errors.Join(err,
		os.WriteFile(s.KnownHosts, fmt.Appendf(nil, "[127.0.0.1]:%d %s", s.Port, public), 0o644),
		os.WriteFile(configFile, []byte(strings.Join(settings, "\n")+"\n"), 0o644)); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		if err := os.MkdirAll("/run/sshd", 0o755); err != nil { // its service would make it
			return nil, err
		}
	}
	s.process = exec.Command(Program, "-D", "-f", configFile, "-E", filepath.Join(dir, "sshd.log"))
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	return s, fleettest.Eventually(func() error {
		conn, err := net.Dial("tcp", address.String())
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// Stop ends the server, and leaves its sessions to their clients.
func (s *Server) Stop() {
	_ = s.process.Process.Kill() // it may have ended by itself
	_ = s.process.Wait()
}
