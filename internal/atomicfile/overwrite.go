package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// overwrite copies the staged file into a mount point, such as /etc/hosts in a
// container, which no rename can replace. It reserves the room first, so that a
// full disk still leaves the old content whole.
func overwrite(dir *os.Root, name string, staged *os.File, meta metadata) error {
	info, err := staged.Stat()
	if err != nil {
		return err
	}
	target, err := dir.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer target.Close()
	err = unix.Fallocate(int(target.Fd()), unix.FALLOC_FL_KEEP_SIZE, 0, max(info.Size(), 1))
	if err != nil && !errors.Is(err, unix.ENOTSUP) {
		return &fs.PathError{Err: err}
	}
	if err := meta.apply(target); err != nil {
		return err
	}
	if _, err := io.Copy(target, io.NewSectionReader(staged, 0, info.Size())); err != nil {
		return err
	}
	if err := target.Truncate(info.Size()); err != nil {
		return err
	}
	return target.Sync()
}
