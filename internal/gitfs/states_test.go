package gitfs_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"brine/internal/fileserver"
	"brine/internal/trees"
)

func TestEnvironments(t *testing.T) {
	s := newSite(t)
	first := s.commit("repo", "master", map[string]string{"a": "first", "sub/a": "below"})
	s.shell("cd repo; git tag -am release v1; git tag 2024; git tag file HEAD:a; git tag -am key key HEAD:a")
	s.commit("repo", "master", map[string]string{"a": "master"})
	s.commit("repo", "dev", map[string]string{"a": "dev"})
	s.commit("repo", "feature/x", map[string]string{"a": "feature"})
	s.commit("formula", "main", map[string]string{"a": "formula", "f": "formula"})
	for _, c := range []struct {
		settings, envs string
		files          map[string]string
	}{
		{"gitfs_remotes: [file://DIR/repo]", "base 2024 dev feature/x v1", map[string]string{
			"base:a": "master", "dev:a": "dev", "feature/x:a": "feature", "v1:a": "first", first + ":a": "first", first[:8] + ":a": "first",
			"master:a": "", "dev~1:a": "", "abcdef:a": "", "base:sub": "", "base:a/b": "", "base:../a": "", "base:/a": "", "base:sub/../a": "master"}},
		{"{gitfs_remotes: [DIR/repo], gitfs_base: dev, gitfs_ref_types: branch}", "base feature/x master",
			map[string]string{"base:a": "dev", "master:a": "master", "v1:a": "", first + ":a": ""}},
		{"gitfs_remotes: [DIR/repo: [ref_types: [sha], base: '" + first + "']]", "base", map[string]string{"base:a": "first", "2024:a": ""}},
		{"gitfs_remotes: [DIR/repo: [saltenv_whitelist: 'base, v\\d, d*', saltenv_blacklist: [dev]]]", "base v1",
			map[string]string{"v1:a": "first", "dev:a": "", "feature/x:a": "", first + ":a": ""}},
		{"{gitfs_saltenv: [qa: [ref: v1, mountpoint: salt://m]], gitfs_disable_saltenv_mapping: true, gitfs_remotes: [DIR/repo: [saltenv: [qa: [root: sub], base: [ref: dev]]]]}",
			"base qa", map[string]string{"qa:m/a": "below", "qa:a": "", "base:a": "dev", "feature/x:a": ""}},
		{"gitfs_remotes: [DIR/repo: [ref_types: branch], DIR/formula: [all_saltenvs: main, disable_saltenv_mapping: true]]", "base dev feature/x",
			map[string]string{"dev:a": "dev", "dev:f": "formula", "base:f": "formula", "other:f": ""}},
		{"gitfs_remotes: [DIR/formula: [base: main, fallback: main], DIR/repo: [ref_types: branch]]", "base dev feature/x",
			map[string]string{"dev:a": "formula", "dev:sub/a": "below", "other:a": "formula", "other:sub/a": ""}},
		{"{fileserver_backend: [roots, git], file_roots: {prod: [DIR/formula], base: [DIR/formula]}, gitfs_remotes: [DIR/repo], gitfs_ref_types: [branch]}",
			"base prod dev feature/x", map[string]string{"base:a": "formula", "base:sub/a": "below", "prod:f": "formula"}},
		{"{fileserver_backend: [gitfs, roots], file_roots: {base: [DIR/formula]}, gitfs_remotes: [DIR/repo], gitfs_refspecs: ['+refs/heads/master:refs/remotes/origin/master']}",
			"base", map[string]string{"base:a": "master", "base:f": "formula"}},
	} {
		view := s.job(s.open(c.settings))
		if envs, err := view.Envs(); strings.Join(envs, " ") != c.envs {
			t.Errorf("%s\ngave the environments %v, %v", c.settings, envs, err)
		}
		s.reads(view, c.files)
	}
}

func TestLinksStayInTheRepository(t *testing.T) {
	s := newSite(t)
	s.commit("repo", "master", map[string]string{"salt/d/a": "a", "salt/d/ü b": "b", "shared/c": "c", "salt/run": "run"})
	s.shell(`echo outside >outside; cd repo/salt; chmod +x run; ln -s d/a file; ln -s ../shared folder; ln -s .. d/up; ln -s loop loop
		ln -s ../../outside out; ln -s "$PWD/d/a" absolute; ln -s folder/../salt/d/a through; git add -A
		git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),salt/submodule; git commit -qm links`)
	view := s.job(s.open("gitfs_remotes: [DIR/repo: [root: salt/, mountpoint: salt://m/n]]"))
	s.reads(view, map[string]string{"base:m/n/file": "a", "base:m/n/folder/c": "c", "base:m/n/through": "a", "base:m/n/d/ü b": "b",
		"base:m/n/out": "", "base:m/n/absolute": "", "base:m/n/loop": "", "base:m/n/submodule": "", "base:m/n/../shared/c": "", "base:m/nfile": ""})
	for folder, want := range map[string]string{
		"":      "[m/n/d/a m/n/d/ü b m/n/file m/n/folder/c m/n/run m/n/through] [m m/n m/n/d m/n/folder] 7",
		"m/n/f": "[] [] 0", "m/n/folder": "[m/n/folder/c] [m/n/folder] 0", "..": "[] [] 0", "x": "[] [] 0",
	} {
		l, err := view.List(fileserver.Ref{Env: "base", Path: folder})
		if got := fmt.Sprint(l.Files, l.Folders, len(l.Links)); got != want || err != nil {
			t.Errorf("%q lists %s, %v", folder, got, err)
		}
	}
	for path, want := range map[string]bool{"m": true, "m/n": true, "m/n/folder": true, "m/n/file": false, "m/x": false} {
		if got, err := view.IsFolder(fileserver.Ref{Env: "base", Path: path}); got != want || err != nil {
			t.Errorf("whether %s is a folder: %v, %v", path, got, err)
		}
	}
	if file, err := view.Stat(fileserver.Ref{Env: "base", Path: "m/n/run"}); file.Mode != 0o755 {
		t.Errorf("a script has the mode %v, %v", file.Mode, err)
	}
}

func TestAJobKeepsItsCommit(t *testing.T) {
	s := newSite(t)
	const settings = "gitfs_remotes: [DIR/repo]"
	large := strings.Repeat("0123456789", 300_000)
	s.commit("repo", "master", map[string]string{"a": "old", "b": "old", "gone": "old", "large": large, "empty": ""})
	s.commit("repo", "dev", nil)
	running, job := s.open(settings), fileserver.WithPin(t.Context())
	s.reads(fileserver.NewView(job, running.States), map[string]string{"base:a": "old"})

	s.shell("cd repo; git checkout -q --orphan rewritten; git rm -qrf .; git branch -qD master dev; git checkout -q --orphan master")
	s.commit("repo", "master", map[string]string{"a": "new", "b": "new", "added": "new"})
	s.update(running)
	s.reads(s.job(running), map[string]string{"base:b": "new", "base:gone": "", "dev:a": ""})
	old := map[string]string{"base:b": "old", "base:gone": "old", "base:added": "", "dev:a": "old", "base:large": large}
	s.reads(fileserver.NewView(job, running.States), old)

	restarted := s.open(settings)
	s.reads(fileserver.NewView(fileserver.ResumePin(t.Context(), fileserver.PinOf(job)), restarted.States), old)
	for _, pin := range []string{"0123456789abcdef", "../pins/" + fileserver.PinOf(job)} {
		_, err := restarted.States.Envs(fileserver.ResumePin(t.Context(), pin))
		s.fails(err, "run the job again")
	}
}

func TestOnlyPinsThatWereReplacedLongAgoAreRemoved(t *testing.T) {
	s := newSite(t)
	var pins []string
	for range 3 {
		s.commit("repo", "master", nil)
		job := fileserver.WithPin(t.Context())
		if _, err := s.open("gitfs_remotes: [DIR/repo]").States.Envs(job); err != nil {
			t.Fatal(err)
		}
		pins = append(pins, fileserver.PinOf(job))
		s.shell("cd cache/brine/git/pins; for pin in *; do touch -r $pin -d '-3 days' $pin; done")
	}
	if kept := s.shell("ls -tr cache/brine/git/pins"); kept != pins[1]+"\n"+pins[2] {
		t.Errorf("of %v, these are kept: %s", pins, kept)
	}
}

func TestARemoteThatIsDown(t *testing.T) {
	s := newSite(t)
	const settings = "{fileserver_backend: [roots, gitfs], gitfs_remotes: [DIR/repo]}"
	running := s.open(settings)
	_, err := s.job(running).Stat(fileserver.Ref{Env: "base", Path: "a"})
	s.fails(err, "never been fetched: cannot fetch "+s.dir+"/repo")
	s.shell("git init -q repo")
	_, err = s.job(running).Envs()
	s.fails(err, "never been fetched")

	s.commit("repo", "master", map[string]string{"a": "good"})
	s.reads(s.job(running), map[string]string{"base:a": "good"})
	for _, outage := range []string{"mv repo away", "git init -q repo"} {
		s.shell(outage)
		s.fails(running.Git.UpdateStates(t.Context(), nil), "cannot fetch")
		s.reads(s.job(running), map[string]string{"base:a": "good"})
		s.reads(s.job(s.open(settings)), map[string]string{"base:a": "good"})
	}

	// A git that was killed leaves its lock behind.
	s.shell("rm -rf repo; mv away repo; cd cache/brine/git/*.git; mkdir -p refs/remotes/origin; touch refs/remotes/origin/master.lock")
	s.commit("repo", "master", map[string]string{"a": "back"})
	s.update(running)
	s.reads(s.job(running), map[string]string{"base:a": "back"})

	s.shell("rm -rf cache")
	s.commit("repo", "master", map[string]string{"a": "anew"})
	s.update(running)
	s.reads(s.job(running), map[string]string{"base:a": "anew"})
}

func TestAMissingBaseIsPointedOut(t *testing.T) {
	s := newSite(t)
	s.commit("repo", "main", map[string]string{"a": "a"})
	s.reads(s.job(s.open("gitfs_remotes: [DIR/repo]")), map[string]string{"base:a": "", "main:a": "a"})
	if !strings.Contains(s.log.String(), "set gitfs_base") {
		t.Errorf("the log has %q", s.log.String())
	}
}

func TestWrongSettings(t *testing.T) {
	s := newSite(t)
	for settings, want := range map[string]string{
		"gitfs_remotes:\n- a\n- b:\n  - mountpiont: x":                       "master:3: remote 2: ",
		"gitfs_remotes: [a: [mountpiont: x]]":                                "did you mean mountpoint",
		"gitfs_remotes: [a: [root]]":                                         "expected items such as",
		"gitfs_remotes:\n- a:\n  root: x":                                    "indented below it",
		"gitfs_remotes: [a: [ref_types: [head]]]":                            "and not head",
		"gitfs_remotes: [a: [saltenv: [qa: [branch: x]]]]":                   "saltenv: qa: ",
		"gitfs_remotes: [--upload-pack=x]":                                   "expected the URL",
		"gitfs_remotes: ['http://localhost/r': [user: u, password: sesame]]": "set insecure_auth",
		"gitfs_remotes: ['https://localhost/r': [password: sesame]]":         "needs a user",
		"gitfs_remotes: ['https://u:sesame%@localhost/r']":                   "not valid",
		"gitfs_remotes: ['git@localhost:r': [passphrase: sesame]]":           "need a privkey",
		"ext_pillar: [git: master a]":                                        "a list of remotes",
		"ext_pillar: [git: [master a: [saltenv: x]]]":                        "saltenv",
	} {
		_, err := trees.Open(s.config(settings), slog.New(slog.DiscardHandler))
		if s.fails(err, want); strings.Contains(fmt.Sprint(err), "sesame") {
			t.Errorf("the error shows a password: %v", err)
		}
	}
}

func BenchmarkStat(b *testing.B) {
	s := newSite(b)
	files, refs := map[string]string{}, make([]fileserver.Ref, 500)
	for i := range refs {
		refs[i] = fileserver.Ref{Env: "base", Path: fmt.Sprintf("app%d/files/%d.conf", i%20, i)}
		files[refs[i].Path] = refs[i].Path
	}
	s.commit("repo", "master", files)
	for _, backend := range []string{"roots", "gitfs"} {
		opened := s.open("{fileserver_backend: " + backend + ", file_roots: {base: [DIR/repo]}, gitfs_remotes: [DIR/repo]}")
		stat := func() {
			if err := s.job(opened).Prefetch(refs...); err != nil {
				b.Fatal(err)
			}
		}
		stat()
		b.Run(backend, func(b *testing.B) {
			for b.Loop() {
				stat()
			}
		})
	}
}
