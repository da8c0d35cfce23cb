// Package program knows what the commands are called where this one is
// installed, so that help and advice name commands that exist: "ctl key" in a
// build, "brine key" from the packages, "salt-key" among Salt's names. It
// imports no other package of Brine.
package program

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A family is a way to install the programs, and a column of commands.
type family int

const (
	built family = iota
	packaged
	salt
)

var commands = [...][3]string{
	{"ctl", "brine", "salt"},
	{"ctl key", "brine key", "salt-key"},
	{"ctl run", "brine run", "salt-run"},
	{"ctl cp", "brine cp", "salt-cp"},
	{"ctl ssh", "brine ssh", "salt-ssh"},
	{"master", "brine-master", "salt-master"},
	{"minion", "brine-minion", "salt-minion"},
	{"minion call", "brine-minion call", "salt-call"},
}

// Name is the name under which this program was started.
func Name() string { return filepath.Base(os.Args[0]) }

// Command returns what a user types for a command, which is given by any of its names.
func Command(name string) string { return familyOf(Name()).command(name) }

// Examples is Command for each command in some lines of shell.
func Examples(lines string) string { return familyOf(Name()).examples(lines) }

func familyOf(name string) family {
	for _, names := range commands {
		if column := slices.Index(names[:], name); column >= 0 {
			return family(column)
		}
	}
	return built
}

func (f family) command(name string) string {
	for _, names := range commands {
		if slices.Contains(names[:], name) {
			return names[f]
		}
	}
	return name
}

// commandWord finds what may be a command, at the start of a line, a pipe or a quotation.
var commandWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[|']) *(ctl (key|run|cp|ssh)|minion call|[a-z-]+) `)
})

func (f family) examples(lines string) string {
	return commandWord().ReplaceAllStringFunc(lines, func(found string) string {
		word := strings.Trim(found, "|' ")
		return strings.Replace(found, word, f.command(word), 1)
	})
}
