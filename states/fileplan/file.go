package fileplan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"brine/internal/atomicfile"
	"brine/internal/diff"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
)

// File is how a regular file should be. Only Path is needed.
type File struct {
	Path     string
	Content  Content // nil keeps what is there, or makes an empty file
	Perms    Perms
	NewMode  file.Mode // for a file that is made, if Perms has no mode; else the job's umask decides
	NoFollow bool      // replace a link at Path instead of the file that it leads to

	MakeDirs bool      // make missing parents, with the user and group of Perms
	DirMode  file.Mode // their mode; else it follows from the file's

	HideDiff     bool   // show_changes: False
	Backup       bool   // keep the replaced content in the minion's cache
	BackupSuffix string // keep the replaced content beside the file, under its name with this ending

	Check       func(staged string) error // may refuse the new content, which is at the path staged
	CheckSuffix string                    // the ending of that path
}

// Found is how a file differs from a File.
type Found struct {
	Old      Entry
	Rewrites bool       // the content is written
	Diff     string     // "" unless it Rewrites; "New file" if there is no Old
	Perms    *value.Map // the "user", "group" and "mode" that change, or nil
}

// File plans to make a file as f says. A missing parent is a *states.MissingError.
func (p *Plan) File(f File) (found Found, err error) {
	if found.Old, err = p.Lstat(f.Path); found.Old.IsLink() && !f.NoFollow {
		found.Old, err = p.Stat(f.Path)
	}
	switch old := found.Old; {
	case err != nil:
		return found, err
	case old.IsFolder():
		return found, fmt.Errorf("Specified target %s is a directory", f.Path)
	case !old.Exists:
		return p.create(f, old, "New file")
	case f.Content == nil:
	case old.IsLink():
		if hidden, err := os.Stat(old.Path); err == nil { // no more users may read the path than before
			f.NewMode = cmp.Or(f.NewMode, file.ModeOf(hidden.Mode()&0o666&^file.Umask(p.c.Host)))
		}
		return p.create(f, old, "Replace symbolic link with regular file")
	case !old.IsFile():
		return found, fmt.Errorf("Specified target %s is not a regular file", f.Path)
	default:
		if found.Diff, err = p.compare(f, old); err != nil {
			return found, err
		}
	}
	if found.Rewrites = found.Diff != ""; !found.Rewrites {
		found.Perms = p.SetPerms(found.Old, f.Perms)
		return found, nil
	}
	found.Perms = f.Perms.Differences(found.Old)
	p.write(f, found.Old, found.Old, nil)
	return found, nil
}

// compare returns the diff from old to f, or "".
func (p *Plan) compare(f File, old Entry) (string, error) {
	same, err := old.Holds(f.Content)
	switch {
	case errors.Is(err, errUnknown):
		return "<known after apply>", nil
	case same || err != nil:
		return "", err
	}
	if hidden := file.HiddenDiff(p.c.Config.Bool("obfuscate_templates"), f.HideDiff); hidden != "" {
		return hidden, nil
	}
	var contents [2]io.ReadCloser
	for i, content := range []Content{old, f.Content} {
		if contents[i], err = content.Open(); err != nil {
			return "", err
		}
		defer contents[i].Close()
	}
	return diff.Files(contents[0], contents[1], "", "")
}

func (p *Plan) create(f File, old Entry, diff string) (found Found, err error) {
	var parents []string
	if f.MakeDirs {
		parents, err = p.Folders(filepath.Dir(old.Path), f.Perms.WithMode(cmp.Or(f.DirMode, f.Perms.Mode.ForFolder())))
	} else if !p.HasParent(old.Path) {
		err = states.Missing("Parent directory not present: make %s first, or set makedirs: True", filepath.Dir(old.Path))
	}
	if err != nil {
		return found, err
	}
	if f.Content == nil {
		f.Content = Text("")
	}
	// Salt reports how the file differs from a private one of its own.
	found = Found{Old: old, Rewrites: true, Diff: diff, Perms: f.Perms.Differences(fresh(old.Path, 0o600))}
	f.Perms.Mode = cmp.Or(f.Perms.Mode, f.NewMode, file.ModeOf(0o666&^file.Umask(p.c.Host)))
	p.write(f, old, fresh(old.Path, 0), parents)
	return found, nil
}

// write plans to replace old by a file that is like base, but for f. If that fails, the parents made for it go again.
func (p *Plan) write(f File, old, base Entry, parents []string) {
	after := f.Perms.appliedTo(base)
	after.Info, after.open = nil, f.Content.Open
	options := f.Perms.Numbers().Options(p.c.Host)
	_, confined := below(p.top, old.Path)
	if confined {
		p.writes++
	}
	options.Suffix = f.CheckSuffix
	effect := after.Effect(actionOn(old))
	effect.File.Written = &states.Written{Hidden: f.HideDiff || p.c.Config.Bool("obfuscate_templates"), Digest: func() (string, error) {
		digest, err := f.Content.Digest()
		return fmt.Sprint(digest), err
	}}
	p.doIn(old.Path, func(dir *os.Root, name string) error {
		options.Batched = confined && p.batches()
		options.Check = func(staged string) error { return p.beforeReplacing(f, old, dir, staged) }
		err := replace(dir, name, f.Content, options)
		if err != nil {
			for _, parent := range slices.Backward(parents) {
				_ = os.Remove(parent) // one that has gained entries stays
			}
		}
		return err
	}, effect)
}

func replace(dir *os.Root, name string, content Content, options atomicfile.Options) error {
	reader, err := content.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	return atomicfile.ReplaceIn(dir, name, reader, options)
}

func (p *Plan) beforeReplacing(f File, old Entry, dir *os.Root, staged string) error {
	if f.Check != nil {
		if err := f.Check(staged); err != nil {
			return err
		}
	}
	if !old.IsFile() {
		return nil
	}
	perms := old.Perms().Numbers()
	if f.BackupSuffix != "" {
		if err := replace(dir, filepath.Base(old.Path)+f.BackupSuffix, old, perms.Options(p.c.Host)); err != nil {
			return err
		}
	}
	if !f.Backup {
		return nil
	}
	content, err := old.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return file.Backup(p.c.Host, old.Path, content, perms)
}

// Changes returns the diff and the Perms, as file.managed reports them.
func (f Found) Changes() *value.Map {
	changes := value.NewMap(1 + f.Perms.Len())
	if f.Rewrites {
		changes.Set("diff", value.String(f.Diff))
	}
	changes.Update(f.Perms)
	return changes
}
