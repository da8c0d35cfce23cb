package grains

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// root is the folder that stands for "/". A file that cannot be read counts as
// empty: hosts differ in what they have, and in what they show to whom.
type root string

func (r root) path(name string) string { return filepath.Join(string(r), name) }

// read returns the trimmed content of the first of the files that can be read.
func (r root) read(names ...string) string {
	for _, name := range names {
		if content, err := os.ReadFile(r.path(name)); err == nil {
			return strings.TrimSpace(string(content))
		}
	}
	return ""
}

// has says whether any of the files can be read.
func (r root) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return unix.Access(r.path(name), unix.R_OK) == nil })
}

// glob returns the matching names, sorted.
func (r root) glob(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(string(r)), strings.TrimPrefix(pattern, "/")) // the patterns are constant and valid
	return names
}

// rows yields the words of each line that has some, without comments.
func rows(text string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			if words := strings.Fields(line); len(words) > 0 && !yield(words) {
				return
			}
		}
	}
}

// pairs yields the trimmed key and value of each line that holds the separator.
func pairs(text, separator string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(text) {
			key, v, found := strings.Cut(line, separator)
			if found && !yield(strings.TrimSpace(key), strings.TrimSpace(v)) {
				return
			}
		}
	}
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
