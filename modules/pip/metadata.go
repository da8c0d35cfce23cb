package pip

import (
	"bufio"
	"cmp"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

// Package is an installed package.
type Package struct {
	Name, Version string
	requires      []string
	origin        string // the path or URL that it came from, if not from an index
	commit        string
	editable      bool
}

// packagesIn passes over what it cannot read, as pip does.
func packagesIn(folder string) []Package {
	entries, _ := os.ReadDir(folder)
	var packages []Package
	for _, entry := range entries {
		var p Package
		switch path := filepath.Join(folder, entry.Name()); {
		case filepath.Ext(path) == ".dist-info":
			p = readMetadata(filepath.Join(path, "METADATA"))
			p.readOrigin(filepath.Join(path, "direct_url.json"))
		case filepath.Ext(path) == ".egg-info" || entry.Name() == "EGG-INFO":
			if entry.IsDir() {
				path = filepath.Join(path, "PKG-INFO")
			}
			p = readMetadata(path)
			// setup.py develop leaves the metadata in the project's folder.
			if p.editable = !strings.HasSuffix(folder, "-packages") && filepath.Ext(folder) != ".egg"; p.editable {
				p.origin = strings.TrimSuffix(folder, "/src")
			}
		}
		if p.Name != "" {
			packages = append(packages, p)
		}
	}
	return packages
}

func readMetadata(path string) Package {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Package{}
	}
	defer file.Close()
	header, _ := textproto.NewReader(bufio.NewReader(file)).ReadMIMEHeader() // gives the fields before a fault
	return Package{Name: header.Get("Name"), Version: header.Get("Version"), requires: header.Values("Requires-Dist")}
}

// readOrigin reads the record of PEP 610.
func (p *Package) readOrigin(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		return
	}
	record, _ := json.Load(source.Text{Content: string(text)})
	field := func(path string) string {
		found, _ := value.Traverse(record, path, ":")
		return value.Str(cmp.Or[value.Value](found, value.String("")))
	}
	p.origin, p.commit, p.editable = field("url"), field("vcs_info:commit_id"), field("dir_info:editable") == "True"
	if vcs := field("vcs_info:vcs"); vcs != "" {
		p.origin = strings.TrimSuffix(vcs+"+"+p.origin+"@"+field("vcs_info:requested_revision"), "@")
	}
	p.origin = originOf(p.origin)
}

// originOf spells a URL without its credentials, and a file as its path.
func originOf(location string) string {
	parsed, err := url.Parse(location)
	if err != nil {
		return location
	}
	if parsed.Scheme == "file" || parsed.Scheme == "" {
		return filepath.Clean(parsed.Path)
	}
	parsed.User, parsed.Fragment = nil, ""
	return parsed.String()
}
