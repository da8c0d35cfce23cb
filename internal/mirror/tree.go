package mirror

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"strings"
)

// Kind is what an entry of a folder is.
type Kind byte

// The kinds. A submodule is Missing.
const (
	Missing Kind = iota
	Folder
	File
	Executable
	Link
)

// Entry is a folder, file or symbolic link of a commit.
type Entry struct {
	Kind Kind
	id   string
}

// IsFile says whether e is a regular file.
func (e Entry) IsFile() bool { return e.Kind == File || e.Kind == Executable }

// parseTree reads git's form of a folder: for each entry a mode, a space, a name, a zero byte and the id.
func parseTree(data []byte, idSize int) (map[string]Entry, error) {
	entries := map[string]Entry{}
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, found := strings.Cut(string(header), " ")
		if !found || len(rest) < idSize {
			return nil, errors.New("the folder is damaged")
		}
		// Git itself checks out no such name, but it can be made to store one.
		if kind := kindOf(mode); kind != Missing && name != "" && name != "." && name != ".." && !strings.Contains(name, "/") {
			entries[name] = Entry{kind, hex.EncodeToString(rest[:idSize])}
		}
		data = rest[idSize:]
	}
	return entries, nil
}

func kindOf(mode string) Kind {
	switch mode = strings.TrimLeft(mode, "0"); {
	case mode == "40000":
		return Folder
	case mode == "120000":
		return Link
	case strings.HasPrefix(mode, "1007"):
		return Executable
	case strings.HasPrefix(mode, "100"):
		return File
	}
	return Missing
}

// Limits of following links, as in Linux.
const (
	maxLinks  = 40
	maxTarget = 4096
)

// Target returns what a link points to.
func (m *Mirror) Target(link Entry) (string, error) {
	content, err := m.Open(link)
	if err != nil {
		return "", err
	}
	target, err := io.ReadAll(io.LimitReader(content, maxTarget))
	return string(target), err
}

// Find returns what a path leads to from a commit's top folder. It follows links,
// and one that leaves the commit leads to nothing.
func (m *Mirror) Find(root Entry, path string) (Entry, error) {
	trail := append(make([]Entry, 0, 8), root)
	for links := 0; path != ""; {
		var name string
		name, path, _ = strings.Cut(path, "/")
		at := trail[len(trail)-1]
		switch {
		case at.Kind != Folder || name == ".." && len(trail) == 1:
			return Entry{}, nil
		case name == "" || name == ".":
			continue
		case name == "..":
			trail = trail[:len(trail)-1]
			continue
		}
		entries, err := m.Entries(at)
		if err != nil {
			return Entry{}, err
		}
		if entries[name].Kind != Link {
			trail = append(trail, entries[name])
			continue
		}
		target, err := m.Target(entries[name])
		if links++; err != nil || links > maxLinks || target == "" || strings.HasPrefix(target, "/") {
			return Entry{}, err
		}
		path = target + "/" + path
	}
	return trail[len(trail)-1], nil
}
