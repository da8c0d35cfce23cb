package file

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type directoryArgs struct {
	nameArgs
	fileplan.Owner
	Recurse        []string  `arg:"recurse" doc:"What to set on all that lies below: user, group, mode. Also ignore_files, ignore_dirs, and silent for a short result."`
	MaxDepth       *int      `arg:"max_depth" doc:"How many levels of folders, with their files, recurse reaches. With 0 it reaches nothing."`
	DirMode        file.Mode `arg:"dir_mode" doc:"The mode of folders."`
	FileMode       file.Mode `arg:"file_mode" doc:"The mode of files below, if not dir_mode."`
	Mode           file.Mode `arg:"mode" doc:"Stands in for dir_mode."`
	MakeDirs       bool      `arg:"makedirs" doc:"Make missing parent folders, with the same owner and mode."`
	Clean          bool      `arg:"clean" doc:"Remove all in the folder that no required file state manages."`
	Exclude        []string  `arg:"exclude_pat" doc:"Globs, or regular expressions that start with E@, for paths that clean spares."`
	FollowSymlinks bool      `arg:"follow_symlinks" doc:"If name is a link, set the owner and mode of its folder. Links below are never followed."`
	Force          bool      `arg:"force" doc:"Remove a file or link that is in the way, or an older backupname."`
	BackupName     string    `arg:"backupname" doc:"Move a file or link that is in the way to this path."`
	AllowSymlink   bool      `arg:"allow_symlink" default:"True" doc:"Let a link to a folder stand for the folder."`
	ChildrenOnly   bool      `arg:"children_only" doc:"Leave the owner and mode of the folder itself alone, once it exists."`
}

func directory() *states.Func {
	return states.Declare(function.Info{
		Name:    "file.directory",
		Doc:     "Keep a folder, with its owner and mode, and if asked those of all below it.",
		Example: "/srv/app:\n  file.directory:\n    - user: app\n    - mode: '0750'\n    - makedirs: True",
	}, observeDirectory)
}

func observeDirectory(c *states.Context, a directoryArgs) (*states.Change, error) {
	if err := a.validate(); err != nil {
		return nil, err
	}
	d := folderPlan{directoryArgs: a, Plan: fileplan.New(c), c: c, path: filepath.Clean(a.name()), predicted: value.NewMap(0)}
	var err error
	if d.perms, err = a.Perms(c, cmp.Or(a.DirMode, a.Mode)); err != nil {
		return nil, err
	}
	did, err := d.plan()
	if err != nil || d.Empty() {
		return states.Unchanged("The directory %s is in the correct state", d.path), err
	}
	change := d.Change(describe(d.predicted), did)
	change.Predicted = d.predicted
	return change, nil
}

func (a directoryArgs) validate() error {
	for _, what := range a.Recurse {
		if !slices.Contains([]string{"user", "group", "mode", "ignore_files", "ignore_dirs", "silent", "False", ""}, what) {
			return errors.New(`Types for "recurse" limited to "user", "group", "mode", "ignore_files", "ignore_dirs", "silent".`)
		}
	}
	if a.recurses("ignore_files") && a.recurses("ignore_dirs") {
		return errors.New(`Must not specify "recurse" options "ignore_files" and "ignore_dirs" at the same time.`)
	}
	if a.MaxDepth != nil && a.Clean {
		return errors.New("Cannot specify both max_depth and clean")
	}
	_, err := a.Name.Absolute()
	return err
}

func (a directoryArgs) recurses(what string) bool { return slices.Contains(a.Recurse, what) }

type folderPlan struct {
	directoryArgs
	*fileplan.Plan
	c         *states.Context
	path      string
	perms     fileplan.Perms
	predicted *value.Map
}

// plan returns the comment for after the steps.
func (d folderPlan) plan() (string, error) {
	did := fmt.Sprintf("Directory %s updated", d.path)
	old, err := d.Lstat(d.path)
	folder := old
	if old.IsLink() {
		folder, err = fileplan.New(d.c).Stat(d.path) // only a look: the link may be replaced, not followed
	}
	if err != nil {
		return "", err
	}
	if !folder.IsFolder() || old.IsLink() && (d.Force || !d.AllowSymlink) {
		return "", d.create(old)
	}
	if old.IsLink() && (d.FollowSymlinks || d.Clean || len(d.Recurse) > 0) {
		if folder, err = d.Stat(d.path); err != nil {
			return "", err
		}
	}
	if d.FollowSymlinks {
		old = folder
	}
	if d.ChildrenOnly {
		did = fmt.Sprintf("Directory %s/* updated", d.path)
	} else {
		d.notePerms(d.path, d.SetPerms(old, d.perms))
	}
	if !d.Clean && len(d.Recurse) == 0 {
		return did, nil
	}
	top := d.Resolve(folder.Path)
	d.Confine(top)
	if d.Clean {
		removed, err := keepSet{}.planClean(d.c, d.Plan, d.path, top, d.Exclude)
		if err != nil {
			return "", err
		}
		for _, path := range removed {
			did = "Files cleaned from directory " + d.path
			d.noteRemoval(path)
		}
	}
	return did, d.planBelow(top)
}

func (d folderPlan) create(old fileplan.Entry) (err error) {
	kind := "File"
	if old.IsLink() {
		kind = "Symlink"
	}
	switch {
	case !old.Exists:
		err = planParents(d.Plan, old.Path, d.MakeDirs, d.perms, states.Missing("No directory to create %s in; set makedirs: True", d.path))
	case d.BackupName != "":
		err = planAside(d.c, d.Plan, old, d.BackupName, d.Force, false)
	case d.Force:
		d.Remove(old)
		d.Report("forced", kind+" was forcibly replaced")
		d.predicted.Set("forced", value.String(kind+" would be forcibly replaced"))
	default:
		err = fmt.Errorf("Specified location %s exists and is a %s", d.path, strings.ToLower(kind))
	}
	if err == nil {
		_, err = d.Folders(old.Path, d.perms)
	}
	d.note(d.path, value.MapOf("directory", "new"))
	return err
}

func (d folderPlan) planBelow(top string) error {
	var owner fileplan.Owner
	var folderMode, fileMode file.Mode
	if d.recurses("user") {
		owner.User = d.User
	}
	if d.recurses("group") {
		owner.Group = d.Group
	}
	if d.recurses("mode") {
		folderMode, fileMode = d.perms.Mode, cmp.Or(d.FileMode, d.perms.Mode)
	}
	perms, err := owner.Perms(d.c, fileMode)
	if err != nil || perms == (fileplan.Perms{}) || d.MaxDepth != nil && *d.MaxDepth <= 0 {
		return err
	}
	return d.Walk(fileplan.Entry{Path: top}, func(entry fileplan.Entry, node file.Node) error {
		path := filepath.Join(d.path, node.Rel)
		switch {
		case !entry.IsFolder():
			if !d.recurses("ignore_files") {
				d.notePerms(path, d.SetPerms(entry, perms))
			}
		case d.MaxDepth != nil && node.Depth > *d.MaxDepth:
			return fs.SkipDir
		case !d.recurses("ignore_dirs"):
			d.notePerms(path, d.SetPerms(entry, perms.WithMode(folderMode)))
		}
		return nil
	})
}

func (d folderPlan) note(key string, changes value.Value) {
	if d.predicted.Set(key, changes); d.recurses("silent") {
		d.Report("recursion", "Changes silenced")
	} else {
		d.Report(key, changes)
	}
}

// notePerms reports the new user, group and mode both by path and by themselves, as Salt does.
func (d folderPlan) notePerms(path string, changes *value.Map) {
	if changes != nil {
		d.note(path, changes)
		d.ReportAll(changes)
	}
}

// noteRemoval names all that goes with a folder, so that a dry run hides nothing.
func (d folderPlan) noteRemoval(path string) {
	removal := value.MapOf("removed", "Removed due to clean")
	d.note(path, removal)
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = file.Walk(path, func(node file.Node) error { // the removal itself reports a fault
			d.note(filepath.Join(path, node.Rel), removal.Clone())
			return nil
		})
	}
}

func describe(predicted *value.Map) string {
	var text strings.Builder
	text.WriteString("The following files will be changed:\n")
	for path, changes := range predicted.All() {
		byKind, _ := changes.(*value.Map)
		for kind, to := range byKind.All() {
			fmt.Fprintf(&text, "%s: %s - %s\n", value.Str(path), value.Str(kind), value.Str(to))
		}
	}
	return text.String()
}
