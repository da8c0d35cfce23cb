// Package mirror keeps a bare copy of a remote git repository with the host's
// git, and reads files from it. It may import process and the packages below it.
package mirror

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/process"
)

// Mirror is the copy of one repository. Goroutines and processes may share it.
type Mirror struct {
	dir      string
	url      string
	refspecs []string
	objects  objects

	mu   sync.Mutex
	refs Refs
}

// Refs are the branches and tags that one complete fetch has found, as lines of an id, a name and a type.
// They are "" before the first.
type Refs string

// Parse maps the name of each branch and of each tag to its object's id.
func (r Refs) Parse() (branches, tags map[string]string) {
	branches, tags = map[string]string{}, map[string]string{}
	for line := range strings.Lines(string(r)) {
		id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		ref, kind, _ := strings.Cut(rest, " ")
		if strings.Contains(kind, "blob") { // a tag may name a single file, such as a signing key
			continue
		}
		if name, isTag := strings.CutPrefix(ref, "refs/tags/"); isTag {
			tags[name] = id
		} else if name, isBranch := strings.CutPrefix(ref, "refs/remotes/origin/"); isBranch {
			branches[name] = id
		}
	}
	return branches, tags
}

// refsFile holds the Refs. Git's own are no substitute: a fetch that fails may have moved some of them.
const refsFile = "fetched-refs"

// New returns the copy of url that lies, or will lie, in a folder below cache. It touches nothing.
func New(cache string, url URL, refspecs []string) *Mirror {
	if len(refspecs) == 0 {
		refspecs = []string{"+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"}
	}
	sum := sha256.Sum256([]byte(strings.Join(slices.Concat([]string{url.plain}, refspecs), "\n")))
	dir := filepath.Join(cache, hex.EncodeToString(sum[:12])+".git")
	return &Mirror{dir: dir, url: url.plain, refspecs: refspecs, objects: objects{dir: dir}}
}

// Name tells this copy from those of other repositories.
func (m *Mirror) Name() string { return filepath.Base(m.dir) }

// Refs returns what the last good fetch found, also if an earlier process made it.
func (m *Mirror) Refs() Refs {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.refs == "" {
		saved, _ := os.ReadFile(filepath.Join(m.dir, refsFile)) // Fetch reports what is wrong with the folder
		m.refs = Refs(saved)
	}
	return m.refs
}

// Fetch brings the copy up to date. After a failure, Refs and the files stay as they were.
func (m *Mirror) Fetch(ctx context.Context, access Access) (changed bool, err error) {
	before := m.Refs()
	lock, err := m.lock(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if err := m.prepare(ctx); err != nil {
		return false, err
	}
	options, env, err := access.arrange(m.dir, m.url)
	if err != nil {
		return false, err
	}
	fetch := []string{"fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--", m.url}
	if _, err := m.git(ctx, env, slices.Concat(options, fetch, m.refspecs)...); err != nil {
		return false, access.withoutSecrets(err)
	}
	refs, err := m.saveRefs(ctx)
	return err == nil && refs != before, err
}

// lock waits for any other fetch into the copy. The kernel lets go of it when the process ends.
func (m *Mirror) lock(ctx context.Context) (*os.File, error) {
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := os.Open(m.dir)
	if err != nil {
		return nil, err
	}
	for err == nil {
		if err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			return folder, nil
		}
		if errors.Is(err, syscall.EWOULDBLOCK) {
			time.Sleep(20 * time.Millisecond)
			err = context.Cause(ctx)
		}
	}
	folder.Close()
	return nil, err
}

// prepare removes the lock files of a git that was killed, which would stop every later one, and makes the repository.
func (m *Mirror) prepare(ctx context.Context) error {
	err := filepath.WalkDir(m.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(m.dir, "objects"):
			return filepath.SkipDir
		case strings.HasSuffix(entry.Name(), ".lock"): // no ref may be named so
			return os.Remove(path)
		}
		return nil
	})
	if _, unfetched := os.Stat(filepath.Join(m.dir, refsFile)); err == nil && unfetched != nil {
		_, err = m.git(ctx, nil, "init", "--quiet", "--bare", "--template=")
	}
	return err
}

func (m *Mirror) saveRefs(ctx context.Context) (Refs, error) {
	listed, err := m.git(ctx, nil, "for-each-ref", "--format=%(objectname) %(refname) %(objecttype) %(*objecttype)", "refs/remotes/origin", "refs/tags")
	if err != nil {
		return "", err
	}
	if listed == "" {
		return "", errors.New("it has no branch and no tag")
	}
	path := filepath.Join(m.dir, refsFile)
	if saved, _ := os.ReadFile(path); string(saved) != listed {
		if err := atomicfile.Write(path, []byte(listed), 0o600); err != nil {
			return "", err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refs = Refs(listed)
	return m.refs, nil
}

func (m *Mirror) git(ctx context.Context, env []string, args ...string) (string, error) {
	return process.Scope{Env: environment()}.Output(ctx, process.Command{Args: command(m.dir, args...), Env: env})
}

func command(dir string, args ...string) []string {
	return append([]string{"git", "--git-dir=" + dir, "--no-replace-objects",
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false",
		"-c", "core.logAllRefUpdates=always", // keeps a commit that a forced push has replaced, for the jobs that are pinned to it
		"-c", "core.fsync=objects,derived-metadata,reference",
	}, args...)
}

// environment leaves out what points git at another repository, as when a hook runs Brine.
func environment() *process.Environment {
	env := &process.Environment{}
	for name := range strings.FieldsSeq(`GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_NAMESPACE GIT_SHALLOW_FILE
		GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH`) {
		env.Unset(name)
	}
	env.Set("GIT_TERMINAL_PROMPT", "0")
	return env
}
