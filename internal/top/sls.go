package top

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/pattern"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
)

// SLS is a state or pillar file under its dotted name.
type SLS struct {
	Name string
	fileserver.Ref
}

// MissingError says that an environment has no SLS of some name. It is an fs.ErrNotExist.
type MissingError struct{ Env, Name string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("No matching sls found for '%s' in env '%s'", e.Name, e.Env)
}

func (e *MissingError) Unwrap() error { return fs.ErrNotExist }

func candidates(env, name string) []fileserver.Ref {
	path := strings.ReplaceAll(name, ".", "/")
	return []fileserver.Ref{{Env: env, Path: path + ".sls"}, {Env: env, Path: path + "/init.sls"}}
}

// Prefetch asks about the files of many names in one round trip.
func Prefetch(files *fileserver.View, env string, names ...string) error {
	var refs []fileserver.Ref
	for _, name := range names {
		refs = append(refs, candidates(env, name)...)
	}
	return files.Prefetch(refs...)
}

// Find returns the file of a name such as "a.b", which is a/b.sls or else a/b/init.sls, or a *MissingError.
func Find(files *fileserver.View, env, name string) (SLS, error) {
	if err := Prefetch(files, env, name); err != nil {
		return SLS{}, err
	}
	for _, ref := range candidates(env, name) {
		if _, err := files.Stat(ref); !errors.Is(err, fs.ErrNotExist) {
			return SLS{name, ref}, err
		}
	}
	return SLS{}, &MissingError{env, name}
}

// Names returns the name of every SLS in an environment, sorted.
func Names(files *fileserver.View, env string) ([]string, error) {
	listing, err := files.List(fileserver.Ref{Env: env})
	var names []string
	for _, path := range listing.Files {
		if strings.HasSuffix(path, ".sls") {
			names = append(names, NameOf(path))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// NameOf returns the name of the SLS at a path of the tree.
func NameOf(path string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(path, ".sls"), "/init"), "/", ".")
}

// Expand returns the names that a glob matches, sorted. Any other name, and a
// glob that matches nothing, is returned as it is, for Find to miss.
func Expand(files *fileserver.View, env, glob string) ([]string, error) {
	if !pattern.IsGlob(glob) {
		return []string{glob}, nil
	}
	names, err := Names(files, env)
	names = slices.DeleteFunc(names, func(name string) bool { return !pattern.Match(glob, name) })
	if len(names) == 0 {
		return []string{glob}, err
	}
	return names, err
}

// Resolve returns the full name of what s includes: ".x" lies in the folder of s, "..x" in the one above.
func (s SLS) Resolve(include string) (string, error) {
	name := strings.TrimLeft(include, ".")
	levels := len(include) - len(name)
	if levels == 0 {
		return include, nil
	}
	parts := strings.Split(strings.TrimSuffix(s.Path, ".sls"), "/")
	if levels > len(parts) {
		return "", fmt.Errorf("Attempted relative include of '%s' within SLS '%s:%s' goes beyond top level package", include, s.Env, s.Name)
	}
	return strings.Join(append(parts[:len(parts)-levels], name), "."), nil
}

// Render reads s and renders it, with further variables if vars is not nil.
func (s SLS) Render(r *render.Renderer, vars *value.Map) (value.Value, error) {
	t, err := s.Template(r.Files)
	if t.Vars = vars; err != nil {
		return nil, err
	}
	return r.Data(t)
}

// Template reads s.
func (s SLS) Template(files *fileserver.View) (render.Template, error) {
	content, err := files.Read(s.Ref)
	return render.Template{Text: source.Text{File: s.Path, Content: content}, Env: s.Env, SLS: s.Name}, err
}
