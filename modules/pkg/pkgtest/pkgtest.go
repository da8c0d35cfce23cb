// Package pkgtest gives a test a small repository of its own for apt or dnf, on
// a disposable host. Only tests import it. It may import testhost and statetest.
package pkgtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

// Folder holds the repository.
const Folder = "/srv/repo"

// Repo is the repository of the package manager under test.
type Repo struct {
	t      *testing.T
	Apt    bool
	Grains *value.Map
}

// OnBoth runs a test with each package manager.
func OnBoth(t *testing.T, test func(t *testing.T, r Repo)) {
	t.Run("apt", func(t *testing.T) { OnApt(t, test) })
	t.Run("dnf", func(t *testing.T) { OnDnf(t, test) })
}

// OnApt runs a test on a host that has no source but the repository, and none of the real host's hooks.
func OnApt(t *testing.T, test func(t *testing.T, r Repo)) {
	testhost.Need(t, "apt-get", "dpkg-deb")
	testhost.Run(t, func(t *testing.T) {
		arch := testhost.Shell(t, `rm -rf /etc/apt/sources.list.d/* /etc/apt/preferences.d/* /etc/apt/apt.conf.d/* /var/lib/apt/lists/* /var/lib/apt/extended_states
			: >/etc/apt/sources.list; mkdir -p `+Folder+`
			echo 'deb [trusted=yes] copy:`+Folder+` ./' >/etc/apt/sources.list.d/local.list
			dpkg --print-architecture`)
		test(t, Repo{t, true, value.MapOf("os_family", "Debian", "os", "Debian", "osarch", arch)})
	})
}

// OnDnf is OnApt for dnf, without the plugin that copies each package into a further repository.
func OnDnf(t *testing.T, test func(t *testing.T, r Repo)) {
	testhost.Need(t, "dnf", "rpmbuild", "createrepo_c")
	testhost.Run(t, func(t *testing.T) {
		arch := testhost.Shell(t, `rm -rf /etc/yum.repos.d; mkdir -p /etc/yum.repos.d `+Folder+`
			printf '[main]\nenabled=0\n' >/etc/dnf/plugins/local.conf
			printf '[local]\nname=local\nbaseurl=file://`+Folder+`\ngpgcheck=0\n' >/etc/yum.repos.d/local.repo
			uname -m`)
		test(t, Repo{t, false, value.MapOf("os_family", "RedHat", "os", "Fedora", "osarch", arch)})
	})
}

// Build makes a package that holds /usr/share/NAME/version and the configuration file /etc/NAME.conf, and
// returns its path. Fields are further lines, such as "Depends: other" or "Provides: other".
func (r Repo) Build(name, version string, fields ...string) string {
	r.t.Helper()
	root := r.t.TempDir()
	files := map[string]string{"usr/share/" + name + "/version": version + "\n", "etc/" + name + ".conf": version + "\n"}
	plain := version[strings.Index(version, ":")+1:]
	if r.Apt {
		path := fmt.Sprintf("%s/%s_%s.deb", Folder, name, plain)
		files["DEBIAN/conffiles"] = "/etc/" + name + ".conf\n"
		files["DEBIAN/control"] = strings.Join(append([]string{"Package: " + name, "Version: " + version, "Architecture: all",
			"Maintainer: Nobody <nobody@example.invalid>", "Description: " + name}, fields...), "\n") + "\n"
		moduletest.WriteFiles(r.t, root, files)
		testhost.Shell(r.t, "chmod 755 "+root+"; dpkg-deb -Znone --build "+root+" "+path)
		return path
	}
	if epoch, _, found := strings.Cut(version, ":"); found {
		fields = append(fields, "Epoch: "+epoch)
	}
	upstream, release, _ := strings.Cut(plain, "-")
	files["spec"] = fmt.Sprintf("Name: %s\nVersion: %s\nRelease: %s\nSummary: %[1]s\nLicense: MIT\nBuildArch: noarch\n%[4]s\n%%description\n%[1]s\n"+
		"%%install\ncp -r %[5]s/usr %[5]s/etc %%{buildroot}\n%%files\n/usr/share/%[1]s\n%%config(noreplace) /etc/%[1]s.conf\n",
		name, upstream, release, strings.ReplaceAll(strings.Join(fields, "\n"), "Depends:", "Requires:"), root)
	moduletest.WriteFiles(r.t, root, files)
	testhost.Shell(r.t, "rpmbuild -bb --define '_rpmdir "+Folder+"' --define '__os_install_post %{nil}' "+root+"/spec")
	return fmt.Sprintf("%s/noarch/%s-%s.noarch.rpm", Folder, name, plain)
}

// IndexScript writes the repository's index.
func (r Repo) IndexScript() string {
	if !r.Apt {
		return "createrepo_c --quiet " + Folder
	}
	return `cd ` + Folder + `; for file in *.deb; do dpkg-deb --field $file; echo Filename: ./$file; echo Size: $(stat -c %s $file);` +
		` echo SHA256: $(sha256sum <$file | head -c 64); echo; done >Packages`
}

// Publish builds packages, each given as "NAME VERSION", and writes the index.
func (r Repo) Publish(packages ...string) {
	r.t.Helper()
	for _, each := range packages {
		name, version, _ := strings.Cut(each, " ")
		r.Build(name, version)
	}
	testhost.Shell(r.t, r.IndexScript())
}

// Installed returns the version whose files are on the host, or "".
func (r Repo) Installed(name string) string {
	version, _ := os.ReadFile(filepath.Join("/usr/share", name, "version"))
	return strings.TrimSpace(string(version))
}

// Case returns a case whose dry run must leave the packages and repositories alone.
func (r Repo) Case(sls string) statetest.Case {
	return statetest.Case{SLS: sls, Grains: r.Grains, Folders: []string{"/var/lib/dpkg/status", "/etc/apt", "/etc/dnf", "/etc/yum.repos.d"}}
}

// Call runs a function as a job of its own, and returns its result as Python prints it, or its error.
// Its first argument, unless that is "", is followed by keywords and their values.
func (r Repo) Call(name, first string, keywords ...any) string {
	h := moduletest.NewHost(r.t, moduletest.Setup{Grains: r.Grains})
	h.Functions = catalog.Functions()
	args := function.Keywords(keywords...)
	if first != "" {
		args.Positional = []value.Value{value.String(first)}
	}
	result, err := h.Call(name, args)
	if err != nil {
		return "error: " + err.Error()
	}
	return value.Repr(result)
}

// Same fails the test unless two texts are the same.
func (r Repo) Same(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Fails fails the test unless a state fails without changes, and says this.
func (r Repo) Fails(sls, comment string) {
	r.t.Helper()
	if result := statetest.Apply(r.t, r.Case(sls))[0]; !result.Failed || result.Changed() || !strings.Contains(result.Comment, comment) {
		r.t.Errorf("want a failure without changes that says %q, got %s", comment, result)
	}
}

// Converges holds states to the contract, and returns the changes of the last.
func (r Repo) Converges(sls string) string {
	r.t.Helper()
	results := statetest.Check(r.t, r.Case(sls))
	return value.Repr(results[len(results)-1].Changes)
}
