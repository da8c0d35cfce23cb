// Package protect keeps the list of what states have protected on a host, and
// judges steps by it. It may import subject, states, modules and the packages below them.
package protect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/highstate/subject"
)

const format = 1

// Entry is a protected thing, with the ID of the state that has asked for it.
type Entry struct {
	Kind  string `json:"kind" value:"kind"`
	Name  string `json:"name" value:"name"`
	State string `json:"state" value:"state"`
}

type document struct {
	Format    int     `json:"format"`
	Protected []Entry `json:"protected"`
}

// List is what is protected. It reads its file only when asked, and goroutines may share it.
type List struct {
	path string
	dry  bool

	mu      sync.Mutex
	read    fs.FileInfo // of the file that entries came from
	entries []Entry
	index   map[subject.Thing]bool
}

// Open returns a host's list. That of a dry run keeps its changes to itself.
// The file is not in the cache, which people clear.
func Open(c *config.Config, dry bool) *List {
	return &List{path: c.Path("config_dir", "protected.json"), dry: dry}
}

// Entries returns all that is protected.
func (l *List) Entries() ([]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.load()
	return l.entries, err
}

// load reads the file again if a nested run has replaced it.
func (l *List) load() error {
	info, err := os.Stat(l.path)
	switch {
	case l.dry && l.index != nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		l.hold(nil, nil)
		return nil
	case err != nil:
		return err
	case l.read != nil && os.SameFile(info, l.read) && info.ModTime().Equal(l.read.ModTime()) && info.Size() == l.read.Size():
		return nil
	}
	var doc document
	content, err := os.ReadFile(l.path)
	if err == nil {
		err = json.Unmarshal(content, &doc)
	}
	if err == nil && doc.Format != format {
		err = fmt.Errorf("it has format %d, and this Brine knows %d", doc.Format, format)
	}
	if err != nil {
		return fmt.Errorf("cannot tell what is protected: %s: %w; restore the file, or remove it to protect nothing", l.path, err)
	}
	l.hold(doc.Protected, info)
	return nil
}

func (l *List) hold(entries []Entry, from fs.FileInfo) {
	l.entries, l.read, l.index = entries, from, make(map[subject.Thing]bool, len(entries))
	for _, entry := range entries {
		l.index[entry.thing()] = true
	}
}

// Set protects some things for a state, or ends their protection. It says whether that is news.
func (l *List) Set(things []subject.Thing, state string, on bool) (changed bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.load(); err != nil || !slices.ContainsFunc(things, func(t subject.Thing) bool { return l.index[t] != on }) {
		return false, err
	}
	entries := without(l.entries, things)
	if on {
		for _, t := range things {
			entries = append(entries, Entry{string(t.Kind), t.Name, state})
		}
	}
	if l.dry {
		l.hold(entries, nil)
		return true, nil
	}
	l.read = nil
	content, err := json.MarshalIndent(document{format, entries}, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(l.path), 0o755) // a host needs no settings
	}
	if err != nil {
		return false, err
	}
	return true, atomicfile.Write(l.path, append(content, '\n'), 0o600)
}

func without(entries []Entry, things []subject.Thing) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return slices.Contains(things, e.thing()) })
}
