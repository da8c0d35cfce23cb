// Package atomicfile replaces a file so that a reader, or the host after a
// crash, finds either the old content or the new. It may import safepath.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"brine/internal/safepath"
)

// Options say how the new file differs from the old one. With the zero value it
// has the old one's owner, mode and extended attributes.
type Options struct {
	Mode     *fs.FileMode
	UID, GID *int
	// NewMode is the mode of a file that was not there, if Mode is nil. The default is 0644.
	NewMode fs.FileMode
	// Check may refuse the new file, which is complete at the path staged but not yet in place.
	Check func(staged string) error
	// Suffix ends the name of the staged file, for a Check that cares.
	Suffix string
	// Batched leaves it to the caller to sync the file system after many files.
	// Old content is still given up only for content that is on the disk.
	Batched bool
}

// Write replaces or makes the file at path, which then has this mode.
func Write(path string, data []byte, mode fs.FileMode) error {
	return Replace(path, bytes.NewReader(data), Options{Mode: &mode})
}

// Replace replaces or makes the file at path, or the one that a link there leads to.
func Replace(path string, content io.Reader, o Options) error {
	return safepath.AtDestination(path, func(dir *os.Root, name string) error { return ReplaceIn(dir, name, content, o) })
}

// ReplaceIn replaces or makes an entry of dir. A link there is replaced, not followed.
func ReplaceIn(dir *os.Root, name string, content io.Reader, o Options) error {
	err := replace(dir, name, content, o)
	// The staged file's name would mean nothing to the user.
	if failed, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is the content's or the check's
		return &fs.PathError{Op: "write", Path: filepath.Join(dir.Name(), name), Err: failed.Err}
	}
	return err
}

func replace(dir *os.Root, name string, content io.Reader, o Options) error {
	meta, err := inherit(dir, name, o)
	if err != nil {
		return err
	}
	stagedName := ".brine-" + rand.Text()[:12] + o.Suffix
	staged, err := dir.OpenFile(stagedName, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer staged.Close()
	if err = fill(staged, content, meta, o); err == nil {
		err = dir.Rename(stagedName, name)
	}
	if err != nil {
		defer dir.Remove(stagedName) //nolint:errcheck // the first error is the one to report
	}
	if errors.Is(err, syscall.EBUSY) {
		return overwrite(dir, name, staged, meta)
	}
	if err != nil || o.Batched {
		return err
	}
	return syncFolder(dir)
}

func fill(staged *os.File, content io.Reader, meta metadata, o Options) error {
	if _, err := io.Copy(staged, content); err != nil {
		return err
	}
	if err := meta.apply(staged); err != nil {
		return err
	}
	if o.Check != nil {
		if err := o.Check(staged.Name()); err != nil {
			return err
		}
	}
	if o.Batched && !meta.replaces {
		return nil
	}
	return staged.Sync()
}

func syncFolder(dir *os.Root) error {
	folder, err := dir.Open(".")
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
