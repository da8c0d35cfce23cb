package gitfs_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/fileserver"
	"brine/internal/standin"
	"brine/internal/trees"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// compile returns a pillar as text, or why it failed.
func (s *site) compile(opened *trees.Trees, view *fileserver.View, settings, env string) string {
	host := modules.Host{Ctx: s.Context(), Config: s.config(settings), Log: slog.New(slog.DiscardHandler), Files: view, Functions: catalog.Functions()}
	compiled, err := standin.Compile(host, value.MapOf("os", "Debian"), pillar.Request{Env: env}, opened.Sources...)
	if failed, ok := errors.AsType[*pillar.Error](err); ok {
		return strings.ReplaceAll(failed.Error()+failed.Detail(), s.dir, "DIR")
	}
	return value.Repr(compiled.Data)
}

func TestPillar(t *testing.T) {
	s := newSite(t)
	const top = "{{ saltenv }}: {'*': [data], 'db*': [missing]}\nelsewhere: {'*': [missing]}"
	s.commit("repo", "master", map[string]string{"top.sls": top, "data.sls": "from: master {{ saltenv }}",
		"sub/top.sls": top, "sub/data.sls": "include: [shared.users]\nos: {{ grains.os }}"})
	s.commit("repo", "dev", map[string]string{"data.sls": "from: dev {{ saltenv }}"})
	s.commit("users", "main", map[string]string{"users.sls": "users: [ada]", "top.sls": "never read"})
	const mounted = "master DIR/repo: [root: sub], main DIR/users: [env: base, mountpoint: shared]"
	for _, c := range []struct{ remotes, more, env, want string }{
		{"master DIR/repo", "", "", "{'from': 'master base'}"},
		{"DIR/repo", "git_pillar_branch: dev", "", "{'from': 'dev dev'}"},
		{"master DIR/repo, dev DIR/repo", "", "", "{'from': 'dev dev'}"},
		{"master DIR/repo, dev DIR/repo", "", "base", "{'from': 'master base'}"},
		{"master DIR/repo, dev DIR/repo", "", "qa", "{}"},
		{"dev DIR/repo: [env: prod]", "", "prod", "{'from': 'dev prod'}"},
		{"dev DIR/repo: [env: __env__]", "", "qa", "{'from': 'dev qa'}"},
		{"__env__ DIR/repo", "", "", "{'from': 'master base'}"},
		{"__env__ DIR/repo", "", "dev", "{'from': 'dev dev'}"},
		{"__env__ DIR/repo", "saltenv: dev", "", "{'from': 'dev dev'}"},
		{"__env__ DIR/repo", "", "qa", "{}"},
		{"__env__ DIR/repo: [base: dev]", "", "", "{'from': 'dev base'}"},
		{"__env__ DIR/repo: [fallback: dev]", "", "qa", "{'from': 'dev qa'}"},
		{"__env__ DIR/repo: [all_saltenvs: master]", "", "dev", "{'from': 'master dev'}"},
		{"master DIR/repo", "pillar_roots: {base: [DIR/repo]}", "", "elsewhere"},
		{mounted, "", "", "{'users': ['ada'], 'os': 'Debian'}"},
		{mounted, "git_pillar_includes: false", "", "shared.users of ext_pillar git. Please"},
		{"main DIR/repo", "", "", "DIR/repo has no branch or tag main"},
		{"__env__ DIR/users", "", "", "set git_pillar_base"},
		{"master DIR/repo: [root: pilar]", "", "", "has no folder pilar"},
		{"master DIR/nowhere", "", "", "Pillar failed to render: ext_pillar git. Please"},
	} {
		settings := "ext_pillar: [git: [" + c.remotes + "]]\n" + c.more
		opened := s.open(settings)
		got := s.compile(opened, fileserver.NewView(t.Context(), opened.Pillar), settings, c.env)
		if !strings.Contains(got, c.want) || c.want == "{}" && got != c.want {
			t.Errorf("%s\nfor %q gave %s", settings, c.env, got)
		}
	}
}

func TestStatesAndPillarShareACommit(t *testing.T) {
	s := newSite(t)
	const settings = "{gitfs_remotes: [DIR/repo], ext_pillar: [git: [master DIR/repo]]}"
	s.commit("repo", "master", map[string]string{"top.sls": "base: {'*': [data]}", "data.sls": "v: 1"})
	opened, job := s.open(settings), fileserver.WithPin(t.Context())
	s.reads(fileserver.NewView(job, opened.States), map[string]string{"base:data.sls": "v: 1"})
	s.commit("repo", "master", map[string]string{"data.sls": "v: 2"})
	s.update(opened)
	if got := s.compile(opened, fileserver.NewView(job, opened.Pillar), settings, ""); got != "{'v': 1}" {
		t.Errorf("the running job's pillar is %s", got)
	}

	next := fileserver.NewView(t.Context(), opened.Pillar)
	if got := s.compile(opened, next, settings, ""); got != "{'v': 2}" {
		t.Errorf("the next job's pillar is %s", got)
	}
	for _, c := range []struct {
		file  string
		holds bool
	}{{"unread.sls", true}, {"data.sls", false}} {
		s.commit("repo", "master", map[string]string{c.file: "v: 3"})
		s.update(opened)
		if fileserver.NewView(t.Context(), opened.Pillar).Confirms(next.Reads()) != c.holds {
			t.Errorf("after a change to %s, want the cached pillar to hold: %v", c.file, c.holds)
		}
	}
}
