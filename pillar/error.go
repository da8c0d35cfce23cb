package pillar

import (
	"slices"
	"strings"
)

// Error says why a pillar could not be compiled. Its message names only files,
// and may go to the minion. Detail may quote other hosts' secrets.
type Error struct{ Failures []Failure }

// Failure is a fault in one file.
type Failure struct {
	File string // its path in the pillar tree, or the name of an SLS that is missing
	Err  error
	Tree string // the name of an external tree, if the file is in one
}

// Files returns the names of the files that failed.
func (e *Error) Files() []string {
	var files []string
	for _, failure := range e.Failures {
		if !slices.Contains(files, failure.File) {
			files = append(files, failure.File)
		}
	}
	return files
}

func (e *Error) Error() string {
	return "Pillar failed to render: " + strings.Join(e.Files(), ", ") + ". Please see the master's log for details."
}

// Detail describes each fault with its place, for whoever may read the whole pillar tree.
func (e *Error) Detail() string {
	lines := []string{"Pillar failed to render:"}
	for _, failure := range e.Failures {
		lines = append(lines, failure.Err.Error())
	}
	return strings.Join(lines, "\n")
}
