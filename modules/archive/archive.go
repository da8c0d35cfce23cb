// Package archive lists, unpacks and makes tar and zip files. It may import
// modules, fetch, modules/file and the packages below them.
package archive

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		list(), isEncrypted(), unzip(), zipFunc(), tarFunc(),
		compressor("gzip", "Compress a file with the program gzip, and return the lines that it prints.", "/tmp/dump.sql"),
		compressor("gunzip", "Decompress a file with the program gunzip, and return the lines that it prints.", "/tmp/dump.sql.gz"),
	}
}

// MaxMembers is the most files, folders and links that an archive may hold.
const MaxMembers = 2 << 20

// Format is a kind of archive.
type Format string

// The formats.
const (
	Tar Format = "tar"
	Zip Format = "zip"
)

// FormatOf returns the format that was given or, if none was, the one that a URL or path ends in.
func FormatOf(given, location string) (Format, error) {
	switch format := Format(strings.ToLower(given)); format {
	case Tar, Zip:
		return format, nil
	case "":
	default:
		return "", fmt.Errorf("Invalid archive_format '%s'. Set it to tar or zip, or leave it out", given)
	}
	location, _, _ = strings.Cut(strings.ToLower(location), "?")
	switch ending := path.Ext(location); {
	case ending == ".zip":
		return Zip, nil
	case path.Ext(strings.TrimSuffix(location, ending)) == ".tar", strings.Contains(" .tar .tgz .tbz .tbz2 .txz .tlz .tzst ", " "+ending+" "):
		return Tar, nil
	}
	return "", fmt.Errorf("Could not guess archive_format from the value of the 'source' argument. Please set this archive_format to one of the following: %s, %s", Tar, Zip)
}

// Kind is a kind of member.
type Kind byte

// The kinds.
const (
	File Kind = iota
	Folder
	Symlink
	Hardlink
	Special // a device or a pipe
)

// Member is a file, folder or link of an archive.
type Member struct {
	Name string // as the archive has it, without a last slash
	Kind Kind
}

// entry is a Member that is being read.
type entry struct {
	Member
	target      string       // of a link
	mode        *fs.FileMode // nil if the archive has none
	user, group string
	uid, gid    int
	modified    time.Time
	open        func() (io.Reader, error)
}

// Archive is an open tar or zip file.
type Archive struct {
	File      *os.File
	Format    Format
	Password  string
	NamesOnly bool // it is only listed, for which a zip file needs no password
}

// each visits the members in order. An error names the member.
func (a Archive) each(ctx context.Context, visit func(entry) error) error {
	info, err := a.File.Stat()
	if err != nil {
		return err
	}
	count := 0
	checked := func(e entry) error {
		if count++; count > MaxMembers {
			return fmt.Errorf("the archive has more than %d members", MaxMembers)
		}
		if err := visit(e); err != nil {
			return fmt.Errorf("%q: %w", e.Name, err)
		}
		return nil
	}
	content := io.NewSectionReader(cancellable{ctx, a.File}, 0, info.Size())
	if a.Format == Zip {
		return a.eachInZip(content, checked)
	}
	return eachInTar(content, checked)
}

// cancellable lets the end of a job stop the work on a large member.
type cancellable struct {
	ctx context.Context
	io.ReaderAt
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.ReaderAt.ReadAt(p, offset)
}

// Members lists the archive.
func (a Archive) Members(ctx context.Context) (members []Member, err error) {
	err = a.each(ctx, func(e entry) error {
		members = append(members, e.Member)
		return nil
	})
	return members, err
}

// check refuses a member that cannot be unpacked safely at a relative path.
func (m Member) check(rel string) error {
	switch {
	case !filepath.IsLocal(rel):
		return fmt.Errorf("the member %q would lie outside the folder", m.Name)
	case m.Kind == Special:
		return fmt.Errorf("the member %q is a device or a pipe; leave it out with --exclude in options", m.Name)
	case m.Kind != Folder && path.Clean(rel) == ".":
		return fmt.Errorf("the member %q would replace the folder", m.Name)
	}
	return nil
}
