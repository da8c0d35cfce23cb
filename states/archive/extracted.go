package archive

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules/archive"
	"brine/modules/fetch"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

// unpacking is one archive.extracted at work.
type unpacking struct {
	extractedArgs
	c      *states.Context
	plan   *fileplan.Plan
	folder fileplan.Entry
	perms  fileplan.Perms

	source  *fetch.File
	digest  fetch.Digest
	record  record
	format  archive.Format
	options archive.Options
	archive archive.Archive  // opened only if it has to be read
	members []archive.Member // by their paths in the folder
}

func (u *unpacking) observe() (change *states.Change, err error) {
	if u.folder, err = u.plan.Stat(string(u.Name)); err != nil || u.folder.Exists && !u.folder.IsFolder() {
		return nil, cmp.Or(err, fmt.Errorf("%s exists and is not a directory", u.folder.Path))
	}
	if u.perms, err = u.Perms(u.c, ""); err != nil {
		return nil, err
	}
	if err := u.resolve(); err != nil {
		return nil, err
	}
	if u.SkipListVerify && u.SourceHash != "" && u.record.Unpacked == u.digest {
		return states.Unchanged("Archive %s existing source sum is the same as the expected one and skip_files_list_verify argument was set to True. Extraction is not needed", u.source.URL), nil
	}
	if err := u.list(); err != nil {
		return nil, err
	}
	missing, misfits, err := u.compare()
	switch {
	case err != nil:
		return nil, err
	case len(misfits) > 0 && !u.Force && !u.Clean && !u.CleanParent:
		return nil, fmt.Errorf("The below paths (relative to %s) exist, but are the incorrect type (file instead of directory, symlink instead of file, etc.). "+
			"To proceed with extraction, set 'force' to True, which removes them.\n\n- %s", u.shownName(), strings.Join(misfits, "\n- "))
	case missing:
		return u.extraction(misfits, ", due to absence of one or more files/dirs")
	case len(misfits) > 0 || u.Overwrite:
		return u.extraction(misfits, "")
	case u.SourceHashUpdate && u.SourceHash != "" && cmp.Or(u.record.Unpacked, u.digest) != u.digest:
		return u.extraction(nil, ", due to source_hash update")
	}
	return u.settled()
}

// compare says whether a member is missing, and lists those in whose place is something of another kind.
func (u *unpacking) compare() (missing bool, misfits []string, err error) {
	if !u.folder.Exists {
		return true, nil, nil
	}
	wrong := map[string]bool{}
	for _, m := range u.members {
		rel := path.Clean(m.Name)
		if len(wrong) > 0 && liesIn(wrong, rel) {
			continue
		}
		entry, err := u.plan.Lstat(filepath.Join(u.folder.Path, rel))
		if err != nil {
			return false, nil, err
		}
		if !entry.Exists {
			missing = true
		} else if entry.IsFolder() != (m.Kind == archive.Folder) || entry.IsLink() != (m.Kind == archive.Symlink) && m.Kind != archive.Hardlink {
			wrong[rel], misfits = true, append(misfits, m.Listed())
		}
	}
	return missing, misfits, nil
}

func liesIn(folders map[string]bool, rel string) bool {
	return rel != "." && (folders[rel] || liesIn(folders, path.Dir(rel)))
}

// topLevel returns the entries of the folder that come from the archive.
func (u *unpacking) topLevel() (names []string) {
	for _, m := range u.members {
		if first, _, _ := strings.Cut(path.Clean(m.Name), "/"); first != "." {
			names = append(names, first)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// settled returns the Change for a folder that holds all members.
func (u *unpacking) settled() (*states.Change, error) {
	const present = "All files in archive are already present"
	if u.record.Unpacked == (fetch.Digest{}) {
		// Something else has unpacked it. From now on, source_hash_update has a digest to compare.
		u.record.Unpacked = u.digest
		if err := u.saveRecord(); err != nil {
			return nil, err
		}
	}
	if differs, err := u.ownersDiffer(); err != nil || !differs {
		return states.Unchanged(present), err
	}
	u.plan.Do(func() error { _, err := u.setOwners(); return err })
	u.plan.Report(updatedOwnership, true)
	return u.plan.Change(present+". Ownership would be updated on one or more files/directories.", present), nil
}

func (u *unpacking) extraction(misfits []string, why string) (*states.Change, error) {
	if err := u.open(); err != nil {
		return nil, err
	}
	made, err := u.planFolder(misfits)
	if err != nil {
		return nil, err
	}
	would, did := fmt.Sprintf("Archive %s would be extracted to %s", u.source.URL, u.shownName()), fmt.Sprintf("%s extracted to %s%s", u.source.URL, u.shownName(), why)
	if u.Clean {
		would += ", after cleaning destination path(s)"
	}
	if u.Trim > 0 {
		did += fmt.Sprintf(". Output was trimmed to %d number of lines", u.Trim)
	}
	change := u.plan.Change(would+why, did)
	change.Opaque = true
	change.Apply = func() (states.Outcome, error) {
		defer u.close()
		changes, err := u.plan.Run()
		if err == nil {
			err = u.unpack(changes, made)
		}
		if err != nil {
			return states.Outcome{Changes: changes}, err
		}
		return states.Outcome{Comment: did, Changes: changes}, nil
	}
	return change, nil
}

// planFolder plans to clear the way and to make the folder. It returns the folders that are made, the highest first.
func (u *unpacking) planFolder(misfits []string) ([]string, error) {
	if u.CleanParent && u.folder.Exists {
		u.plan.Remove(u.folder)
		u.plan.Report("removed", "Directory "+u.shownName()+" was removed prior to the extraction")
	}
	made, err := u.plan.Folders(u.folder.Path, u.perms.WithoutGroup())
	if err != nil || made != nil {
		return made, err
	}
	if u.Clean {
		misfits = u.topLevel()
	}
	u.plan.Confine(u.folder.Path)
	for _, rel := range misfits {
		entry, err := u.plan.Lstat(filepath.Join(u.folder.Path, rel))
		if err != nil {
			return nil, err
		}
		if entry.IsFolder() && u.Clean {
			rel += "/"
		}
		if entry.Exists {
			u.plan.Remove(entry)
			u.plan.ReportItem("removed", u.shownName()+rel)
		}
	}
	return nil, nil
}

// unpack adds what it does to changes. After a failure it takes away a folder that it made, which if_missing might take for success.
func (u *unpacking) unpack(changes *value.Map, made []string) error {
	written, err := u.archive.Extract(u.c.Host, u.folder.Path, u.options)
	if err != nil && made != nil {
		err = errors.Join(err, file.RemoveAll(u.folder.Path))
		for _, parent := range slices.Backward(made) {
			_ = os.Remove(parent) // one that has gained entries stays
		}
		written, made = nil, nil
	}
	if made != nil {
		changes.Set("directories_created", value.Of([]string{u.shownName()}))
	}
	if written != nil {
		changes.Set("extracted_files", value.Of(u.Trim.Names(u.format, written, u.Options != "")))
	}
	if err != nil {
		return fmt.Errorf("Failed to extract %s: %w", u.source.URL, err)
	}
	changed, err := u.setOwners()
	if changed {
		changes.Set(updatedOwnership, value.Bool(true))
	}
	u.record.Unpacked = u.digest
	return errors.Join(err, u.saveRecord())
}
