// Package kmod lists, loads and removes kernel modules, and keeps the list of
// those to load at boot. It may import modules and the packages below it.
package kmod

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

type modArgs struct {
	Mod string `arg:"mod,required" doc:"The module's name."`
}

type loadArgs struct {
	modArgs
	Persist bool `arg:"persist" doc:"Also at each boot."`
}

type removeArgs struct {
	loadArgs
	Comment bool `arg:"comment" default:"True" doc:"With persist, make the module's line a comment instead of deleting it."`
}

type listArgs struct {
	OnlyPersist bool `arg:"only_persist" doc:"List those that are loaded at boot instead."`
}

// Functions returns the kmod functions.
func Functions() []*modules.Func {
	among := func(name, doc string, list func() ([]string, error)) *modules.Func {
		return modules.Declare(function.Info{Name: name, Doc: doc, Example: "kvm", Effect: function.Reads}, func(_ *modules.Host, a modArgs) (bool, error) {
			names, err := list()
			return slices.Contains(names, Canonical(a.Mod)), err
		})
	}
	return []*modules.Func{
		modules.Reader("kmod.available", "List the modules that the kernel has or can load.", Available),
		modules.Reader("kmod.lsmod", "Describe the loaded modules.", lsmod),
		among("kmod.check_available", "Say whether the kernel has or can load a module.", Available),
		among("kmod.is_loaded", "Say whether a module is loaded.", Loaded),
		modules.Declare(function.Info{Name: "kmod.mod_list", Doc: "List the loaded modules.", Effect: function.Reads}, modList),
		modules.Declare(function.Info{Name: "kmod.load", Doc: "Load a module, whose name may be followed by parameters, and list those that came.", Example: "kvm"}, load),
		modules.Declare(function.Info{Name: "kmod.remove", Doc: "Remove a module, and list those that went.", Example: "kvm"}, remove),
	}
}

func modList(h *modules.Host, a listArgs) ([]string, error) {
	if !a.OnlyPersist {
		return Loaded()
	}
	content, err := file.Editable(BootFile(h), true)
	return listed(content), err
}

func load(h *modules.Host, a loadArgs) ([]string, error) {
	words := strings.Fields(a.Mod)
	if len(words) == 0 {
		return nil, errors.New("mod is empty: name a module")
	}
	came, err := Load(h, words[0], words[1:]...)
	if err != nil {
		return nil, fmt.Errorf("Error loading module %s: %w", a.Mod, err)
	}
	return a.persist(h, came, List(strings.Join(words, " ")))
}

func remove(h *modules.Host, a removeArgs) ([]string, error) {
	went, err := Unload(h, a.Mod)
	if err != nil {
		return nil, fmt.Errorf("Error removing module %s: %w", a.Mod, err)
	}
	return a.persist(h, went, Unlist(a.Mod, a.Comment))
}

// persist edits BootFile if that is asked for, and counts the module as changed if the file is.
func (a loadArgs) persist(h *modules.Host, changed []string, edit textedit.Edit) ([]string, error) {
	if !a.Persist {
		return changed, nil
	}
	diff, err := file.Editor{Path: BootFile(h), Create: true}.Run(h, edit)
	if diff != "" {
		changed = union(changed, []string{moduleOn(a.Mod)})
	}
	return changed, err
}
