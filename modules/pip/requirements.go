package pip

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"brine/internal/fileserver"
	"brine/modules"
	"brine/modules/fetch"
)

// Files is what some requirements files ask for, with the files that they include.
type Files struct {
	Wants []Want
	// Unclear says that they hold something that only pip can judge.
	Unclear bool
	// Paths are the files on this host that were read.
	Paths []string

	top    []string          // for pip: a URL, an absolute path, or a key of copies
	copies map[string]string // the files of the state tree
	seen   map[string]bool
}

// ReadFiles reads requirements files from this host or the state tree.
func (e Env) ReadFiles(h *modules.Host, locations []string) (*Files, error) {
	f := &Files{copies: map[string]string{}, seen: map[string]bool{}}
	for _, location := range locations {
		if !strings.Contains(location, "://") {
			location = e.absolute(location)
		}
		name, err := f.read(h, e, location, false)
		if err != nil {
			return nil, err
		}
		f.top = append(f.top, name)
	}
	return f, nil
}

// read returns the name under which pip gets the file.
func (f *Files) read(h *modules.Host, e Env, location string, constraints bool) (string, error) {
	name, text, err := f.load(h, location)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("pip requirements file '%s' not found: %w", Redact(location), err)
	}
	if err != nil || f.seen[name] {
		return name, err
	}
	f.seen[name] = true
	text = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\ufeff", "").Replace(text)
	for line := range strings.Lines(text) {
		parts := lineSyntax().FindStringSubmatch(strings.TrimSpace(line))
		switch option, operand := parts[1], parts[2]; option {
		case "-r", "--requirement", "-c", "--constraint":
			isConstraint := strings.HasPrefix(strings.TrimLeft(option, "-"), "c")
			f.Unclear = f.Unclear || isConstraint
			if _, err := f.read(h, e, beside(location, operand), constraints || isConstraint); err != nil {
				return "", err
			}
		case "", "-e", "--editable":
			if operand != "" && !constraints {
				want, err := e.ParseWant(operand, option != "")
				if f.Unclear = f.Unclear || err != nil; err == nil {
					f.Wants = append(f.Wants, want)
				}
			}
		}
	}
	return name, nil
}

// lineSyntax matches any line: an option, its operand or a requirement, and then further options or a comment.
var lineSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:#.*|(--[\w-]+|-\w)?[\s=]*(.*?)(?:\s+(?:#|--).*)?)$`)
})

func (f *Files) load(h *modules.Host, location string) (name, text string, err error) {
	if path, local := fetch.LocalPath(location); local {
		content, err := os.ReadFile(path)
		f.Paths = append(f.Paths, filepath.Clean(path))
		return filepath.Clean(path), string(content), err
	}
	ref, inTree := fileserver.ParseURL(location, h.Saltenv)
	if !inTree {
		f.Unclear = true
		return location, "", nil
	}
	file, err := fetch.InTree(h, ref)
	if err != nil {
		return "", "", err
	}
	name = filepath.Join(ref.Env, ref.Path)
	f.copies[name], err = file.Text()
	return name, f.copies[name], err
}

// beside returns where a file is that another one includes.
func beside(including, included string) string {
	if filepath.IsAbs(included) || strings.Contains(included, "://") {
		return included
	}
	if inTree, found := strings.CutPrefix(including, "salt://"); found {
		path, query, _ := strings.Cut(inTree, "?")
		return strings.TrimSuffix("salt://"+filepath.Join(filepath.Dir(path), included)+"?"+query, "?")
	}
	path, _ := fetch.LocalPath(including)
	return filepath.Join(filepath.Dir(path), included)
}
