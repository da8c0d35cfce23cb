package pkg

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules/pkg/deb822"
	"brine/modules/pkg/pkgversion"
)

const dpkgStatus = "/var/lib/dpkg/status"

func (apt) order() pkgversion.Order { return pkgversion.Debian }

func (a apt) normalize(name string) string {
	plain, arch, _ := strings.Cut(name, ":")
	return a.nameOf(plain, arch)
}

func (a apt) nameOf(plain, arch string) string {
	if arch == "" || arch == "all" || arch == "any" || arch == a.h.Grain("osarch") {
		return plain
	}
	return plain + ":" + arch
}

func (apt) databaseFiles() ([]string, error) { return []string{dpkgStatus}, nil }

func (a apt) readDatabase() (*Database, error) {
	status, err := os.ReadFile(dpkgStatus)
	return a.parseStatus(string(status)), err
}

func (a apt) parseStatus(status string) *Database {
	database := newDatabase()
	for paragraph := range deb822.Paragraphs(status) {
		p, selection := parseRecord(paragraph)
		if p.Name == "" {
			continue
		}
		p.Name = a.nameOf(p.Name, p.Arch)
		database.add(p)
		if selection == "hold" {
			database.held[p.Name] = p.Name
		}
	}
	return database
}

func parseRecord(paragraph deb822.Paragraph) (p Package, selection string) {
	p.record = string(paragraph)
	for field, text := range paragraph.All() {
		switch field {
		case "Package":
			p.Name = text
		case "Version":
			p.Version = text
		case "Architecture":
			p.Arch = text
		case "Provides":
			p.Provides = text
		case "Status":
			selection, _, _ = strings.Cut(text, " ")
			p.State, p.ToPurge = dpkgState(text[strings.LastIndexByte(text, ' ')+1:]), selection == "purge"
		}
	}
	return p, selection
}

func dpkgState(word string) State {
	switch word {
	case "installed", "triggers-pending", "triggers-awaited":
		return Installed
	case "config-files":
		return Leftover
	case "not-installed":
		return Absent
	}
	return Broken
}

func (a apt) inspect(path string) (item, error) {
	control, err := a.h.Exec("dpkg-deb", "--field", "--", path)
	p, _ := parseRecord(deb822.Paragraph(control))
	return item{name: a.nameOf(p.Name, p.Arch), version: p.Version}, err
}

func (a apt) owner(path string) (string, error) {
	out, err := runQuery(a.h, 1, "dpkg-query", "--search", "--", path)
	for _, line := range textedit.FilledLines(out) {
		if !strings.Contains(line, "diversion ") {
			owners, _, _ := strings.Cut(line, ":")
			return owners, err
		}
	}
	return "", err
}

// fileList is where dpkg lists a package's files. The name has the architecture if several may be installed.
func fileList(p Package) string {
	name, _, _ := strings.Cut(p.Name, ":")
	if deb822.Paragraph(p.record).Get("Multi-Arch") == "same" {
		name += ":" + p.Arch
	}
	return "/var/lib/dpkg/info/" + name + ".list"
}

func (apt) files(p Package) ([]string, error) {
	list, err := os.ReadFile(fileList(p))
	return textedit.FilledLines(string(list)), err
}

func (apt) describe(p Package) (*value.Map, error) {
	record := deb822.Paragraph(p.record)
	name := record.Get("Package")
	source, _, _ := strings.Cut(record.Get("Source"), " ")
	info := value.MapOf("name", name, "version", p.Version, "arch", p.Arch, "source", cmp.Or(source, name),
		"packager", record.Get("Maintainer"), "group", record.Get("Section"), "vendor", record.Get("Origin"),
		"url", record.Get("Homepage"), "description", record.Get("Description")+"\n", "license", licensesOf(name))
	if list, err := os.Stat(fileList(p)); err == nil {
		setDate(info, "install_date", list.ModTime())
	}
	return info, nil
}

func licensesOf(name string) string {
	copyright, _ := os.ReadFile("/usr/share/doc/" + name + "/copyright") // small images leave it out
	var licenses []string
	for line := range strings.Lines(string(copyright)) {
		if license, found := strings.CutPrefix(line, "License:"); found {
			licenses = append(licenses, strings.TrimSpace(license))
		}
	}
	slices.Sort(licenses)
	return strings.Join(slices.Compact(licenses), ", ")
}

func (a apt) verify(names, options []string) (string, error) {
	if len(options) > 0 {
		return "", errors.New("verify_options are rpm's; dpkg has none")
	}
	return a.h.Exec("dpkg", append([]string{"--verify", "--"}, names...)...)
}
