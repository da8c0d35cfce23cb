package npm

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// Version returns the installed version of a package, or "".
func (p Place) Version(h *modules.Host, name string) (string, error) {
	root, err := p.root(h)
	if err != nil {
		return "", err
	}
	_, version, err := readManifest(filepath.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return version, err
}

// Satisfying returns NAME@VERSION of the installed package that a spec asks for, or "".
// A spec is NAME, NAME@VERSION, NAME@RANGE, NAME@TAG, a path or a URL.
func (p Place) Satisfying(h *modules.Host, spec string) (string, error) {
	name, wanted, err := p.parse(h, spec)
	if err != nil || name == "" {
		return "", err
	}
	version, err := p.Version(h, name)
	if version == "" {
		return "", err
	}
	fits := wanted == "" || strings.TrimLeft(wanted, "=v") == version
	switch {
	case fits || strings.ContainsAny(wanted, ":/"): // the version behind a URL is not known
	case isTag(wanted):
		wanted, err = p.output(h, []string{"view", noLog}, spec, "version")
		fits = wanted == version
	default:
		result, failure := p.run(h, []string{"ls", "--depth=0", "--parseable", noLog}, name+"@"+wanted)
		fits, err = strings.Contains(result.Stdout, "/node_modules/"+name+"\n"), failure
	}
	if !fits {
		return "", err
	}
	return name + "@" + version, err
}

func isTag(wanted string) bool {
	return !strings.ContainsAny(cmp.Or(strings.TrimPrefix(wanted, "v"), "v")[:1], "0123456789<>=~^*") && wanted != "x"
}

// parse gives no name for a URL that only an installation would resolve.
func (p Place) parse(h *modules.Host, spec string) (name, wanted string, err error) {
	if path := strings.TrimPrefix(spec, "file:"); strings.IndexAny(path, "./") == 0 || path != spec {
		if !filepath.IsAbs(path) {
			path = filepath.Join(cmp.Or(p.Dir, "/"), path)
		}
		return readManifest(path)
	}
	name = spec
	if at := strings.IndexByte(spec[min(1, len(spec)):], '@'); at >= 0 {
		name, wanted = spec[:at+1], spec[at+2:]
	}
	if strings.Contains(name, ":") || strings.Contains(name, "/") && name[0] != '@' {
		_, err := h.Which("npm")
		return "", "", err
	}
	return name, wanted, nil
}

// readManifest reads the package.json of a folder or a tarball.
func readManifest(path string) (name, version string, err error) {
	var text []byte
	if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
		text, err = manifestInTarball(path)
	} else {
		text, err = os.ReadFile(filepath.Join(path, "package.json"))
	}
	if err != nil {
		return "", "", err
	}
	loaded, err := json.Load(source.Text{File: path, Content: strings.TrimPrefix(string(text), "\ufeff")})
	fields, _ := loaded.(*value.Map)
	return value.Str(fields.At("name")), value.Str(fields.At("version")), err
}

func manifestInTarball(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if filepath.Ext(path) != ".tar" {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("%s holds no package.json: %w", path, err)
		}
		if _, below, _ := strings.Cut(header.Name, "/"); below == "package.json" {
			text, err := fetch.ReadText(archive, path)
			return []byte(text), err
		}
	}
}
