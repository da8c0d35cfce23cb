package gitfs_test

import (
	"errors"
	"io/fs"
	"log/slog"
	"os/exec"
	"strings"
	"testing"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/source"
	"brine/internal/testhost"
	"brine/internal/trees"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules/moduletest"
)

// site is a folder with repositories and a cache. In settings and scripts, DIR stands for it.
type site struct {
	testing.TB
	dir string
	log strings.Builder
}

func newSite(t testing.TB) *site {
	testhost.Need(t, "git")
	return &site{TB: t, dir: t.TempDir()}
}

// shell runs a script in the site's folder.
func (s *site) shell(script string) string {
	s.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = s.dir
	command.Env = append(command.Environ(), "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@localhost", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@localhost")
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// commit adds files to a branch, which starts from the last commit, and returns the commit's id.
func (s *site) commit(repo, branch string, files map[string]string) string {
	s.Helper()
	s.shell("git init -q " + repo + "; cd " + repo + "; git checkout -q " + branch + " 2>/dev/null || git checkout -qb " + branch)
	moduletest.WriteFiles(s.TB, s.dir+"/"+repo, files)
	return s.shell("cd " + repo + "; git add -A; git commit -q --allow-empty -m change; git rev-parse HEAD")
}

func (s *site) config(settings string) *config.Config {
	s.Helper()
	given, err := yaml.Load(source.Text{File: "master", Content: strings.ReplaceAll(settings, "DIR", s.dir)})
	if err != nil {
		s.Fatal(err)
	}
	all := value.MapOf("id", "web1", "cachedir", s.dir+"/cache", "fileserver_backend", []string{"gitfs"}, "pillar_roots", value.NewMap(0))
	all.Update(given.(*value.Map))
	return config.New(config.Master, all)
}

// open is a process that has just started.
func (s *site) open(settings string) *trees.Trees {
	s.Helper()
	opened, err := trees.Open(s.config(settings), slog.New(slog.NewTextHandler(&s.log, nil)))
	if err != nil {
		s.Fatal(err)
	}
	return opened
}

func (s *site) job(t *trees.Trees) *fileserver.View { return fileserver.NewView(s.Context(), t.States) }

func (s *site) update(t *trees.Trees) {
	s.Helper()
	if err := t.Git.UpdateStates(s.Context(), nil); err != nil {
		s.Fatal(err)
	}
}

// reads wants a content for each "ENV:PATH", or "" for a file that is not there.
func (s *site) reads(view *fileserver.View, wants map[string]string) {
	s.Helper()
	for name, want := range wants {
		env, path, _ := strings.Cut(name, ":")
		if got, err := view.Read(fileserver.Ref{Env: env, Path: path}); got != want || (want == "") != errors.Is(err, fs.ErrNotExist) {
			s.Errorf("%s gave %.40q, %v; want %.40q", name, got, err, want)
		}
	}
}

func (s *site) fails(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got the error %v; want one with %q", err, want)
	}
}
