package archive

import (
	"archive/zip"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Numbers of the zip format.
const (
	flagEncrypted  = 1
	flagDescriptor = 8
	methodBzip2    = 12
)

func openZip(content io.ReaderAt, size int64) (*zip.Reader, error) {
	members, err := zip.NewReader(content, size)
	if err != nil {
		return nil, fmt.Errorf("not a ZIP file: %w", err)
	}
	members.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	return members, nil
}

func (a Archive) eachInZip(content *io.SectionReader, visit func(entry) error) error {
	members, err := openZip(content, content.Size())
	for i := 0; err == nil && i < len(members.File); i++ {
		e := zipEntry(members.File[i])
		if !a.NamesOnly {
			err = unlock(&e, members.File[i], a.Password)
		}
		if err == nil {
			err = visit(e)
		}
	}
	return err
}

func zipEntry(member *zip.File) entry {
	e := entry{Member: Member{Name: trimSlash(member.Name)}, modified: member.Modified, open: func() (io.Reader, error) { return member.Open() }}
	// As with the program unzip, a zip file gives no set-id bits.
	if member.ExternalAttrs>>16 != 0 {
		e.mode = new(fs.FileMode(member.ExternalAttrs>>16) & fs.ModePerm)
	}
	switch mode := member.Mode(); {
	case mode.IsDir():
		e.Kind = Folder
	case mode.Type() == fs.ModeSymlink:
		e.Kind = Symlink
	}
	return e
}

// unlock checks the password, so that a wrong one shows before anything is written, and reads a link's target.
func unlock(e *entry, member *zip.File, password string) (err error) {
	if member.Flags&flagEncrypted != 0 {
		if password == "" {
			return errors.New("it is password-protected, but no password was specified. Please set the 'password' argument")
		}
		e.open = func() (io.Reader, error) { return openEncrypted(member, password) }
		_, err = e.open()
	}
	if err == nil && e.Kind == Symlink {
		e.target, err = targetIn(*e)
	}
	return err
}

func targetIn(link entry) (string, error) {
	content, err := link.open()
	if err != nil {
		return "", err
	}
	const pastAnyPath = 8 << 10
	target, err := io.ReadAll(io.LimitReader(content, pastAnyPath))
	return string(target), err
}
