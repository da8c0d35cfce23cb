package fileserver

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

// anyEnv is the key of roots that serve every environment without roots of its own.
const anyEnv = "__env__"

// Roots is a Source made of folders on this host. The first root that has a file serves it.
type Roots struct {
	envs        []string
	folders     map[string][]string
	ignores     func(path string) bool
	followLinks bool
	ignoreLinks bool
	hashes      Hashes
}

// NewRoots serves the folders of a setting: file_roots or pillar_roots.
func NewRoots(c *config.Config, setting string) (*Roots, error) {
	r := &Roots{
		folders:     map[string][]string{},
		followLinks: c.Bool("fileserver_followsymlinks"),
		ignoreLinks: c.Bool("fileserver_ignoresymlinks"),
	}
	roots := c.Map(setting)
	for key, v := range roots.All() {
		var folders []string
		env := value.Str(key)
		if err := function.Convert(&folders, v); err != nil {
			return nil, source.Errorf(roots.Pos(key), "%s: %s: %w", setting, env, err)
		}
		if r.folders[env] = folders; env == "base" {
			r.envs = slices.Insert(r.envs, 0, env)
		} else if env != anyEnv {
			r.envs = append(r.envs, env)
		}
	}
	var err error
	r.ignores, err = ignoreRules(c)
	return r, err
}

// Envs implements Source.
func (r *Roots) Envs(context.Context) ([]string, error) { return append([]string{}, r.envs...), nil }

// rootsOf expands globs on each call, so that a new formula is seen by the next job.
func (r *Roots) rootsOf(env string) []string {
	folders, listed := r.folders[env]
	var roots []string
	for _, folder := range folders {
		roots = append(roots, expand(folder)...)
	}
	if listed || !fs.ValidPath(env) || env == "." || strings.ContainsAny(env, "*?[\\") {
		return roots
	}
	for _, folder := range r.folders[anyEnv] {
		roots = append(roots, expand(strings.ReplaceAll(folder, anyEnv, env))...)
	}
	return roots
}

func expand(folder string) []string {
	if !strings.ContainsAny(folder, "*?[") {
		return []string{folder}
	}
	matches, _ := filepath.Glob(folder) // a bad pattern names no folder
	return matches
}

// Local cleans a path from a peer, and says whether it stays below a root.
func Local(name string) (string, bool) {
	name = path.Clean(name)
	return name, filepath.IsLocal(name) && !strings.ContainsRune(name, 0)
}

// Locate returns the path on this host of a file that is served and can be looked at, or "".
func (r *Roots) Locate(ref Ref) string {
	path, _, _ := r.find(ref)
	return path
}

// find returns the path on this host of a file that is served, or else "" with what it knows of a folder there.
func (r *Roots) find(ref Ref) (_ string, folder fs.FileInfo, _ error) {
	name, ok := Local(ref.Path)
	if !ok || r.ignores(name) {
		return "", nil, nil
	}
	for _, root := range r.rootsOf(ref.Env) {
		full := filepath.Join(root, name)
		info, err := os.Stat(full)
		switch {
		case isAbsent(err):
		case err != nil:
			return "", nil, err
		case info.Mode().IsRegular() && r.allows(root, name):
			return full, info, nil
		case info.IsDir() && r.allows(root, name):
			folder = info
		}
	}
	return "", folder, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) ||
		errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.ELOOP)
}

// allows applies the settings about symbolic links.
func (r *Roots) allows(root, name string) bool {
	if r.ignoreLinks {
		if info, err := os.Lstat(filepath.Join(root, name)); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return false
		}
	}
	if r.followLinks {
		return true
	}
	file, err := os.OpenInRoot(root, name)
	return err == nil && file.Close() == nil
}

// Stat implements Source.
func (r *Roots) Stat(_ context.Context, refs []Ref) ([]File, error) {
	files := make([]File, len(refs))
	for i, ref := range refs {
		full, info, err := r.find(ref)
		if files[i] = (File{Ref: ref, Folder: info != nil}); full != "" {
			files[i] = File{Ref: ref, Found: true, Size: info.Size(), Mode: info.Mode()}
			files[i].Hash, err = r.hashes.Of(full, info)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// OpenUnverified implements Backend.
func (r *Roots) OpenUnverified(_ context.Context, ref Ref) (Content, error) {
	full, _, err := r.find(ref)
	if err != nil {
		return nil, err
	}
	if full == "" {
		return nil, changedError(ref)
	}
	return os.Open(full)
}

// Open implements Source.
func (r *Roots) Open(ctx context.Context, file File) (io.ReadCloser, error) {
	return OpenVerified(ctx, r, file)
}
