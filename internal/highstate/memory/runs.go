package memory

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"brine/internal/fileserver"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/subject"
	"brine/internal/pack"
	"brine/states"
)

const (
	runsName = "runs"
	// wholeName lists the digests of the runs of which nothing is superseded. A
	// run that repeats one of them reads only this small file.
	wholeName = "whole"
	maxRuns   = 50
)

// Run is one apply, with all that it takes to repeat it as a dry run.
type Run struct {
	Digest  []byte // of what it was made from; nil once a part is superseded
	Origin  string // a later run of the same origin replaces it
	Partial bool   // it may have left out states of its SLS files
	Env     string
	Named   bool // Env was also the setting saltenv, which templates see
	States  []State
	Pillar  pack.Value
	Secrets []string
	Tree    Tree
}

// State is a chunk of a Run.
type State struct {
	Module, Function, ID, SLS, Env string
	Args                           pack.Value
	Subjects                       []subject.Thing
	// Holds says that the run left it true, and that no later one has taken over its subject.
	Holds bool
}

// StateOf returns the form in which a chunk is kept.
func StateOf(c *compile.Chunk, holds bool) State {
	subjects := subject.Of(c)
	if subjects == nil {
		subjects = []subject.Thing{{Kind: states.Kind(c.Module), Name: c.Name}}
	}
	return State{c.Module, c.Function, c.ID, c.SLS, c.Env, pack.Of(c.Args), subjects, holds}
}

// Tree is the state tree as a Run saw it.
type Tree struct {
	Envs     []string
	Files    []fileserver.File
	Texts    map[string]string // by hash, of the files that were read whole, such as templates
	Listings []Listing
}

// Listing is a folder of a Tree.
type Listing struct {
	Folder  fileserver.Ref
	Listing fileserver.Listing
}

// Runs returns what is remembered, the oldest first.
func (v *Vault) Runs() (runs []Run, err error) {
	if err = v.read(runsName, &runs); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return runs, err
}

// Knows says whether a run with this digest is remembered in full.
func (v *Vault) Knows(digest []byte) bool {
	var whole [][]byte
	return v.read(wholeName, &whole) == nil && slices.ContainsFunc(whole, func(known []byte) bool { return bytes.Equal(known, digest) })
}

// Add remembers a run, in place of what earlier ones said about the same SLS files and things.
func (v *Vault) Add(run Run) error {
	runs, _ := v.Runs() // what cannot be read is of no more use
	runs = slices.DeleteFunc(runs, func(old Run) bool { return run.Origin != "" && old.Origin == run.Origin })
	return v.save(append(drop(runs, run.supersedes()), run))
}

// Forget drops the states of the SLS files that match, and returns how many there were.
func (v *Vault) Forget(matches func(sls string) bool) (count int, err error) {
	runs, _ := v.Runs() // as in Add
	runs = drop(runs, func(s State) bool {
		if matches(s.SLS) {
			count++
		}
		return matches(s.SLS)
	})
	return count, v.save(runs)
}

func (r Run) supersedes() func(State) bool {
	type file struct{ env, sls string }
	files, things, removed := map[file]bool{}, map[subject.Thing]bool{}, map[string]bool{}
	for _, s := range r.States {
		files[file{s.Env, s.SLS}] = s.SLS != "" && !r.Partial
		for _, thing := range s.Subjects {
			things[thing] = true
			if thing.Kind == states.Path && s.Function == "absent" {
				removed[thing.Name] = true
			}
		}
	}
	taken := func(t subject.Thing) bool {
		for path := t.Name; t.Kind == states.Path && path != filepath.Dir(path); path = filepath.Dir(path) {
			if removed[path] {
				return true
			}
		}
		return things[t]
	}
	return func(s State) bool { return files[file{s.Env, s.SLS}] || slices.ContainsFunc(s.Subjects, taken) }
}

// drop ends the hold of some states. They stay in their run, for the requisites of the others.
func drop(runs []Run, gone func(State) bool) []Run {
	for i := range runs {
		for j, s := range runs[i].States {
			if s.Holds && gone(s) {
				runs[i].States[j].Holds, runs[i].Digest = false, nil
			}
		}
	}
	return runs
}

func (r Run) holding() (count int) {
	for _, s := range r.States {
		if s.Holds {
			count++
		}
	}
	return count
}

// save removes the list of digests first, so that after a crash it never vouches for what is not there.
func (v *Vault) save(runs []Run) error {
	runs = slices.DeleteFunc(runs, func(r Run) bool { return r.Digest == nil && r.holding() == 0 })
	if len(runs) > maxRuns {
		// The smallest goes, so that many single states do not push out a highstate.
		smallest := 0
		for i, run := range runs[:maxRuns] {
			if run.holding() < runs[smallest].holding() {
				smallest = i
			}
		}
		runs = slices.Delete(runs, smallest, smallest+1)
	}
	var whole [][]byte
	for _, run := range runs {
		whole = append(whole, run.Digest)
	}
	if err := os.Remove(v.path(wholeName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := v.write(runsName, runs); err != nil {
		return err
	}
	return v.write(wholeName, whole)
}
