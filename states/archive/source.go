package archive

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"

	"brine/internal/pack"
	"brine/modules/archive"
	"brine/modules/fetch"
)

// record is what the cache knows of one source in one folder, so that a later run need not read or download the archive.
type record struct {
	Listed   fetch.Digest // of the archive that has these members
	Members  []archive.Member
	Unpacked fetch.Digest // of the archive that the folder is known to hold
}

func (u *unpacking) recordPath() string {
	return u.c.Config.DataPath("archives", fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, u.shownName(), 0, u.format, 0, u.source.URL))))
}

// loadRecord leaves the record empty if the cache has none that is whole.
func (u *unpacking) loadRecord() {
	if content, err := os.ReadFile(u.recordPath()); err != nil || pack.Unmarshal(content, &u.record) != nil {
		u.record = record{}
	}
}

func (u *unpacking) saveRecord() error {
	return fetch.Store(u.recordPath(), bytes.NewReader(pack.Marshal(nil, u.record)))
}

// resolve finds the source and its digest, and reads as little as it can.
func (u *unpacking) resolve() (err error) {
	if u.source, err = u.plan.Source(fetch.Request{Args: u.Args}); err != nil {
		return err
	}
	if u.format, err = archive.FormatOf(u.Format, u.source.URL); err != nil {
		return err
	}
	if u.options, err = u.For(u.format); err != nil {
		return err
	}
	u.loadRecord()
	if fetch.IsRemote(u.source.URL) && (u.SourceHash == "" || u.SkipVerify) {
		// Only a download tells the digest, and one must serve for all.
		if err := u.open(); err != nil {
			return err
		}
	}
	u.digest, err = u.source.Digest()
	return err
}

// open fetches and checks the archive, unless that has been done.
func (u *unpacking) open() (err error) {
	if u.archive.File != nil {
		return nil
	}
	u.archive = archive.Archive{Format: u.format, Password: u.Password}
	if path, local := fetch.LocalPath(u.source.URL); local {
		if entry, err := u.plan.Stat(path); err == nil && entry.Info == nil {
			// An earlier state of a dry run has yet to write it.
			if u.archive.File, err = entry.Spool(); err != nil {
				return err
			}
			return os.Remove(u.archive.File.Name())
		}
	}
	u.archive.File, err = archive.Open(u.source)
	return err
}

func (u *unpacking) close() {
	if u.archive.File != nil {
		u.archive.File.Close()
	}
}

// list finds the members that would be unpacked.
func (u *unpacking) list() (err error) {
	if u.record.Listed != u.digest {
		if err := u.open(); err != nil {
			return err
		}
		if u.record.Members, err = u.archive.Members(u.c.Ctx); err != nil {
			return fmt.Errorf("Unable to list contents of %s: %w", u.source.URL, err)
		}
		u.record.Listed = u.digest
		if err := u.saveRecord(); err != nil {
			return err
		}
	}
	if u.members = u.options.Placed(u.record.Members); len(u.members) == 0 {
		return fmt.Errorf("No files were extracted from %s", u.source.URL)
	}
	if err := archive.Check(u.members); err != nil {
		return fmt.Errorf("Refusing to extract %s: %w", u.source.URL, err)
	}
	if listing := archive.ListingOf(u.format, u.members); u.EnforceToplevel && (len(listing.TopFolders) > 1 || len(listing.TopFiles) > 0) {
		return fmt.Errorf("Archive does not have a single top-level directory. To allow this archive to be extracted, set 'enforce_toplevel' to False, "+
			"and give it a folder of its own in 'name', such as %ssome_dir.", u.shownName())
	}
	return nil
}
