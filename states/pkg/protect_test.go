package pkg_test

import (
	"strings"
	"testing"

	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

func TestProtectCoversWhatAPackageDependsOn(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Build("demo-base", "1-1", "Provides: demo-api")
		r.Build("demo-lib", "1-1", "Depends: demo-api")
		r.Build("demo-app", "1-1", "Depends: demo-lib")
		r.Publish("demo-other 1-1")
		results := statetest.Apply(t, r.Case(`
demo-app: {pkg.installed: [protect: True]}
demo-other: pkg.installed
itself: {pkg.purged: [name: demo-app]}
far below: {pkg.removed: [pkgs: [demo-other, demo-base]]}
unrelated: {pkg.removed: [name: demo-other]}`))
		for _, id := range []string{"itself", "far below"} {
			r.Same(results.Of(t, id).Comment, "Refusing to remove the package demo-app, which the state 'demo-app' has protected. To allow it, apply a state for it with protect: False")
		}
		r.Same(r.Installed("demo-app")+" "+r.Installed("demo-base")+" "+r.Installed("demo-other"), "1-1 1-1 ")
	})
}

func TestProtectCoversADependencyThatWouldGoAsUnused(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		lib := "demo-lib" + strings.Repeat("-long", 14) // dnf breaks its row
		r.Build("demo-app", "1-1", "Depends: "+lib)
		r.Publish(lib + " 1-1")
		gone := statetest.Apply(t, r.Case("demo-app: pkg.installed\n"+lib+": {pkg.installed: [protect: True]}\ngone: {pkg.removed: [name: demo-app]}"))[2]
		if refused := strings.HasPrefix(gone.Comment, "Refusing to remove the package "+lib); refused == r.Apt { // apt leaves it for autoremove
			t.Error(gone)
		}
		r.Same(r.Installed(lib), "1-1")
	})
}
