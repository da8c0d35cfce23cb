package fetch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"brine/modules"
)

// Local is a file on this host.
type Local struct {
	Mode fs.FileMode
	Open func() (io.ReadCloser, error)
	Sum  func(kind string) (Digest, error)
}

func onDisk(path string) (Local, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Local{}, err
	}
	return Local{
		Mode: info.Mode(),
		Open: func() (io.ReadCloser, error) { return os.Open(path) },
		Sum:  func(kind string) (Digest, error) { return SumFile(kind, path) },
	}, nil
}

type localFile struct {
	local    Local
	path     string
	expected Digest
}

func (r Request) onHost(h *modules.Host, location, path string) (*File, error) {
	look := r.Local
	if look == nil {
		look = onDisk
	}
	local, err := look(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, notFound(fmt.Sprintf("Local file source %s does not exist", path))
	case err != nil:
		return nil, err
	case !local.Mode.IsRegular():
		return nil, fmt.Errorf("Local file source %s is not a regular file", path)
	}
	expected, err := r.Expected(h, location)
	return &File{URL: location, Mode: &local.Mode, origin: &localFile{local, path, expected}}, err
}

func (l *localFile) Open() (io.ReadCloser, error) {
	content, err := l.local.Open()
	if err != nil {
		return nil, err
	}
	return verify(content, l.expected, l.path), nil
}

func (l *localFile) Digest() (Digest, error) {
	if l.expected.Type != "" {
		return l.expected, nil
	}
	return l.local.Sum(SHA256)
}

func (l *localFile) Path() (string, error) {
	if l.expected.Type == "" {
		return l.path, nil
	}
	actual, err := l.local.Sum(l.expected.Type)
	if err == nil && actual != l.expected {
		err = &MismatchError{l.path, l.expected, actual}
	}
	return l.path, err
}

func (*localFile) Release() {}
