// Package kmod holds the states that load and remove kernel modules. It may import states, fileplan and modules.
package kmod

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules/kmod"
	"brine/states"
	"brine/states/fileplan"
)

const kind states.Kind = "kernel module"

type args struct {
	Name    string   `arg:"name,required" doc:"The module's name."`
	Persist bool     `arg:"persist" doc:"Also after each boot."`
	Mods    []string `arg:"mods" doc:"Several modules, in place of name."`
}

// States returns the kmod states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "kmod.present", Doc: "Make sure that kernel modules are loaded or built in.", Example: "kvm:\n  kmod.present:\n    - persist: True"}, present),
		states.Declare(function.Info{Name: "kmod.absent", Doc: "Make sure that kernel modules are not loaded.", Example: "pcspkr:\n  kmod.absent"}, absent),
	}
}

func (a args) names() []string {
	if a.Mods == nil {
		return []string{a.Name}
	}
	return a.Mods
}

// A job plans the steps of one state.
type job struct {
	*fileplan.Plan
	c       *states.Context
	word    string   // for each module in the changes
	loaded  []string // now
	pending []string // the modules that have a step
	touched []string // by the steps that were taken, with those that they need
	opaque  bool
}

func newJob(c *states.Context, word string) (*job, error) {
	loaded, err := kmod.Loaded()
	return &job{Plan: fileplan.New(c), c: c, word: word, loaded: loaded}, err
}

func (j *job) isLoaded(name string) bool {
	name = kmod.Canonical(name)
	return j.c.Forecast.Exists(kind, name, slices.Contains(j.loaded, name))
}

func (j *job) note(name string) {
	j.Report(kmod.Canonical(name), j.word)
	if !slices.Contains(j.pending, name) {
		j.pending = append(j.pending, name)
	}
}

// inKernel plans a step that loads or removes a module. Devices and kernel parameters come and go with it.
func (j *job) inKernel(name string, action states.Action, verb string, step func() ([]string, error)) {
	j.Do(func() error {
		touched, err := step()
		if j.touched = append(j.touched, touched...); err != nil {
			return fmt.Errorf("Failed to %s kernel module %s: %w", verb, name, err)
		}
		return nil
	}, states.Effect{Action: action, Kind: kind, Name: kmod.Canonical(name)})
	j.opaque = true
	j.note(name)
}

func (j *job) atBoot(name string, edit textedit.Edit) error {
	found, err := j.Edit(fileplan.Edit{File: fileplan.File{Path: kmod.BootFile(j.c.Host), MakeDirs: true}, Create: true, Apply: edit})
	if found.Rewrites {
		j.note(name)
	}
	return err
}

func (j *job) change(would, did string) *states.Change {
	return &states.Change{Comment: would, Effects: j.Effects(), Opaque: j.opaque, Apply: func() (states.Outcome, error) {
		changes, err := j.Run()
		for _, name := range j.touched {
			changes.Set(name, value.String(j.word))
		}
		return states.Outcome{Comment: did, Changes: changes}, err
	}}
}

// list gives "module a" or "modules a, b".
func list(names []string) string {
	if len(names) == 1 {
		return "module " + names[0]
	}
	return "modules " + strings.Join(names, ", ")
}

// sentence gives "Kernel module a is ..." or "Kernel modules a, b are ...".
func sentence(names []string, predicate string) string {
	if len(names) == 1 {
		return "Kernel " + list(names) + " is " + predicate
	}
	return "Kernel " + list(names) + " are " + predicate
}
