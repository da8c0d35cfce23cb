package sshauth_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestPresentAndAbsent(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		statetest.Check(t, statetest.Case{
			SLS: `
lena: user.present
AAAA: {ssh_auth.present: [user: lena, enc: ed25519, comment: laptop]}
'from="a,b" ssh-rsa BBBB my desk': {ssh_auth.present: [user: lena]}
team: {ssh_auth.present: [user: lena, source: salt://team.pub, options: [no-pty]]}
again: {ssh_auth.present: [name: ssh-ed25519 AAAA laptop, user: lena]}
EEEE: {ssh_auth.absent: [user: lena]}
FFFF: {ssh_auth.absent: [user: no-such-user]}
/home/lena/.ssh/config: {file.managed: [contents: x]}
`,
			Tree: map[string]string{"team.pub": "\uFEFFssh-rsa CCCC c\r\n# note\r\nrestrict ssh-rsa DDDD d"}, Folders: []string{"/home"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "cd /home/lena/.ssh; stat -c '%a %U' . authorized_keys; cat authorized_keys",
					"700 lena\n600 lena\nssh-ed25519 AAAA laptop\nfrom=\"a,b\" ssh-rsa BBBB my desk\nno-pty ssh-rsa CCCC c\nrestrict ssh-rsa DDDD d")
			},
			Drift: func(t *testing.T) {
				testhost.Shell(t, `printf 'no-pty ssh-ed25519 AAAA\nssh-rsa EEEE' >/home/lena/.ssh/authorized_keys`)
			},
		})
	})
}

func TestManageRemovesOtherKeysFromTheNamedFile(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		statetest.Check(t, statetest.Case{
			SLS: "keys: {ssh_auth.manage: [user: daemon, config: /etc/keys/%u, ssh_keys: [AAAA a, ssh-ed25519 BBBB b]]}", Folders: []string{"/etc/keys"},
			Verify: func(t *testing.T) { testhost.Expect(t, "cat /etc/keys/daemon", "ssh-rsa AAAA a\nssh-ed25519 BBBB b") },
			Drift:  func(t *testing.T) { testhost.Shell(t, "echo ssh-rsa CCCC stranger >>/etc/keys/daemon") },
		})
	})
}

func TestAUsersLinksLeadOnlyToTheirOwnFiles(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "useradd -m lena; mkdir /other; echo ssh-rsa BBBB other >/other/authorized_keys")
		c := statetest.Case{SLS: "AAAA: {ssh_auth.present: [user: lena, comment: a]}\nBBBB: {ssh_auth.absent: [user: lena]}"}
		arrange := func(script string) {
			testhost.Shell(t, "cd /home/lena; rm -rf .ssh; "+script+"; find . ! -type f -exec chown -h lena {} +")
		}
		for _, script := range []string{
			"ln -s /other .ssh",
			"mkdir .ssh; ln -s ../../../other/authorized_keys .ssh",
			"mkdir .ssh; ln -s /other/new .ssh/authorized_keys",
			"mkdir .ssh; ln /other/authorized_keys .ssh",
			"ln -s /other/new/folder .ssh",
			"mkdir .ssh; mkfifo .ssh/authorized_keys",
			"mkfifo .ssh",
			"ln -s .ssh .ssh",
		} {
			arrange(script)
			if r := statetest.Apply(t, c); !r[0].Failed || r[0].Changed() || r[1].Changed() {
				t.Errorf("%s:\n%s", script, r)
			}
			testhost.Expect(t, "ls -A /other; cat /other/*", "authorized_keys\nssh-rsa BBBB other")
		}
		arrange("mkdir -p dotfiles/ssh; ln -s /home/lena/dotfiles/ssh .ssh")
		statetest.Check(t, c)
		testhost.Expect(t, "cat /home/lena/dotfiles/ssh/authorized_keys", "ssh-rsa AAAA a")
	})
}
