// Package sysctl reads and sets kernel parameters through /proc/sys, and
// records them for the next boot. It may import modules and the packages below it.
package sysctl

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

const root = "/proc/sys"

// Named is the parameter that names a kernel parameter.
type Named struct {
	Name string `arg:"name,required" doc:"The parameter, such as net.ipv4.ip_forward."`
}

// Setting is a parameter with its value.
type Setting struct {
	Named
	Value string `arg:"value,required" doc:"Its value."`
}

type showArgs struct {
	File string `arg:"config_file" doc:"Show what this file records, not what the kernel has."`
}

// Functions returns the sysctl functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "sysctl.get", Doc: "Return a kernel parameter's value.", Example: "net.ipv4.ip_forward", Effect: function.Reads},
			func(_ *modules.Host, a Named) (string, error) { return a.Get() }),
		modules.Declare(function.Info{Name: "sysctl.show", Doc: "Return all kernel parameters.", Effect: function.Reads}, show),
		modules.Declare(function.Info{Name: "sysctl.default_config", Doc: "Return the file in which values are recorded.", Effect: function.Pure},
			func(h *modules.Host, _ modules.NoArgs) (string, error) { return defaultConfig(h), nil }),
		modules.Declare(function.Info{Name: "sysctl.assign", Doc: "Set a kernel parameter until the next boot.", Example: "net.ipv4.ip_forward 1"},
			func(_ *modules.Host, a Setting) (*value.Map, error) { return value.MapOf(a.Name, a.Value), a.Assign() }),
		modules.Declare(function.Info{Name: "sysctl.persist", Doc: "Set a kernel parameter, and record it for the next boot.", Example: "net.ipv4.ip_forward 1"}, persist),
	}
}

// swapped turns a dotted name into a path and back: a dot within a part, as in eth0.1, is written as a slash.
func swapped(name string) string { return strings.NewReplacer(".", "/", "/", ".").Replace(name) }

// Path returns the parameter's file. As for sysctl(8), the name may use slashes in place of dots.
func (n Named) Path() (string, error) {
	path := n.Name
	if at := strings.IndexAny(path, "./"); at >= 0 && path[at] == '.' {
		path = swapped(path)
	}
	if !filepath.IsLocal(path) {
		return "", fmt.Errorf("'%s' is not the name of a kernel parameter", n.Name)
	}
	return filepath.Join(root, path), nil
}

// UnknownError says that the kernel has no such parameter.
type UnknownError struct{ Name string }

func (e *UnknownError) Error() string { return "sysctl " + e.Name + " does not exist" }

func (n Named) explain(err error) error {
	if file.IsAbsent(err) {
		return &UnknownError{n.Name}
	}
	return err
}

// Get returns the kernel's value.
func (n Named) Get() (string, error) {
	path, err := n.Path()
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	return strings.TrimSuffix(string(text), "\n"), n.explain(err)
}

// Live is Get for a comparison: a parameter that can only be written is empty.
func (n Named) Live() (string, error) {
	text, err := n.Get()
	if errors.Is(err, fs.ErrPermission) {
		return "", nil
	}
	return text, err
}

// Is says whether a text is the setting's value, whatever blanks part its words.
func (s Setting) Is(text string) bool {
	return slices.Equal(strings.Fields(s.Value), strings.Fields(text))
}

// Assign gives the kernel the value.
func (s Setting) Assign() error {
	path, err := s.Path()
	if err != nil {
		return err
	}
	parameter, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return s.explain(err)
	}
	defer parameter.Close()
	_, err = parameter.WriteString(strings.TrimSpace(s.Value) + "\n")
	return err
}

func show(_ *modules.Host, a showArgs) (*value.Map, error) {
	if a.File != "" {
		content, err := file.Editable(a.File, true)
		return Recorded(content), err
	}
	all := value.NewMap(0)
	return all, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, _ error) error {
		// Reading these makes the kernel work or warn. Folders, and what cannot be read, have no value.
		if !slices.Contains([]string{"stat_refresh", "base_reachable_time", "retrans_time"}, filepath.Base(path)) {
			if text, err := (Named{swapped(path)}).Get(); err == nil {
				all.Set(swapped(path), value.String(text))
			}
		}
		return nil
	})
}
