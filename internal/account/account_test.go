package account_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"brine/internal/account"
	"brine/internal/testhost"
)

func TestFindsRootByNameAndID(t *testing.T) {
	for _, key := range []string{"root", "0"} {
		if user, err := account.FindUser(key); err != nil || user.Name != "root" || user.UID != 0 {
			t.Errorf("%s: got %v, %v", key, user, err)
		}
	}
	if uid, err := account.UID("987654"); uid != 987654 || err != nil || account.UserName(uid) != "987654" {
		t.Errorf("a number without a name: got %d, %v", uid, err)
	}
	for _, name := range []string{"no-such-user", "", "--help", "-1", "4294967295"} {
		if _, err := account.UID(name); !account.IsNotFound(err) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestSeesEveryEditAtOnce(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		// The file keeps its inode and size, and often its time.
		for uid := 7000; uid < 7200; uid++ {
			content := fmt.Sprintf("# note\nbroken\n+nis::::::\nlena:x:%d:1::/home/lena:/bin/sh\nlena:x:1:1:::", uid)
			if err := os.WriteFile("/etc/passwd", []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
			if got, err := account.UID("lena"); got != uid {
				t.Fatalf("got uid %d, %v; want %d", got, err, uid)
			}
		}
	})
}

func TestAsksOtherNameServices(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		// Without the file's entry, only nss-systemd knows nobody.
		testhost.Shell(t, `sed -i /^nobody:/d /etc/passwd; mkdir -p /run/systemd/userdb; echo 'passwd: files systemd' >/etc/nsswitch.conf`)
		if testhost.Shell(t, "getent passwd nobody || true") == "" {
			testhost.Skip(t, "needs libnss-systemd")
		}
		if user, err := account.UserByName("nobody"); err != nil || account.UserName(user.UID) != "nobody" {
			t.Errorf("got %v, %v", user, err)
		}
		if _, err := account.UserByName("65534"); !account.IsNotFound(err) {
			t.Errorf("an id was taken for a name: %v", err)
		}
	})
}

func TestGroupIDsStartWithThePrimaryGroup(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "groupadd -g 7001 one; groupadd -g 7002 two; useradd -g two -G one,two lena")
		user, _ := account.UserByName("lena")
		if gids, err := user.GroupIDs(); !slices.Equal(gids, []int{7002, 7001}) {
			t.Errorf("got %v, %v", gids, err)
		}
	})
}

func BenchmarkUID(b *testing.B) {
	for b.Loop() {
		if _, err := account.UID("root"); err != nil {
			b.Fatal(err)
		}
	}
}
