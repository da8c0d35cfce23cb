package sshknownhosts_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"brine/internal/testhost"
	"brine/states/statetest"
)

// serve shows a new host key on a loopback port.
func serve(t *testing.T) (port int, key ssh.PublicKey) {
	_, private, _ := ed25519.GenerateKey(nil)
	signer, _ := ssh.NewSignerFromKey(private)
	config := &ssh.ServerConfig{NoClientAuth: true}
	config.AddHostKey(signer)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _, _, _ = ssh.NewServerConn(conn, config) // a scan hangs up once it has the key
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, signer.PublicKey()
}

func TestScannedKeysAreWhatOpenSSHFinds(t *testing.T) {
	testhost.Need(t, "ssh-keyscan", "ssh-keygen")
	port, key := serve(t)
	file := t.TempDir() + "/known"
	state := func(extra string) statetest.Case {
		return statetest.Case{
			SLS: fmt.Sprintf("127.0.0.1: {ssh_known_hosts.present: [config: %s, port: %d, %s]}", file, port, extra), Folders: []string{file},
			Verify: func(t *testing.T) {
				testhost.Expect(t, fmt.Sprintf("ssh-keygen -q -F '[127.0.0.1]:%d' -f %s | cut -d' ' -f3", port, file), base64.StdEncoding.EncodeToString(key.Marshal()))
			},
			Drift: func(t *testing.T) {
				testhost.Shell(t, fmt.Sprintf("echo '[127.0.0.1]:%d ssh-ed25519 AAAA' >%s", port, file))
			},
		}
	}
	if r := statetest.Apply(t, state("fingerprint: 'SHA256:wrong'"))[0]; !r.Failed || !strings.Contains(r.Comment, "none of their fingerprints") {
		t.Error(r)
	}
	unpinned := state("hash_known_hosts: False")
	swapKey := unpinned.Drift
	unpinned.Drift = nil
	statetest.Check(t, unpinned)
	swapKey(t)
	if r := statetest.Apply(t, unpinned)[0]; !r.Failed || !strings.Contains(r.Comment, "another key") {
		t.Errorf("a changed key was trusted: %s", r)
	}
	for _, extra := range []string{
		"fingerprint: '" + ssh.FingerprintSHA256(key) + "'",
		"fingerprint_hash_type: md5, fingerprint: '" + ssh.FingerprintLegacyMD5(key) + "'",
	} {
		statetest.Check(t, state(extra))
		testhost.Shell(t, "rm "+file)
	}
}

func TestAnOddKeyIsStoredWithAWarning(t *testing.T) {
	for _, args := range []string{"key: PUBLICKEY", "key: AAAA, fingerprint: 'aa:bb'"} {
		r := statetest.Check(t, statetest.Case{SLS: fmt.Sprintf("host: {ssh_known_hosts.present: [config: %s/known, enc: rsa, %s]}", t.TempDir(), args)})
		if len(r[0].Warnings) != 1 {
			t.Errorf("%s: warnings %q", args, r[0].Warnings)
		}
	}
}

func TestGivenKeysAndAbsent(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		const others = "@revoked old ssh-rsa DDDD\n* ssh-rsa EEEE\n"
		reset := func(t *testing.T) {
			testhost.Shell(t, "mkdir -p /etc/ssh; printf '"+others+"old,kept ssh-rsa BBBB\nnew ssh-rsa CCCC\n' >/etc/ssh/ssh_known_hosts")
		}
		reset(t)
		statetest.Check(t, statetest.Case{
			SLS: `
lena: user.present
mine: {ssh_known_hosts.present: [user: lena, key: AAAA, enc: rsa]}
new: {ssh_known_hosts.present: [key: AAAA, enc: ssh-rsa, hash_known_hosts: False]}
old: ssh_known_hosts.absent
`,
			Folders: []string{"/home", "/etc/ssh"}, Drift: reset,
			Verify: func(t *testing.T) {
				testhost.Expect(t, "cat /etc/ssh/ssh_known_hosts", others+"kept ssh-rsa BBBB\nnew ssh-rsa AAAA")
				testhost.Expect(t, "cd /home/lena/.ssh; stat -c '%a %U' known_hosts; cut -c1-3 known_hosts", "600 lena\n|1|")
			},
		})
	})
}
