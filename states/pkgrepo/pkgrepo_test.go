package pkgrepo_test

import (
	"os"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

const lists = "/etc/apt/sources.list.d/"

func content(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return "no file"
	}
	return string(text)
}

// For apt this is a flat source, which Salt can add but not remove.
func TestManagedAndAbsent(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1-1")
		testhost.Shell(t, "rm -f "+lists+"* /etc/yum.repos.d/*")
		path, want, arguments := "/etc/yum.repos.d/ours.repo", "[ours]\nname=Ours\nbaseurl=file:///srv/repo\ngpgcheck=0\nenabled=1\n\n",
			"[name: ours, humanname: Ours, baseurl: 'file:///srv/repo', gpgcheck: False]}"
		if r.Apt {
			path, want, arguments = lists+"ours.list", "deb [trusted=yes] file:/srv/repo ./\n", "[name: 'deb [trusted=yes] file:/srv/repo ./', file: "+lists+"ours.list]}"
		}
		c := r.Case("ours: {pkgrepo.managed: " + arguments + "\nagain: {pkgrepo.managed: " + arguments + "\ndemo: pkg.latest")
		c.Verify = func(*testing.T) { r.Same(content(path), want) }
		c.Drift = func(t *testing.T) { testhost.Shell(t, "sed -i 's/^deb/# deb/; s/enabled=1/enabled=no/' "+path) }
		statetest.Check(t, c)
		r.Same(r.Installed("demo"), "1-1")
		r.Converges("ours: {pkgrepo.absent: " + arguments)
		r.Same(content(path), "no file")
	})
}

func TestLines(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		state := func(function, line, more string) {
			t.Helper()
			r.Converges("x: {pkgrepo." + function + ": [name: '" + line + "', refresh: False, " + more + "]}")
		}
		moduletest.WriteFiles(t, lists, map[string]string{"a.list": "# ours\r\ndeb file:/a/ s main  # why\r\ndeb  file:/b s main"})
		state("managed", "deb file:/a s main", "comps: 'main,extra', architectures: amd64")
		r.Same(content(lists+"a.list"), "# ours\r\ndeb [arch=amd64] file:/a s main extra #why\r\ndeb  file:/b s main")
		state("absent", "deb file:/a s main", "")
		state("managed", "deb file:/b s main", "disabled: True, comments: [for, later], file: "+lists+"b.list")
		r.Same(content(lists+"a.list")+content(lists+"b.list"), "# ours\r\ndeb [arch=amd64] file:/a s extra #why\r\n# deb file:/b s main #for later\n")
		state("managed", "deb file:/c old main", "dist: new, clean_file: True, file: "+lists+"a.list")
		r.Same(content(lists+"a.list"), "deb file:/c new main\n")
		r.Publish("demo 1-1")
		r.Same(r.Call("pkg.del_repo", "deb file:/c new main"), `"File `+lists+`a.list containing repo 'deb file:/c new main' has been removed."`)
		r.Same(r.Call("pkg.get_repo", "deb file:/c new main"), "{}")
		if got := r.Call("pkg.list_repos", ""); !strings.Contains(got, "'file:/b': [{'file': '"+lists+"b.list', 'comps': ['main'], 'disabled': True") {
			t.Error(got)
		}
		r.Fails("deb file:/a s: pkgrepo.managed", "it needs a component")
		r.Fails("vendor: pkgrepo.managed", "does not start with deb")
	})
}

func TestParagraphs(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		const shared = "# theirs\nTypes: deb\nURIs: file:/a\nSuites: s t\nComponents: main extra\nSigned-By: /k.gpg\n"
		moduletest.WriteFiles(t, lists, map[string]string{"os.sources": shared})
		r.Same(statetest.Apply(t, r.Case("deb file:/a t extra: pkgrepo.managed"))[0].Comment, "Package repo 'deb file:/a t extra' already configured")
		r.Converges("deb file:/a t extra: {pkgrepo.absent: [refresh: False]}")
		r.Same(content(lists+"os.sources"), "# theirs\nTypes: deb\nURIs: file:/a\nSuites: s\nComponents: main extra\nSigned-By: /k.gpg\n\n"+
			"Types: deb\nURIs: file:/a\nSuites: t\nComponents: main\nSigned-By: /k.gpg\n")

		r.Publish("demo 1-1")
		testhost.Shell(t, "rm "+lists+"*")
		r.Converges("'deb [trusted=yes] file:/srv/repo ./': {pkgrepo.managed: [file: " + lists + "ours.sources]}\ndemo: pkg.installed")
		r.Same(content(lists+"ours.sources"), "Types: deb\nURIs: file:/srv/repo\nSuites: ./\nTrusted: yes\n")
	})
}

func TestRepoFiles(t *testing.T) {
	pkgtest.OnDnf(t, func(t *testing.T, r pkgtest.Repo) {
		const path = "/etc/yum.repos.d/both.repo"
		moduletest.WriteFiles(t, "/", map[string]string{path: "# head\n[a]\nname = A\nmirrorlist=file:///m\ngpgcheck=True\ncost=1\n\n[b]\nbaseurl=file:///b\n"})
		r.Same(r.Converges("a: {pkgrepo.managed: [baseurl: 'file:///a', gpgcheck: True, cost: '', gpgkey: ['file:///k', 'file:///l']]}"),
			`{'baseurl': {'old': None, 'new': 'file:///a'}, 'gpgkey': {'old': None, 'new': 'file:///k\nfile:///l'}, `+
				`'mirrorlist': {'old': 'file:///m', 'new': None}, 'cost': {'old': '1', 'new': None}}`)
		r.Converges("b: pkgrepo.absent")
		r.Same(r.Call("pkg.mod_repo", "a", "enabled", false, "gpgkey", ""), "{'a': {'name': 'A', 'gpgcheck': 'True', 'baseurl': 'file:///a', 'enabled': '0'}}")
		r.Same(content(path), "# head\n[a]\nname = A\ngpgcheck=True\nbaseurl=file:///a\nenabled=0\n\n")
		r.Fails("c: pkgrepo.managed", "needs a baseurl")
		r.Fails("../c: {pkgrepo.managed: [baseurl: 'file:///c']}", "is not the id of a repository")
	})
}

// The real program needs Launchpad, so a script stands in for it.
func TestPPA(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		elsewhere := statetest.DryRun(t, r.Case("deb file:/a s main: {pkgrepo.managed: [ppa: team/tool, gpgcheck: 1]}"))[0]
		r.Same(strings.Join(elsewhere.Warnings, ""), "these arguments do not apply to this repository: gpgcheck, ppa")

		r.Grains.Set("os", value.String("Ubuntu"))
		testhost.Shell(t, `printf '#!/bin/sh\necho "deb https://ppa.example.invalid/${3#ppa:}/ubuntu/ s main" >`+lists+`ppa.list\n' >/usr/bin/add-apt-repository
			chmod +x /usr/bin/add-apt-repository`)
		r.Converges("x: {pkgrepo.managed: [ppa: team/tool, refresh: False]}")
		r.Converges("x: {pkgrepo.managed: [ppa: team/tool, refresh: False, disabled: True]}")
		r.Same(content(lists+"ppa.list"), "# deb https://ppa.example.invalid/team/tool/ubuntu/ s main\n")
		r.Converges("ppa:team/tool: {pkgrepo.absent: [refresh: False]}")
		r.Same(content(lists+"ppa.list"), "no file")
	})
}
