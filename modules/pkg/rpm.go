package pkg

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"brine/internal/process"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/pkg/pkgversion"
)

// rpmRecord has rpm print a package on a line: its name, architecture, version and what it provides.
const rpmRecord = `%{NAME}\t%{ARCH}\t%|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\t[%{PROVIDENAME},]\n`

// lockLists are where the versionlock plugins of dnf and yum keep their locks.
var lockLists = [...]string{"/etc/dnf/plugins/versionlock.list", "/etc/yum/pluginconf.d/versionlock.list"}

func (dnf) order() pkgversion.Order { return pkgversion.RPM }

// cutArch splits off an architecture. Other dots belong to the name, as in python3.12.
func cutArch(name string) (plain, arch string) {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		switch arch := name[dot+1:]; arch {
		case "noarch", "x86_64", "i386", "i586", "i686", "aarch64", "armv7hl", "ppc64", "ppc64le", "s390", "s390x", "riscv64", "src":
			return name[:dot], arch
		}
	}
	return name, ""
}

func (d dnf) normalize(name string) string {
	if plain, arch := cutArch(name); arch == "" || arch == "noarch" || arch == d.h.Grain("osarch") {
		return plain
	}
	return name
}

type rpmFolder struct {
	ask  sync.Once
	path string
	err  error
}

func (d dnf) databaseFiles() ([]string, error) {
	folder := modules.Shared[rpmFolder](d.h)
	folder.ask.Do(func() { folder.path, folder.err = d.h.Exec("rpm", "--eval", "%{_dbpath}") })
	files := lockLists[:]
	// The folder's other files change when the database is only read.
	for _, name := range []string{"rpmdb.sqlite", "rpmdb.sqlite-wal", "Packages", "Packages.db"} {
		if info, err := os.Stat(strings.TrimSpace(folder.path) + "/" + name); err == nil && info.Size() > 0 {
			files = append(files, strings.TrimSpace(folder.path)+"/"+name)
		}
	}
	return files, folder.err
}

func (d dnf) readDatabase() (*Database, error) {
	out, err := d.h.Exec("rpm", "--query", "--all", "--nodigest", "--nosignature", "--queryformat", rpmRecord)
	packages := d.parseRecords(out)
	slices.SortFunc(packages, func(a, b Package) int { return pkgversion.RPM(a.Version, b.Version) })
	database := newDatabase()
	for _, p := range packages {
		database.add(p)
	}
	for _, path := range lockLists {
		list, _ := os.ReadFile(path) // without the plugin, nothing is held
		for _, lock := range textedit.FilledLines(string(list)) {
			if name := lockedName(lock); name != "" {
				database.held[name] = strings.TrimSpace(lock)
			}
		}
	}
	return database, err
}

func (d dnf) parseRecords(text string) []Package {
	var packages []Package
	for _, line := range textedit.FilledLines(text) {
		if f := strings.Split(line, "\t"); len(f) == 4 && f[0] != "gpg-pubkey" {
			packages = append(packages, Package{
				Name: d.normalize(f[0] + "." + f[1]), Arch: f[1], Version: strings.TrimPrefix(f[2], "0:"), State: Installed, Provides: f[3],
			})
		}
	}
	return packages
}

// lockedName reads dnf's NAME-EPOCH:VERSION-RELEASE.* and yum's EPOCH:NAME-VERSION-RELEASE.*.
func lockedName(lock string) string {
	parts := strings.Split(strings.TrimSpace(lock), "-")
	if len(parts) < 3 || strings.ContainsAny(parts[0], "#!") {
		return ""
	}
	return pkgversion.WithoutEpoch(strings.Join(parts[:len(parts)-2], "-"))
}

func (d dnf) inspect(path string) (item, error) {
	out, err := d.h.Exec("rpm", "--query", "--package", "--nosignature", "--nomanifest", "--queryformat", rpmRecord, "--", path)
	for _, p := range d.parseRecords(out) {
		return item{name: p.Name, version: p.Version}, err
	}
	return item{}, cmp.Or(err, errors.New("rpm found no package in it"))
}

// spell gives NAME-VERSION-RELEASE.ARCH, as far as those are known. yum takes no epoch there.
func spell(each item) string {
	plain, arch := cutArch(each.name)
	if each.version == "" {
		return each.name
	}
	return strings.TrimSuffix(plain+"-"+pkgversion.WithoutEpoch(each.version)+"."+arch, ".")
}

func (d dnf) owner(path string) (string, error) {
	out, err := runQuery(d.h, 1, "rpm", "--query", "--file", "--queryformat", rpmRecord, "--", path)
	for _, p := range d.parseRecords(out) {
		return p.Name, err
	}
	return "", err
}

func (d dnf) query(p Package, format string) (string, error) {
	return d.h.Exec("rpm", "--query", "--queryformat", format, "--", spell(item{name: p.Name, version: p.Version}))
}

func (d dnf) files(p Package) ([]string, error) {
	out, err := d.query(p, `[%{FILENAMES}\n]`)
	return textedit.FilledLines(out), err
}

func (d dnf) describe(p Package) (*value.Map, error) {
	attributes := [...]struct{ key, tag string }{
		{"name", "NAME"}, {"epoch", "EPOCH"}, {"version", "VERSION"}, {"release", "RELEASE"}, {"arch", "ARCH"},
		{"vendor", "VENDOR"}, {"packager", "PACKAGER"}, {"group", "GROUP"}, {"source", "SOURCERPM"}, {"size", "LONGSIZE"},
		{"license", "LICENSE"}, {"url", "URL"}, {"build_host", "BUILDHOST"}, {"build_date", "BUILDTIME"},
		{"install_date", "INSTALLTIME"}, {"summary", "SUMMARY"}, {"description", "DESCRIPTION"},
	}
	var format strings.Builder
	for _, attribute := range attributes {
		fmt.Fprintf(&format, "%%|%s?{%%{%[1]s}}|\x1f", attribute.tag)
	}
	out, err := d.query(p, format.String())
	info := value.NewMap(len(attributes))
	for _, attribute := range attributes {
		var text string
		text, out, _ = strings.Cut(out, "\x1f")
		if seconds, err := strconv.ParseInt(text, 10, 64); err == nil && strings.HasSuffix(attribute.key, "_date") {
			setDate(info, attribute.key, time.Unix(seconds, 0))
		} else {
			info.Set(attribute.key, value.String(text))
		}
	}
	return info, err
}

func (d dnf) verify(names, options []string) (string, error) {
	args := append([]string{"rpm", "--verify"}, flagIf(len(names) == 0, "--all")...)
	for _, option := range options {
		if !strings.HasPrefix(option, "no") {
			return "", fmt.Errorf("verify_options: '%s' is not one of rpm's options for leaving out a test, such as nomtime", option)
		}
		args = append(args, "--"+option)
	}
	// The exit status counts the packages that differ.
	result, err := d.h.Run(modules.Command{Args: slices.Concat(args, []string{"--"}, names)})
	if err == nil && result.Status != 0 && !strings.Contains(result.Stdout, " /") {
		err = &process.ExitError{Program: "rpm", Result: result}
	}
	return result.Stdout, err
}
