package gitfs_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"brine/internal/testhost"
)

const password = `se"sa me'$x\n`

// server serves the site's repositories to ada, through git's own CGI program.
func (s *site) server() *httptest.Server {
	git, _ := exec.LookPath("git") // newSite has found it
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, given, _ := r.BasicAuth()
		if user == "ada" && given == password {
			backend.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		http.Error(w, "no entry with "+given, http.StatusUnauthorized)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Cleanup(server.Close)
	s.Setenv("no_proxy", "127.0.0.1")
	return server
}

func TestHTTP(t *testing.T) {
	s := newSite(t)
	s.commit("repo", "master", map[string]string{"a": "a"})
	plain, secure := s.server(), s.server()
	plain.Start()
	secure.StartTLS()
	// This git notes its arguments, and the user's settings would store any password.
	s.shell(`mkdir bin; printf '#!/bin/sh\necho "$@" >>%s/commands\nexec %s "$@"\n' "$PWD" "$(command -v git)" >bin/git; chmod +x bin/git
		git config -f gitconfig credential.helper "store --file $PWD/stored"`)
	t.Setenv("PATH", s.dir+"/bin:"+os.Getenv("PATH"))
	t.Setenv("GIT_CONFIG_GLOBAL", s.dir+"/gitconfig")
	login := fmt.Sprintf("user: ada, password: %q", password)
	inURL := strings.Replace(plain.URL, "//", "//ada:se%22sa%20me'$x%5Cn@", 1)
	var said string
	for i, c := range []struct{ url, options, fault string }{
		{plain.URL + "/repo", login + ", insecure_auth: true", ""},
		{inURL + "/repo", "", ""},
		{secure.URL + "/repo", login + ", ssl_verify: false", ""},
		{secure.URL + "/repo", login, "certificate"},
		{plain.URL + "/repo", "", "terminal prompts disabled"},
		{strings.Replace(plain.URL, "//", "//ada:sa%20meWrong@", 1) + "/repo", "", "Authentication failed"},
		{inURL + "/other", "", "not found"},
	} {
		opened := s.open(fmt.Sprintf("{cachedir: DIR/cache/%d, gitfs_remotes: [%q: [%s]]}", i, c.url, c.options))
		if c.fault == "" {
			s.reads(s.job(opened), map[string]string{"base:a": "a"})
			continue
		}
		_, err := s.job(opened).Envs()
		s.fails(err, c.fault)
		said += fmt.Sprint(err)
	}
	said += s.log.String() + s.shell("cat commands; ls; grep -r 'sa.*me.*x' cache || true")
	if strings.Contains(said, "sa me") || strings.Contains(said, "sa%20me") || strings.Contains(said, "stored") {
		t.Errorf("a password shows:\n%s", said)
	}
}

func TestARedirectGetsNoPassword(t *testing.T) {
	s := newSite(t)
	s.commit("repo", "master", map[string]string{"a": "a"})
	other := s.server()
	other.Start()
	first := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.RequestURI, http.StatusFound)
	}))
	defer first.Close()
	_, err := s.job(s.open(fmt.Sprintf("gitfs_remotes: ['%s/repo': [user: ada, password: %q, insecure_auth: true]]", first.URL, password))).Envs()
	s.fails(err, "terminal prompts disabled")
}

func TestAHungRemoteTimesOut(t *testing.T) {
	s := newSite(t)
	s.commit("repo", "master", map[string]string{"a": "a"})
	var hung atomic.Bool
	server := s.server()
	working := server.Config.Handler
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hung.Load() {
			<-r.Context().Done() // which needs git and its helper to end
			return
		}
		working.ServeHTTP(w, r)
	})
	server.Start()
	settings := fmt.Sprintf("gitfs_remotes: ['%s/repo': [user: ada, password: %q, insecure_auth: true]]\n", server.URL, password)
	s.update(s.open(settings))
	hung.Store(true)
	impatient := s.open(settings + "git_fetch_timeout: 0.3")
	s.reads(s.job(impatient), map[string]string{"base:a": "a"})
	s.fails(impatient.Git.UpdateStates(t.Context(), nil), "longer than git_fetch_timeout")
}

func TestSSH(t *testing.T) {
	testhost.Need(t, "ssh", "sshd")
	testhost.Run(t, func(t *testing.T) {
		s := newSite(t)
		s.commit("repo", "master", map[string]string{"a": "a"})
		s.shell(`ssh-keygen -qt ed25519 -N '' -f host; ssh-keygen -qt ed25519 -N '' -f open; ssh-keygen -qt ed25519 -a 1 -N "it's mine" -f 'locked key'
			cat open.pub 'locked key.pub' >authorized; mkdir -p /run/sshd ~/.ssh; usermod -p '*' root
			/usr/sbin/sshd -f /dev/null -h "$PWD/host" -o ListenAddress=127.0.0.1 -o StrictModes=no -o AuthorizedKeysFile="$PWD/authorized"
			until ssh-keyscan -t ed25519 127.0.0.1 2>/dev/null | grep . >scanned; do sleep 0.05; done`)
		fetch := func(options string) error {
			return s.open("gitfs_remotes: ['root@127.0.0.1:DIR/repo': ["+options+"]]").Git.UpdateStates(t.Context(), nil)
		}
		const locked = `privkey: DIR/locked key, pubkey: DIR/locked key.pub, passphrase: "it's mine"`
		s.fails(fetch("privkey: DIR/open"), "Host key verification failed")
		s.fails(fetch(locked), "Host key verification failed")
		s.shell("cp scanned ~/.ssh/known_hosts")
		for _, options := range []string{"privkey: DIR/open", locked} {
			if err := fetch(options); err != nil {
				t.Errorf("with %s: %v", options, err)
			}
		}
		s.fails(fetch("privkey: DIR/locked key, passphrase: wrong"), "Permission denied")
		s.fails(fetch("privkey: DIR/locked key"), "Permission denied")
	})
}
