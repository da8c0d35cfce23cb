package fileplan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"brine/internal/safepath"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
)

// Entry is what is, or would be, at a path. An Entry that is a regular file is a Content.
type Entry struct {
	Path   string // clean and absolute; after Stat, where the links led
	Exists bool
	Mode   fs.FileMode // with the type
	Target string      // of a link
	Info   fs.FileInfo // nil unless it is on the disk, and no pending step changes it

	user, group holder
	open        func() (io.ReadCloser, error) // of a pending file
	top         string
}

// IsFile says whether it is a regular file.
func (e Entry) IsFile() bool { return e.Exists && e.Mode.IsRegular() }

// IsFolder says whether it is a folder.
func (e Entry) IsFolder() bool { return e.Mode.IsDir() }

// IsLink says whether it is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode.Type() == fs.ModeSymlink }

// Owner returns the names of its user and group.
func (e Entry) Owner() Owner { return Owner{e.user.nameBy(users), e.group.nameBy(groups)} }

// Perms returns its user, group and mode, for a copy.
func (e Entry) Perms() Perms { return Perms{e.user, e.group, file.ModeOf(e.Mode)} }

// Lstat looks at an absolute path, and does not follow a link there.
func (p *Plan) Lstat(path string) (Entry, error) {
	links := safepath.MaxLinks
	return p.lstat(path, &links)
}

// Stat looks at an absolute path, or where a link there leads, even if nothing is there yet.
func (p *Plan) Stat(path string) (Entry, error) {
	links := safepath.MaxLinks
	return p.stat(path, &links)
}

func (p *Plan) stat(path string, linksLeft *int) (Entry, error) {
	entry, err := p.lstat(path, linksLeft)
	if err != nil || !entry.IsLink() {
		return entry, err
	}
	if *linksLeft--; *linksLeft < 0 {
		return Entry{}, &fs.PathError{Op: "stat", Path: path, Err: syscall.ELOOP}
	}
	// The target may start with "..", which counts from where the link really is.
	destination := file.LinkDestination(file.RealPath(filepath.Dir(entry.Path)), entry.Target)
	if entry.Info != nil && p.Resolve(entry.Path) != file.RealPath(destination) {
		p.refusal = cmp.Or(p.refusal, safepath.Replaced(entry.Path))
	}
	return p.stat(destination, linksLeft)
}

// Resolve returns where path leads. If another user's link leads astray there, the plan may still look, but takes no step.
func (p *Plan) Resolve(path string) string {
	resolved, err := safepath.Resolve(path)
	p.refusal = cmp.Or(p.refusal, err)
	return resolved
}

func (p *Plan) lstat(path string, linksLeft *int) (Entry, error) {
	if _, err := file.Path(path).Absolute(); err != nil {
		return Entry{}, err
	}
	path = filepath.Clean(path)
	if entry, pending := p.pending(path); pending {
		return entry, nil
	}
	info, err := os.Lstat(path)
	if err == nil {
		return p.onDisk(path, info)
	}
	if !file.IsAbsent(err) {
		return Entry{}, err
	}
	// A link above may lead to a folder in which the path is pending.
	parent, err := p.stat(filepath.Dir(path), linksLeft)
	if _, confined := below(p.top, path); err == nil && !confined && parent.Path != filepath.Dir(path) && parent.IsFolder() {
		return p.lstat(filepath.Join(parent.Path, filepath.Base(path)), linksLeft)
	}
	return Entry{Path: path}, err
}

func (p *Plan) pending(path string) (Entry, bool) {
	effect, found := p.own.Lookup(states.Path, path)
	if !found {
		effect, found = p.c.Forecast.Lookup(states.Path, path)
	}
	if !found || effect.File == nil {
		return Entry{Path: path}, found && effect.Action == states.Remove
	}
	f := effect.File
	return Entry{Path: path, Exists: true, Mode: f.Mode, Target: f.Target, open: f.Open,
		user: users.foreseen(f.User), group: groups.foreseen(f.Group)}, true
}

func (p *Plan) onDisk(path string, info fs.FileInfo) (entry Entry, err error) {
	stat := info.Sys().(*syscall.Stat_t)
	entry = Entry{Path: path, Exists: true, Mode: info.Mode(), Info: info, top: p.top,
		user: holder{id: int(stat.Uid), known: true}, group: holder{id: int(stat.Gid), known: true}}
	if entry.IsLink() {
		entry.Target, err = os.Readlink(path)
	}
	return entry, err
}

// Walk visits what lies below a folder, as file.Walk does, and passes over what a pending step removes.
func (p *Plan) Walk(folder Entry, visit func(entry Entry, node file.Node) error) error {
	if info, err := os.Stat(folder.Path); err != nil || !info.IsDir() {
		return nil // it is yet to be made
	}
	return file.Walk(folder.Path, func(node file.Node) (err error) {
		path := filepath.Join(folder.Path, node.Rel)
		entry, pending := p.pending(path)
		if !pending {
			entry, err = p.onDisk(path, node.FileInfo)
			entry.top = folder.Path
		}
		switch {
		case file.IsAbsent(err) || err == nil && !entry.Exists:
			return fs.SkipDir
		case err != nil:
			return err
		}
		return visit(entry, node)
	})
}

var errUnknown = errors.New("its content is known only after an earlier state has run")

// Open streams a regular file. A missing one is a *states.MissingError.
func (e Entry) Open() (io.ReadCloser, error) {
	switch rel, confined := below(e.top, e.Path); {
	case !e.Exists:
		return nil, states.Missing("%s: file not found", e.Path)
	case !e.IsFile():
		return nil, fmt.Errorf("%s is not a regular file", e.Path)
	case e.open != nil:
		return e.open()
	case e.Info == nil:
		return nil, states.Missing("%s: %w", e.Path, errUnknown)
	case confined:
		root, err := safepath.OpenFolder(e.top)
		if err != nil {
			return nil, err
		}
		defer root.Close()
		return root.OpenFile(rel, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	return safepath.OpenFile(e.Path, os.O_RDONLY)
}

// Text returns a regular file's content. A missing one is a *states.MissingError.
func (e Entry) Text() (string, error) {
	content, err := e.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return fetch.ReadText(content, e.Path)
}

// Digest implements Content.
func (e Entry) Digest() (fetch.Digest, error) { return e.Sum(fetch.SHA256) }

// Sum returns a regular file's digest of some kind.
func (e Entry) Sum(kind string) (fetch.Digest, error) {
	if e.IsFile() && e.Info != nil {
		return fetch.SumFile(kind, e.Path)
	}
	content, err := e.Open()
	if err != nil {
		return fetch.Digest{}, err
	}
	defer content.Close()
	return fetch.Sum(kind, content)
}

// Holds says whether a regular file has this content.
func (e Entry) Holds(content Content) (bool, error) {
	if text, ok := content.(Text); ok && e.Info != nil && e.Info.Size() != int64(len(text)) && e.Info.Size() > 0 {
		return false, nil
	}
	wanted, err := content.Digest()
	if err != nil {
		return false, err
	}
	actual, err := e.Sum(wanted.Type)
	return actual == wanted, err
}

// Content is what a file is to hold: a Text, an Entry or a *fetch.File.
type Content interface {
	Open() (io.ReadCloser, error)
	Digest() (fetch.Digest, error)
}

// Text is a Content in memory. It may be binary.
type Text string

// Open implements Content.
func (t Text) Open() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(string(t))), nil }

// Digest implements Content.
func (t Text) Digest() (fetch.Digest, error) {
	return fetch.Sum(fetch.SHA256, strings.NewReader(string(t)))
}

// Effect returns the effect of a step that leaves e at its path.
func (e Entry) Effect(action states.Action) states.Effect {
	owner := e.Owner()
	after := &states.File{Mode: e.Mode, User: owner.User, Group: owner.Group, Target: e.Target, Open: e.open}
	if e.IsFile() && e.Info != nil {
		after.Open = e.Open
	}
	return states.Effect{Action: action, Kind: states.Path, Name: e.Path, File: after}
}
