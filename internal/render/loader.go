package render

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/jinja"
	"brine/internal/source"
	"brine/internal/value"
)

// loader finds a render's imports in its environment of the tree.
type loader struct {
	*scope
	// lastDir is Salt's tpldir: the folder of the last template that was named from the root.
	lastDir string
}

func isRelative(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "." || first == ".."
}

// Load finds a name that starts with ./ or ../ from the folder of the template
// that wrote it, or else from where Salt looks. Others start at the root.
func (l *loader) Load(name, from string) (jinja.Template, error) {
	var text source.Text
	var err error
	if !isRelative(name) {
		l.lastDir = folderOf(name)
		text, err = l.read("", name)
	} else if text, err = l.read(folderOf(from), name); errors.Is(err, fs.ErrNotExist) {
		if other, otherErr := l.read(l.lastDir, name); otherErr == nil {
			text, err = other, nil
		}
	}
	vars := value.NewMap(3)
	vars.Set("tplfile", value.String(name))
	vars.Set("tpldir", value.String(path.Clean(l.lastDir)))
	vars.Set("tpldot", value.String(strings.ReplaceAll(l.lastDir, "/", ".")))
	return jinja.Template{Text: text, Vars: vars}, err
}

// read returns a file of the tree, named from a folder of it.
func (s *scope) read(folder, name string) (source.Text, error) {
	file := strings.TrimLeft(path.Join(folder, name), "/")
	if file == ".." || strings.HasPrefix(file, "../") {
		return source.Text{}, fmt.Errorf("%s lies outside the state tree: %w", name, fs.ErrNotExist)
	}
	content, err := s.Files.Read(fileserver.Ref{Env: s.Env, Path: file})
	text := source.Text{File: file, Content: content}
	if at := firstInvalid(content); at >= 0 {
		return text, notUTF8(text, at)
	}
	return text, err
}
