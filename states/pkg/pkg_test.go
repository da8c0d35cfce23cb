package pkg_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

func TestLatest(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo-a 1.0-1", "demo-b 1.0-1", "demo-c 1.0-1")
		r.Converges("demo-a: pkg.installed\nnewest: {pkg.latest: [name: demo-a]}")
		r.Publish("demo-a 1.1-1")
		r.Same(r.Converges("demo-c: {pkg.latest: [only_upgrade: True]}\nboth: {pkg.latest: [pkgs: [demo-a, demo-b]]}"),
			"{'demo-a': {'old': '1.0-1', 'new': '1.1-1'}, 'demo-b': {'old': '', 'new': '1.0-1'}}")
		r.Same(r.Installed("demo-c"), "")
		r.Fails("demo-ghost: pkg.latest", "No information found for 'demo-ghost'.")
		if result := statetest.DryRun(t, r.Case("demo-c: pkg.installed\ndemo-ghost: pkg.latest"))[1]; !result.Unknown() {
			t.Error(result)
		}
	})
}

func TestRemovedAndPurged(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo-a 1.0-1", "demo-b 1.0-1", "demo-c 1.0-1")
		r.Converges("all: {pkg.installed: [pkgs: [demo-a, demo-b, demo-c]]}")
		r.Same(r.Converges("old: {pkg.removed: [pkgs: [demo-a: '<2', demo-b: '>2', demo-never]]}"), "{'demo-a': {'old': '1.0-1', 'new': ''}}")
		r.Converges("both: {pkg.purged: [pkgs: [demo-a, demo-c]]}")
		r.Same(testhost.Shell(t, "ls /etc/demo-*"), "/etc/demo-b.conf")
	})
}

func TestHolds(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		holds := func() string { return r.Call("pkg.list_holds", "", "full", false) }
		r.Publish("demo-a 1.0-1", "demo-a 2.0-1", "demo-b 1.0-1")
		r.Converges("demo-a: {pkg.installed: [version: 1.0-1, hold: True]}\ndemo-b: pkg.installed")
		r.Fails("demo-a: {pkg.installed: [version: 2.0-1, update_holds: False]}", "being held")
		r.Fails("demo-a: {pkg.held: [version: 2.0-1]}", "not installed: demo-a=2.0-1")
		r.Converges("demo-a: {pkg.installed: [version: 2.0-1, update_holds: True]}")
		r.Same(r.Installed("demo-a")+holds(), "2.0-1['demo-a']")
		r.Converges("demo-b: {pkg.held: [replace: True]}")
		r.Same(holds(), "['demo-b']")
		r.Converges("demo-b: pkg.unheld\ndemo-a: pkg.held")
		r.Converges("every one: {pkg.unheld: [all: True]}")
		r.Same(holds(), "[]")
	})
}

func TestUptodate(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo-a 1-1", "demo-b 1-1", "demo-c 1-1")
		r.Converges("all: {pkg.installed: [pkgs: [demo-a, demo-b, demo-c]]}\ndemo-c: pkg.held")
		r.Publish("demo-a 2-1", "demo-b 2-1", "demo-c 2-1")
		r.Same(r.Converges("one: {pkg.uptodate: [refresh: True, pkgs: [demo-a]]}"), "{'demo-a': {'old': '1-1', 'new': '2-1'}}")
		r.Same(r.Converges("the rest: pkg.uptodate"), "{'demo-b': {'old': '1-1', 'new': '2-1'}}")
	})
}
