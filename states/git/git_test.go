package git_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"strings"
	"testing"

	"brine/states/toolplan/tooltest"
)

// The remote has main at "two", the annotated tag v1 at "one", and dev at "dev".
const setup = `
git config --system user.name A; git config --system user.email a@example.invalid; git config --system protocol.file.allow always
printf '#!/bin/sh -e\ncd "$1"; echo "$2" >"${3:-file}"; git add -f .; git commit -qm "$2"\n' >/usr/local/bin/commit; chmod +x /usr/local/bin/commit
git init -q -b main /srv/origin; cd /srv/origin
commit . one; git tag -am v1 v1; commit . two; git checkout -qb dev; commit . dev; git checkout -q main`

func on(t *testing.T, test func(h *tooltest.Host)) {
	t.Helper()
	tooltest.On(t, "git", setup, func(h *tooltest.Host) {
		h.Folders = []string{"/srv"}
		test(h)
	})
}

func state(function, args string) string {
	return "app: {git." + function + ": [name: 'file:///srv/origin', target: /srv/app, " + args + "]}"
}

func TestLatestFollows(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Converges(state("latest", "rev: v1"), "rm -r /srv/app")
		h.Same(h.Shell("cat /srv/app/file"), "one")
		h.Converges(state("latest", ""), "commit /srv/origin three")
		h.Converges(state("latest", "rev: dev, branch: dev"), "cd /srv/app; git checkout -q main; git remote set-url origin /elsewhere")
		h.Same(h.Shell("cd /srv/app; cat file; git rev-parse --abbrev-ref @{u}; git remote get-url origin"), "dev\norigin/dev\nfile:///srv/origin")

		h.Shell("git -C /srv/origin tag v2; git -C /srv/origin tag -d v1")
		h.Same(h.Converges(state("latest", "rev: dev"), ""), "{'deleted_tags': ['v1'], 'new_tags': ['v2']}")
		id := h.Shell("commit /srv/origin four; git -C /srv/origin rev-parse HEAD")
		h.Converges(state("latest", "branch: main, rev: '"+id[:12]+"'"), "")
		h.Shell("commit /srv/origin five")
		h.Converges(state("latest", "update_head: False"), "")
		h.Same(h.Shell("cd /srv/app; cat file; git show origin/main:file"), "four\nfive")
		h.Fails(state("latest", "rev: ghost"), "No revision matching 'ghost'")
		h.Fails(state("latest", "branch: --detach"), "looks like an option")
	})
}

func TestLatestKeepsLocalWork(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Apply(state("latest", ""))
		h.Shell("echo mine >/srv/app/file")
		h.Apply(state("latest", "force_reset: remote-changes"))
		h.Same(h.Shell("cat /srv/app/file"), "mine")
		h.Fails(state("latest", "rev: dev, branch: dev"), "force_checkout")
		h.Same(h.Converges(state("latest", "force_reset: True"), ""), "{'forced update': True}")

		h.Shell("commit /srv/origin theirs ignored; cd /srv/app; echo ignored >.git/info/exclude; echo mine >ignored")
		h.Fails(state("latest", ""), "would be overwritten")
		h.Shell("cd /srv/app; commit . local; git tag work")
		h.Fails(state("latest", ""), "not a fast-forward")
		h.Converges(state("latest", "force_reset: remote-changes"), "")
		h.Same(h.Shell("git -C /srv/app show work:ignored"), "mine")

		h.Shell("cd /srv/app; git checkout -q --detach; commit . stranded")
		h.Fails(state("latest", "branch: main"), "on no branch")
		h.Shell("git -C /srv/origin commit -q --amend -m rewritten")
		h.Fails(state("latest", "branch: main, force_checkout: True, force_reset: remote-changes"), "force_fetch")
		h.Converges(state("latest", "branch: main, force_checkout: True, force_reset: True, force_fetch: True"), "")

		h.Shell("rm -r /srv/app/.git")
		h.Fails(state("latest", ""), "force_clone")
		h.Converges(state("latest", "force_clone: True"), "")
	})
}

func TestLatestKindsOfClone(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		for _, args := range []string{"mirror: True", "bare: True, remote: origin", "depth: 1, rev: main", "remote: up, rev: main, branch: mine, fetch_tags: False"} {
			h.Converges(state("latest", args), "commit /srv/origin '"+args+"'")
			h.Same(h.Shell("git -C /srv/app show HEAD:file; rm -r /srv/app"), args)
		}
		h.Shell("git init -q /srv/lib; commit /srv/lib lib; cd /srv/origin; git submodule -q add /srv/lib; git commit -qm lib")
		h.Converges(state("latest", "submodules: True"), "git -C /srv/app submodule deinit --all")
		h.Same(h.Shell("cat /srv/app/lib/file; rm -r /srv/app"), "lib")

		h.Shell("git config --system safe.directory '*'")
		h.Converges("u: {user.present: [name: dev]}\n/srv/app: {file.directory: [user: dev]}\n"+state("latest", "user: dev"), "")
		h.Same(h.Shell("stat -c %U /srv/app/file"), "dev")
	})
}

func TestCredentialsStayHidden(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		backend := &cgi.Handler{Path: "/usr/bin/git", Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=/srv", "GIT_HTTP_EXPORT_ALL=1"}}
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user == "ada" && password == "hunter2'$x" {
				backend.ServeHTTP(w, r)
				return
			}
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		}))
		defer server.Close()
		h.Shell("git config --system http.sslVerify false; git config --system http.proxy ''; git config --system credential.helper 'store --file /srv/stored'")
		commands := h.Spy("git")
		sls := "app: {git.latest: [name: '" + server.URL + "/origin', target: /srv/app, https_user: ada, https_pass: \"hunter2'$x\"]}"
		h.Converges(sls, "commit /srv/origin three")
		h.Fails(strings.Replace(sls, "hunter2", "wrong", 1), "Authentication failed")
		result := h.Apply("app: {git.cloned: [name: '" + strings.Replace(server.URL, "//", "//ada:hunter2%27$x@", 1) + "/origin', target: /srv/other]}")
		if seen := commands() + result.Comment + h.Shell("cat /srv/*/.git/config; ls /srv"); strings.Contains(seen, "hunter2") || strings.Contains(seen, "stored") {
			t.Error(seen)
		}
	})
}

func TestIdentityFromTheTree(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		// This ssh notes its key, and runs the remote's command here.
		h.Shell(`printf '#!/bin/sh\nfor word; do [ "$last" = -i ] && stat -c %%a $word >/tmp/key && cat $word >>/tmp/key; last=$word; done\nexec sh -c "$last"\n' >/usr/local/bin/ssh; chmod +x /usr/local/bin/ssh`)
		h.Tree = map[string]string{"id": "the key"}
		h.Converges("app: {git.latest: [name: 'git@localhost:/srv/origin', target: /srv/app, identity: 'salt://id']}", "")
		h.Same(h.Shell("cat /tmp/key; ls /tmp | grep handout || true"), "600\nthe key")
	})
}

func TestClonedDetachedPresent(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Converges(state("cloned", "branch: dev"), "git -C /srv/app checkout -q main")
		h.Converges(state("detached", "rev: v1"), "rm -r /srv/app")
		h.Converges(state("detached", "rev: main, hard_reset: True"), "commit /srv/origin three; echo mine >/srv/app/file")
		h.Same(h.Shell("cat /srv/app/file"), "three")
		h.Converges("/srv/new.git: {git.present: [shared: group]}", "rm -r /srv/new.git")
		h.Fails("/srv/app: git.present", "'bare' would have to be False")
		h.Converges("app: {git.latest: [name: /srv/new.git, target: /srv/empty]}", "")
	})
}

func TestConfig(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Same(h.Converges("a.b: {git.config_set: [multivar: [-x, y z], repo: /srv/origin]}", "git -C /srv/origin config --add a.b more"),
			"{'a.b': {'old': None, 'new': ['-x', 'y z']}}")
		h.Fails("a.*: {git.config_unset: [repo: /srv/origin]}", "set 'all'")
		h.Same(h.Converges("a.*: {git.config_unset: [repo: /srv/origin, value_regex: ^y]}", ""), "{'a.b': ['y z']}")
		h.Converges("user.name: {git.config: [value: Ada, global: True]}", "git config --global user.name B")
		h.Fails("a.b: {git.config_set: [value: 1]}", "'repo'")
	})
}

func TestFunctions(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Returns("True", "git.clone", "cwd", "/srv", "name", "app", "url", "/srv/origin")
		old, now, _ := strings.Cut(h.Shell("cd /srv/origin; git rev-parse --short @; commit . three; git tag v2; git rev-parse --short @"), "\n")
		h.Returns("{'updated branches': {'main': {'old': '"+old+"', 'new': '"+now+"'}}, 'new tags': ['v2']}", "git.fetch", "cwd", "/srv/app")
		h.Returns("'Updating ...Fast-forward", "git.pull", "cwd", "/srv/app")
		h.Returns("'"+now+"'", "git.revision", "cwd", "/srv/app", "short", true)
		h.Returns("'v1-2-g"+now+"'", "git.describe", "cwd", "/srv/app")
		h.Returns("{'refs/tags/v2': '"+now+"...", "git.ls_remote", "cwd", "/srv/app", "ref", "v2")
		h.Returns("\"...Switched to a new branch 'dev'", "git.checkout", "cwd", "/srv/app", "rev", "dev")
		h.Returns("'dev'", "git.current_branch", "cwd", "/srv/app")
		h.Returns("['https://u:p@git.example/r']", "git.config_set", "key", "remote.origin.url", "value", "https://u:p@git.example/r", "cwd", "/srv/app")
		h.Returns("{'origin': {'fetch': 'https://<redacted>@git.example/r', ...", "git.remotes", "cwd", "/srv/app")
		h.Returns("None", "git.config_get", "key", "a.b", "cwd", "/srv/app")
		h.Shell("cd /srv/app; git mv file moved; touch 'a b'")
		h.Returns("{'R': ['moved'], 'untracked': ['a b']}", "git.status", "cwd", "/srv/app")
		h.Returns("[2, ...", "git.version", "versioninfo", true)
	})
}
