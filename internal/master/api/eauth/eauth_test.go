package eauth

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"brine/internal/config"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/keys"
)

const annsLine = "ann:$apr1$u99R/wva$InkVltXHP4UXJukB5FGMA0" // for "open sesame"

var (
	ann  = Credentials{User: "ann", Password: "open sesame", Backend: Backend}
	here = netip.MustParseAddr("192.0.2.1")
)

// open returns the Authority of a master that has its key and its htpasswd file in dir.
func open(t *testing.T, dir, users string, settings ...any) (*Authority, error) {
	path := filepath.Join(dir, "htpasswd")
	pair, err := keys.LoadPair(dir, "master")
	if err := errors.Join(err, os.WriteFile(path, []byte(users), 0o600)); err != nil {
		t.Fatal(err)
	}
	sealer, _ := pair.Sealer()
	backends := value.MapOf("file", value.MapOf("^filename", path, "^filetype", "htpasswd"))
	return New(config.New(config.Master, value.MapOf("cachedir", t.TempDir(), "external_auth", backends)).With(settings...), sealer)
}

func TestHashesOfHtpasswd(t *testing.T) {
	testhost.Need(t, "htpasswd")
	for flag, taken := range map[string]bool{"-B": true, "-m": true, "-2": true, "-5": true, "-s": false, "-d": false, "-p": false} {
		command := exec.Command("htpasswd", "-ni", flag, "ånn")
		command.Stdin = strings.NewReader("pä:ss$")
		line, _ := command.Output()
		a, err := open(t, t.TempDir(), "\ufeff# users\r\n\r\n"+strings.TrimSpace(string(line))+"\r\n"+annsLine)
		if !taken {
			if err == nil || !strings.Contains(err.Error(), "htpasswd:3:") || strings.Contains(err.Error(), "ss$") {
				t.Errorf("%s: %v", flag, err)
			}
			continue
		}
		for given, want := range map[[2]string]error{{"ånn", "pä:ss$"}: nil, {"ånn", "pä:ss"}: ErrPassword, {"nobody", "pä:ss$"}: ErrPassword} {
			if _, err := a.Login(t.Context(), Credentials{User: given[0], Password: given[1], Backend: Backend}, here); !errors.Is(err, want) {
				t.Errorf("%s, %s: %v", flag, given, err)
			}
		}
	}
}

func TestATokenHoldsAtEveryMasterWithTheKey(t *testing.T) {
	dir := t.TempDir()
	first, _ := open(t, dir, annsLine)
	second, _ := open(t, dir, annsLine)
	stranger, _ := open(t, t.TempDir(), annsLine)
	session, _ := first.Login(t.Context(), ann, here)
	expect := func(why string, a *Authority, want error) {
		if _, err := a.Resume(first.Token(session)); !errors.Is(err, want) {
			t.Errorf("%s: %v", why, err)
		}
	}
	expect("another key", stranger, ErrToken)
	expect("the same key", second, nil)
	if err := first.Logout(session); err != nil {
		t.Fatal(err)
	}
	expect("logged out", first, ErrToken)
	expect("logged out elsewhere", second, nil)
	_, _ = open(t, dir, annsLine+"x")
	expect("a new password", second, ErrToken)
}

func TestTokensExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for override, lifetime := range map[value.Value]time.Duration{
			value.Bool(false): time.Minute, value.Bool(true): time.Hour,
			value.MapOf("file", []string{"ann"}): time.Hour, value.MapOf("file", []string{"bob"}): time.Minute,
		} {
			a, _ := open(t, t.TempDir(), annsLine, "token_expire", 60, "token_expire_user_override", override)
			given := ann
			given.Lifetime = 3600
			session, _ := a.Login(t.Context(), given, here)
			time.Sleep(lifetime - time.Second)
			_, before := a.Resume(a.Token(session))
			time.Sleep(time.Second)
			if _, after := a.Resume(a.Token(session)); before != nil || !errors.Is(after, ErrToken) {
				t.Errorf("%s: %v, and then %v", value.Repr(override), before, after)
			}
		}
	})
}

func TestGuessesAreLimitedForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, _ := open(t, t.TempDir(), annsLine)
		for i := range failuresOfNetwork {
			_, _ = a.Login(t.Context(), Credentials{User: fmt.Sprint(i)}, netip.MustParseAddr(fmt.Sprintf("2001:db8::%d", i)))
		}
		guesser := netip.MustParseAddr("2001:db8::ffff")
		_, limited := a.Login(t.Context(), ann, guesser)
		_, elsewhere := a.Login(t.Context(), ann, here)
		time.Sleep(time.Minute)
		if _, later := a.Login(t.Context(), ann, guesser); !errors.Is(limited, ErrTooMany) || elsewhere != nil || later != nil {
			t.Errorf("got %v, %v and %v", limited, elsewhere, later)
		}
	})
}

func FuzzNoLineTakesAnyPassword(f *testing.F) {
	for _, text := range []string{annsLine, "a:", "a", "a:$apr1$", "a:$apr1$$", "a:$2y$", "a:$6$", "a:$5$$", "a:$2y$04$"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range parseEntries(text) {
			if e.opens("") || e.opens(e.hash) {
				t.Errorf("%q lets anybody in", e.hash)
			}
		}
	})
}
