package pkg_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules/pkg/pkgtest"
	"brine/modules/service/servicetest"
)

func TestFunctions(t *testing.T) {
	pkgtest.OnBoth(t, func(t *testing.T, r pkgtest.Repo) {
		r.Build("demo", "1.0-1", "Depends: demo-lib")
		r.Publish("demo 1:2.0-1", "demo-lib 1.0-1")
		r.Same(r.Call("pkg.latest_version", "demo"), "'1:2.0-1'")
		r.Same(r.Call("pkg.install", "demo", "version", "1.0*"), "{'demo': {'old': '', 'new': '1.0-1'}, 'demo-lib': {'old': '', 'new': '1.0-1'}}")
		r.Same(r.Call("pkg.version", "demo"), "'1.0-1'")
		r.Same(r.Call("pkg.version", "demo-l*"), "{'demo-lib': '1.0-1'}")
		r.Same(r.Call("pkg.version_cmp", "1:1.9", "pkg2", "1.10", "ignore_epoch", true), "-1")
		r.Same(r.Call("pkg.list_repo_pkgs", "demo"), "{'demo': ['1:2.0-1', '1.0-1']}")
		r.Same(r.Call("pkg.upgrade_available", "demo")+r.Call("pkg.upgrade_available", "demo-lib"), "TrueFalse")
		r.Same(r.Call("pkg.list_upgrades", ""), "{'demo': '1:2.0-1'}")
		r.Same(r.Call("pkg.owner", "/usr/share/demo/version")+r.Call("pkg.owner", "/run"+t.Name()), "'demo'''")
		r.Same(r.Call("pkg.info_installed", "demo", "attr", "name"), "{'demo': {'name': 'demo'}}")
		r.Same(r.Call("pkg.info_installed", "ghost"), "error: the package ghost is not installed")
		for _, c := range [][3]string{
			{"pkg.list_pkgs", "", "'demo-lib': '1.0-1'"}, {"pkg.file_list", "demo", "'/usr/share/demo/version'"},
			{"pkg.file_dict", "demo", "'packages': {'demo': ["}, {"pkg.info_installed", "demo", "'install_date': '2"},
			{"pkg.hold", "demo", "is now being held"}, {"pkg.unhold", "demo", "is no longer being held"},
		} {
			if got := r.Call(c[0], c[1]); !strings.Contains(got, c[2]) {
				t.Errorf("%s gave %.300s", c[0], got)
			}
		}
		r.Same(r.Call("pkg.upgrade", "", "downloadonly", true), "{}")
		r.Same(r.Call("pkg.upgrade", ""), "{'demo': {'old': '1.0-1', 'new': '1:2.0-1'}}")
		r.Same(r.Call("pkg.autoremove", "", "list_only", true), "['demo-lib']")
		r.Same(r.Call("pkg.autoremove", ""), "{'demo-lib': {'old': '1.0-1', 'new': ''}}")
		testhost.Shell(t, "rm /usr/share/demo/version")
		r.Same(r.Call("pkg.verify", "demo"), "{'/usr/share/demo/version': {'missing': True}}")
	})
}

func TestForeignArchitecture(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		path := r.Build("demo", "1-1")
		testhost.Shell(t, "dpkg --add-architecture mips; dpkg-deb -R "+path+" /run/deb; sed -i s/all/mips/ /run/deb/DEBIAN/control; dpkg-deb --build /run/deb "+path)
		r.Publish()
		r.Same(r.Converges("'demo:mips': {pkg.installed: [version: '1*', hold: True]}"), `{'demo:mips': {'old': 'install', 'new': '1-1\nhold'}}`)
		r.Same(r.Call("pkg.version", "demo"), "''")
	})
}

func TestListsThatAreYoungAreKept(t *testing.T) {
	pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
		r.Publish("demo 1-1")
		r.Same(r.Call("pkg.latest_version", "demo", "cache_valid_time", 3600), "'1-1'")
		r.Publish("demo 2-1")
		r.Same(r.Call("pkg.latest_version", "demo", "cache_valid_time", 3600), "'1-1'")
		r.Same(r.Call("pkg.latest_version", "demo"), "'2-1'")
	})
}

func TestPackageManagerRunsOutsideTheMinionsService(t *testing.T) {
	servicetest.UnderSystemd(t, func(t *testing.T) {
		pkgtest.OnApt(t, func(t *testing.T, r pkgtest.Repo) {
			r.Publish("demo 1-1")
			testhost.Shell(t, `echo 'DPkg::Pre-Invoke {"grep ^0: /proc/self/cgroup >/run/cgroup";};' >/etc/apt/apt.conf.d/spy`)
			r.Converges("demo: pkg.installed")
			if cgroup := testhost.Shell(t, "cat /run/cgroup"); !strings.Contains(cgroup, "/run-") {
				t.Errorf("apt ran in %s", cgroup)
			}
		})
	})
}
