package ssh_test

import (
	"slices"
	"testing"

	"brine/modules/ssh"
)

func TestOptionsMayQuoteAnything(t *testing.T) {
	k, ok := ssh.ParseAuthKey("command=\"echo \\\"ssh-rsa BBBB\\\", ok\",no-pty\tsk-ssh-ed25519@openssh.com  AAAA two words\r\n")
	if !ok || k.Key != "AAAA" || k.Comment != "two words" || !slices.Equal(k.Options, []string{`command="echo \"ssh-rsa BBBB\", ok"`, "no-pty"}) {
		t.Errorf("got %#v", k)
	}
}

func TestEditingKeepsOtherLines(t *testing.T) {
	content, statuses := ssh.SetAuthKeys("# ssh-rsa AAAA\r\n\r\nssh-rsa AAAA old\r\nodd line", []ssh.AuthKey{
		{Type: "ssh-rsa", Key: "AAAA", Comment: "new"}, {Type: "ssh-rsa", Key: "BBBB", Comment: "b"},
	})
	if content != "# ssh-rsa AAAA\r\n\r\nssh-rsa AAAA new\r\nodd line\r\nssh-rsa BBBB b\r\n" || statuses["AAAA"] != ssh.Update || statuses["BBBB"] != ssh.Add {
		t.Errorf("got %q, %v", content, statuses)
	}
}

func TestAKeyCannotBringAnother(t *testing.T) {
	for _, k := range []ssh.AuthKey{
		{Type: "rsa", Key: "AAAA", Comment: "x\nssh-rsa BBBB"},
		{Type: "rsa", Key: "AAAA", Options: []string{"ssh-rsa BBBB"}},
		{Type: "rsa", Key: "AAAA\nBBBB"},
		{Type: "ssh-rsa BBBB", Key: "AAAA"},
	} {
		if _, err := k.Checked(); err == nil {
			t.Errorf("%q was taken", k)
		}
	}
}

func FuzzAuthKeysConverge(f *testing.F) {
	f.Add("from=\"a,b\" ssh-rsa AAAA x", "no-pty ssh-rsa AAAA\nssh-rsa BBBB")
	f.Fuzz(func(t *testing.T, line, content string) {
		parsed, _ := ssh.ParseAuthKey(line)
		k, err := parsed.Checked()
		if err != nil {
			return
		}
		once, _ := ssh.SetAuthKeys(content, []ssh.AuthKey{k})
		if twice, statuses := ssh.SetAuthKeys(once, []ssh.AuthKey{k}); twice != once || statuses[k.Key] != ssh.Exists {
			t.Errorf("%q became %q", once, twice)
		}
	})
}
