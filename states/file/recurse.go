package file

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type recurseArgs struct {
	nameArgs
	selectionArgs
	Clean bool `arg:"clean" doc:"Remove all in the folder that neither the source has nor a required file state manages, except what exclude_pat names."`
	fileplan.Owner
	DirMode       file.Mode       `arg:"dir_mode" doc:"The mode of folders."`
	FileMode      file.ModeOrKeep `arg:"file_mode" doc:"The mode of files; 'keep' takes each source's."`
	SymMode       file.Mode       `arg:"sym_mode" doc:"The mode of folders that are made only to hold links, if not dir_mode."`
	Replace       bool            `arg:"replace" default:"True" doc:"If false, the content of files that exist is left alone."`
	ForceSymlinks bool            `arg:"force_symlinks" doc:"Remove a file or folder that is in the way of a link."`
	KeepSource    bool            `arg:"keep_source" default:"True" doc:"Makes no difference: files go from the master to their place without a cached copy."`
	MakeDirs      bool            `arg:"makedirs" default:"True" doc:"Makes no difference: missing parent folders are always made."`
	templateArgs
	rewriteArgs
}

func recurse() *states.Func {
	return states.Declare(function.Info{
		Name: "file.recurse",
		Doc: "Keep a copy of a folder of the state tree.\n\nLinks below name are not followed: " +
			"one in the place of a file is replaced, and one in the place of a folder is an error unless clean is set.",
		Example: "/var/www/site:\n  file.recurse:\n    - source: salt://site\n    - clean: True",
	}, observeRecurse)
}

func observeRecurse(c *states.Context, a recurseArgs) (*states.Change, error) {
	if err := a.checkVariables(c); err != nil {
		return nil, err
	}
	t := &treePlan{recurseArgs: a, Plan: fileplan.New(c), c: c, predicted: value.NewMap(0), made: map[string]bool{}, managed: map[string]bool{}}
	a.addTo(c, &t.model)
	if err := t.plan(); err != nil || t.Empty() {
		return states.Unchanged("The directory %s is in the correct state", a.Name), err
	}
	change := t.Change(strings.TrimSpace(t.would.String()), "Recursively updated "+a.name())
	change.Predicted = t.predicted
	return change, nil
}

func (a recurseArgs) checkVariables(c *states.Context) error {
	if a.Variables.Has("mode") {
		return errors.New("'mode' is not allowed in 'file.recurse'. Please use 'file_mode' and 'dir_mode'.")
	}
	a.warnOfUnusedVariables(c)
	return nil
}

type treePlan struct {
	recurseArgs
	*fileplan.Plan
	c       *states.Context
	top     string // where name really is
	tree    selection
	perms   fileplan.Perms  // of folders
	model   fileplan.File   // what all files have in common
	made    map[string]bool // the folders that are there by now, by relative path
	managed map[string]bool // those whose owner and mode are seen to

	predicted *value.Map
	would     strings.Builder
}

func (t *treePlan) plan() (err error) {
	if t.perms, err = t.Perms(t.c, t.DirMode); err != nil {
		return err
	}
	if t.tree, err = t.list(t.c); err != nil {
		return err
	}
	for _, step := range []func() error{t.planTop, t.planFolders, t.planFiles, t.planLinks, t.planClean} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (t *treePlan) planTop() error {
	top, err := t.Stat(t.name())
	if err != nil {
		return err
	}
	t.top, t.made["."] = t.Resolve(top.Path), true
	made, err := t.Folders(t.top, t.perms)
	if len(made) > 0 && len(t.tree.files)+len(t.tree.folders)+len(t.tree.links) == 0 {
		t.noteFolder(".", value.MapOf("directory", "new"))
	}
	t.Confine(t.top)
	return err
}

func (t *treePlan) planFolders() error {
	for _, rel := range t.tree.folders {
		if err := t.manageFolder(rel); err != nil {
			return err
		}
	}
	return nil
}

// manageFolder also sets the owner and mode of a folder that is there.
func (t *treePlan) manageFolder(rel string) error {
	if t.managed[rel] {
		return nil
	}
	t.managed[rel] = true
	if err := t.makeFolder(rel, t.perms); err != nil {
		return err
	}
	folder, err := t.Lstat(filepath.Join(t.top, rel))
	if err == nil {
		t.noteFolder(rel, t.SetPerms(folder, t.perms))
	}
	return err
}

func (t *treePlan) makeFolder(rel string, perms fileplan.Perms) error {
	if t.made[rel] {
		return nil
	}
	t.made[rel] = true
	if err := t.makeFolder(path.Dir(rel), perms); err != nil {
		return err
	}
	old, err := t.Lstat(filepath.Join(t.top, rel))
	switch {
	case err != nil || old.IsFolder():
		return err
	case old.IsLink() && !t.Clean:
		return fmt.Errorf("%s is a symlink, which file.recurse does not follow; manage its folder with a state of its own", t.shown(rel))
	case old.Exists && t.Clean:
		t.Remove(old)
	}
	_, err = t.Folders(old.Path, perms)
	t.noteFolder(rel, value.MapOf("directory", "new"))
	return err
}

func (t *treePlan) planFiles() error {
	refs := make([]fileserver.Ref, len(t.tree.files))
	for i, rel := range t.tree.files {
		refs[i] = t.tree.ref(rel)
	}
	err := t.c.Files.Prefetch(refs...)
	for i := 0; i < len(refs) && err == nil; i++ {
		rel := t.tree.files[i]
		if err = t.manageFolder(path.Dir(rel)); err == nil {
			err = t.planFile(rel, refs[i])
		}
	}
	return err
}

func (t *treePlan) planFile(rel string, ref fileserver.Ref) error {
	source, err := fetch.InTree(t.c.Host, ref)
	if err != nil {
		return err
	}
	want := t.model
	want.Path, want.NoFollow, want.Perms = t.shown(rel), true, t.perms.WithMode(t.FileMode.For(source.Mode))
	old, err := t.Lstat(filepath.Join(t.top, rel))
	if err == nil && (t.Replace || !old.Exists) {
		err = t.fill(t.c, &want, t.Owner, source)
	}
	if err != nil {
		return err
	}
	if old.IsFolder() && t.Clean && t.Replace {
		t.Remove(old)
	}
	want.Path = old.Path
	found, err := t.File(want)
	if err != nil || !found.Rewrites && found.Perms == nil {
		return err
	}
	result := report{would: wouldChange(t.shown(rel)), changes: changesOf(t.c, want, found, true)}
	result.predicted = predictedOf(t.shown(rel), found, result.changes)
	t.note(t.shown(rel), result)
	return nil
}

func (t *treePlan) planLinks() error {
	for _, rel := range t.tree.links {
		if err := t.makeFolder(path.Dir(rel), t.perms.WithMode(cmp.Or(t.DirMode, t.SymMode))); err != nil {
			return err
		}
		link := symlinkArgs{Target: t.tree.targets[t.tree.ref(rel).Path], Force: t.ForceSymlinks, Owner: t.Owner}
		link.Name = file.Path(filepath.Join(t.top, rel))
		result, err := link.plan(t.c, t.Plan)
		if err != nil {
			return err
		}
		t.note(t.shown(rel), result)
	}
	return nil
}

func (t *treePlan) planClean() error {
	if !t.Clean {
		return nil
	}
	keep := keepSet{}
	keep.addSelection(t.top, t.tree)
	removed, err := keep.planClean(t.c, t.Plan, t.name(), t.top, t.Exclude)
	if len(removed) > 0 {
		t.predicted.Set("removed", value.Of(removed))
		fmt.Fprintf(&t.would, "#### removed ####\n%s\n", strings.Join(removed, "\n"))
	}
	return err
}

func (t *treePlan) shown(rel string) string { return filepath.Join(t.name(), rel) }

func (t *treePlan) noteFolder(rel string, changes *value.Map) {
	if name := t.shown(rel); changes != nil {
		predicted, made := value.MapOf(name, changes), value.MapOf(name, changes)
		if !changes.Has("directory") {
			made.Update(changes)
		}
		t.note(name, report{would: describe(predicted), predicted: predicted, changes: made})
	}
}

func (t *treePlan) note(name string, result report) {
	if result.changes != nil {
		t.Report(name, result.changes)
		t.predicted.Set(name, result.predicted)
		fmt.Fprintf(&t.would, "#### %s ####\n%s\n\n", name, result.would)
	}
}
