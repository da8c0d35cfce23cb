// Package synced keeps a minion's copy of the code in the state tree, with an
// index that says, without running any, which modules it may define. It may
// import fileserver, atomicfile, config and the packages below them.
package synced

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"brine/internal/config"
)

// Kind is a kind of code. The state tree has it in the folder of that name, behind an underscore.
type Kind string

// The kinds that Brine runs.
const (
	Modules Kind = "modules"
	States  Kind = "states"
	Grains  Kind = "grains"
	Utils   Kind = "utils"
)

// Kinds lists them.
var Kinds = []Kind{Modules, States, Grains, Utils}

// InTree returns the kind's folder in the state tree.
func (k Kind) InTree() string { return "_" + string(k) }

// Root returns the folder of the copy. Below it, paths are those of the state tree.
func Root(c *config.Config) string { return c.DataPath("extensions") }

// Folder returns the folder of the kind's copy.
func (k Kind) Folder(c *config.Config) string { return filepath.Join(Root(c), k.InTree()) }

const indexName = ".index"

// File is a synced file.
type File struct {
	Path   string // below the kind's folder
	Digest string
	// Claims are the names that its module may have. A file that is no module of its own has none.
	Claims []string
}

// IsPython says whether the file is Python code and not a program.
func (f File) IsPython() bool { return strings.HasSuffix(f.Path, ".py") }

// Index returns the kind's files, sorted.
func (k Kind) Index(c *config.Config) (files []File, err error) {
	path := filepath.Join(k.Folder(c), indexName)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(content, &files)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the index of synced code, %s: %w", path, err)
	}
	return files, nil
}

// GrainsVersion changes with the code of custom grains, and is "" if there is none.
func GrainsVersion(c *config.Config) string {
	grains, _ := os.ReadFile(filepath.Join(Grains.Folder(c), indexName)) // Index reports what is wrong
	if len(grains) == 0 {
		return ""
	}
	utils, _ := os.ReadFile(filepath.Join(Utils.Folder(c), indexName))
	return string(grains) + string(utils)
}

func describe(path string, content []byte) File {
	file := File{Path: path, Digest: fmt.Sprintf("%x", sha256.Sum256(content))}
	name := strings.TrimSuffix(strings.TrimSuffix(path, "/__init__.py"), ".py")
	if strings.ContainsAny(name, "/.") || strings.HasPrefix(name, "_") {
		return file
	}
	if file.Claims = []string{name}; file.IsPython() {
		file.Claims = append(file.Claims, virtualNames(string(content))...)
	}
	slices.Sort(file.Claims)
	file.Claims = slices.Compact(file.Claims)
	return file
}

var quotedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']([\w-]+)["']`) })

// virtualNames returns the names that Python code assigns to __virtualname__, or may return from __virtual__.
func virtualNames(code string) (names []string) {
	inVirtual := false
	for line := range strings.Lines(code) {
		if strings.HasPrefix(line, "def ") {
			inVirtual = strings.HasPrefix(line, "def __virtual__")
		}
		if strings.Contains(line, "__virtualname__") || inVirtual && strings.Contains(line, "return") {
			for _, match := range quotedName().FindAllStringSubmatch(line, -1) {
				names = append(names, match[1])
			}
		}
	}
	return names
}
