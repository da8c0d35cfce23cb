package pkg_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/pkg/pkgtest"
	"brine/states/statetest"
)

func TestInstalled(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Build("demo-app", "1.0-1", "Depends: demo-lib", "Recommends: demo-extra")
		r.Publish("demo-lib 1.0-1", "demo-extra 1.0-1")
		c := r.Case("demo-app: {pkg.installed: [install_recommends: False]}\nagain: {pkg.installed: [name: demo-app]}")
		c.Drift = func(*testing.T) { r.Call("pkg.remove", "demo-app") }
		r.Same(value.Repr(statetest.Check(t, c)[0].Changes), "{'demo-app': {'old': '', 'new': '1.0-1'}, 'demo-lib': {'old': '', 'new': '1.0-1'}}")
		r.Fails("demo-ghost: pkg.installed", "demo-ghost")
		r.Fails("demo.extra: pkg.installed", "demo.extra")
		for _, name := range []string{"--purge", "demo-app-", "./demo.deb", "?installed"} {
			r.Fails(fmt.Sprintf("%q: pkg.installed", name), "is not the name of a package")
		}
	})
}

func TestVersions(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1.2-1", "demo 1.10-1", "demo 2.0-1", "demo-epoch 3:0.5-1")
		for _, step := range [][2]string{{"1.10-1", "1.10-1"}, {"1.2*", "1.2-1"}, {">1.3,<2", "1.10-1"}, {"latest", "2.0-1"}} {
			r.Converges("demo: {pkg.installed: [version: '" + step[0] + "']}")
			r.Same(r.Installed("demo"), step[1])
			testhost.Shell(t, "echo edited >>/etc/demo.conf")
		}
		r.Same(testhost.Shell(t, "grep -c edited /etc/demo.conf"), "4")
		r.Same(r.Converges("both: {pkg.installed: [allow_updates: True, pkgs: [demo: 1.2-1, demo-epoch: 0.5-1]]}"), "{'demo-epoch': {'old': '', 'new': '3:0.5-1'}}")
		r.Fails("demo: {pkg.installed: [version: '>3']}", "No version matching 'demo>3'")
		r.Fails("demo: {pkg.installed: [version: '=>3']}", "is not a version")
	})
}

func TestSources(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		old, newer := r.Build("demo", "1.0-1", "Depends: demo-lib"), r.Build("demo", "2.0-1")
		testhost.Shell(t, "mv "+old+" /run/old; mv "+newer+" /run/new")
		r.Publish("demo-lib 1.0-1")
		server := httptest.NewServer(http.FileServer(http.Dir("/run")))
		defer server.Close()
		for _, step := range [][2]string{{server.URL + "/new?arch=any", "2.0-1"}, {"/run/old", "1.0-1"}} {
			r.Converges("files: {pkg.installed: [sources: [demo: '" + step[0] + "']]}")
			r.Same(r.Installed("demo"), step[1])
		}
		r.Fails("files: {pkg.installed: [sources: [other: /etc/hosts]]}", "/etc/hosts is not a package")
		r.Fails("files: {pkg.installed: [sources: [demo: /run/old], pkgs: [demo]]}", "Only one of")
	})
}

func TestVirtualPackagesAndArchitectures(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Build("demo", "1.0-1", "Provides: demo-virtual, demo-real")
		r.Publish("demo-real 1.0-1")
		r.Converges("demo-virtual: pkg.installed")
		native := map[bool]string{true: "demo:", false: "demo."}[r.Apt] + value.Str(r.Grains.At("osarch"))
		for _, result := range statetest.Apply(t, r.Case("'"+native+"': pkg.installed\ndemo-real: {pkg.installed: [resolve_capabilities: True]}")) {
			r.Same(result.Comment, "All specified packages are already installed")
		}
		r.Same(r.Converges("demo-real: pkg.installed"), "{'demo-real': {'old': '', 'new': '1.0-1'}}")
	})
}

func TestReinstallAndVerify(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1.0-1")
		r.Converges("demo: pkg.installed")
		r.Same(statetest.Apply(t, r.Case("demo: {pkg.installed: [reinstall: True]}"))[0].Comment, "Package demo was reinstalled.")
		testhost.Shell(t, "echo edited | tee /usr/share/demo/version /etc/demo.conf")
		r.Same(r.Converges("demo: {pkg.installed: [pkg_verify: [ignore_types: [config]]]}"), "{'demo': {'old': '1.0-1', 'new': '1.0-1'}}")
		r.Same(r.Installed("demo"), "1.0-1")
	})
}

// spy notes the arguments of each call of a program in /run/calls.
func spy(t *testing.T, programs ...string) {
	for _, program := range programs {
		testhost.Shell(t, fmt.Sprintf(`mkdir -p /opt/spy; printf '#!/bin/sh\necho "$*" >>/run/calls\nexec %%s "$@"\n' $(command -v %s) >/opt/spy/%[1]s; chmod +x /opt/spy/*`, program))
	}
	t.Setenv("PATH", "/opt/spy:"+os.Getenv("PATH"))
}

func calls(t *testing.T, pattern string) string {
	return testhost.Shell(t, "touch /run/calls; grep -cE -- '"+pattern+"' /run/calls || true; rm /run/calls")
}

func TestRefreshesOnceUnlessARepositoryChanged(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		const refreshes = " update$|expire-cache"
		r.Publish("demo-a 1-1", "demo-b 1-1", "demo-c 1-1", "demo-d 1-1")
		spy(t, "apt-get", map[bool]string{true: "apt-cache", false: "dnf"}[r.Apt])
		statetest.Apply(t, r.Case("demo-a: pkg.installed\ndemo-b: {pkg.latest: [refresh: True]}"))
		r.Same(calls(t, refreshes), "1")
		statetest.Apply(t, r.Case("demo-c: pkg.installed\ntouch /etc/apt/sources.list /etc/dnf/dnf.conf: cmd.run\ndemo-d: pkg.installed"))
		r.Same(calls(t, refreshes), "2")

		r.Build("demo-late", "1-1")
		c := r.Case("demo-a: pkg.latest\nindex: {cmd.run: [name: '" + r.IndexScript() + "']}\ndemo-late: {pkg.installed: [refresh: True]}")
		statetest.Apply(t, c)
		r.Same(r.Installed("demo-late"), "1-1")
	})
}

func TestSatisfiedStatesReadTheDatabaseOnce(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1-1")
		r.Converges("demo: pkg.installed")
		spy(t, map[bool][]string{true: {"apt-get", "apt-cache", "dpkg-query"}, false: {"rpm", "dnf"}}[r.Apt]...)
		statetest.Apply(t, r.Case("{% for i in range(200) %}\nn{{ i }}: {pkg.installed: [name: demo]}{% endfor %}"))
		r.Same(calls(t, "."), map[bool]string{true: "0", false: "2"}[r.Apt])

		eraser := map[bool]string{true: "dpkg -r", false: "rpm -e"}[r.Apt]
		results := statetest.Apply(t, r.Case("demo: pkg.installed\n"+eraser+" demo: cmd.run\nagain: {pkg.installed: [name: demo]}"))
		r.Same(value.Repr(results[2].Changes), "{'demo': {'old': '', 'new': '1-1'}}")
	})
}

func TestWaitsForTheLock(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1-1")
		spy(t, "apt-get")
		lock, err := os.OpenFile("/var/lib/dpkg/lock-frontend", os.O_RDWR|os.O_CREATE, 0o640)
		if err == nil {
			err = unix.FcntlFlock(lock.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
		}
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			defer lock.Close()
			for t.Context().Err() == nil {
				if log, _ := os.ReadFile("/run/calls"); strings.Count(string(log), " install ") > 1 {
					return
				}
				time.Sleep(10 * time.Millisecond)
			}
		}()
		r.Converges("demo: pkg.installed")
	})
}

func TestReportsWhatAFailedInstallDid(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		path := r.Build("demo", "1-1", "Depends: demo-lib")
		testhost.Shell(t, "dpkg-deb -R "+path+` /run/deb; printf '#!/bin/sh\nread answer\ntest -e /run/mended\n' >/run/deb/DEBIAN/postinst
			chmod 755 /run/deb/DEBIAN/postinst; dpkg-deb --build /run/deb `+path)
		r.Publish("demo-lib 1-1")
		result := statetest.Apply(t, r.Case("demo: pkg.installed"))[0]
		r.Same(fmt.Sprint(result.Failed, " ", value.Repr(result.Changes)), "true {'demo-lib': {'old': '', 'new': '1-1'}}")
		testhost.Shell(t, "touch /run/mended")
		r.Converges("demo: pkg.installed")

		testhost.Shell(t, "echo demo purge | dpkg --set-selections")
		r.Same(r.Converges("demo: pkg.installed"), "{'purge_desired': {'demo': {'old': 'purge', 'new': 'install'}}}")
	})
}

func TestOtherFamiliesAreRefused(t *testing.T) {
	result := statetest.Apply(t, statetest.Case{SLS: "demo: pkg.installed", Grains: value.MapOf("os_family", "Arch")})[0]
	if !result.Failed || !strings.Contains(result.Comment, "the os_family grain is 'Arch'") {
		t.Error(result)
	}
}
