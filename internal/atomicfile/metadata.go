package atomicfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	aclName     = "system.posix_acl_access"
	maxAttrSize = 64 << 10 // the kernel's limit, for a value and for the list of names
)

// metadata is what the new file has besides its content.
type metadata struct {
	replaces bool
	mode     fs.FileMode
	uid, gid int // -1 leaves it to the kernel
	attrs    map[string][]byte
}

func inherit(dir *os.Root, name string, o Options) (metadata, error) {
	meta := metadata{mode: cmp.Or(o.NewMode, 0o644), uid: -1, gid: -1}
	old, err := dir.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return meta, err
	case old.Mode().IsRegular():
		stat := old.Sys().(*syscall.Stat_t)
		meta = metadata{replaces: true, mode: old.Mode(), uid: int(stat.Uid), gid: int(stat.Gid)}
		if meta.attrs, err = readAttrs(dir, name); err != nil {
			return meta, err
		}
	case old.Mode().Type() != fs.ModeSymlink:
		return meta, &fs.PathError{Err: errors.New("it is not a regular file")}
	}
	meta.mode, meta.uid, meta.gid = *cmp.Or(o.Mode, &meta.mode), *cmp.Or(o.UID, &meta.uid), *cmp.Or(o.GID, &meta.gid)
	return meta, nil
}

func readAttrs(dir *os.Root, name string) (map[string][]byte, error) {
	old, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	fd := int(old.Fd())
	if size, err := unix.Flistxattr(fd, nil); size == 0 || errors.Is(err, unix.ENOTSUP) {
		return nil, nil
	}
	buffer := make([]byte, maxAttrSize)
	size, err := unix.Flistxattr(fd, buffer)
	if err != nil {
		return nil, &fs.PathError{Err: fmt.Errorf("listing extended attributes: %w", err)}
	}
	attrs := map[string][]byte{}
	for attr := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		// IMA and EVM sign the old content.
		if attr == "" || attr == "security.ima" || attr == "security.evm" {
			continue
		}
		if size, err = unix.Fgetxattr(fd, attr, buffer); err != nil {
			return nil, &fs.PathError{Err: fmt.Errorf("reading the attribute %s: %w", attr, err)}
		}
		attrs[attr] = append([]byte{}, buffer[:size]...)
	}
	return attrs, nil
}

// apply sets the mode last: until then only the owner may open the file, and chown clears setuid bits.
func (m metadata) apply(file *os.File) error {
	if err := file.Chown(m.uid, m.gid); err != nil {
		return err
	}
	fd := int(file.Fd())
	if m.replaces && m.attrs[aclName] == nil {
		// The folder's default ACL must not let in someone whom the old file kept out.
		_ = unix.Fremovexattr(fd, aclName) // most files have none
	}
	for attr, data := range m.attrs {
		if attr == aclName {
			data = closedACL(data)
		}
		if err := unix.Fsetxattr(fd, attr, data, 0); err != nil && !errors.Is(err, unix.ENOTSUP) {
			return &fs.PathError{Err: fmt.Errorf("keeping the attribute %s: %w", attr, err)}
		}
	}
	return file.Chmod(m.mode)
}

// closedACL empties the entries that chmod fills, which are looser in the old ACL if the mode is being tightened.
func closedACL(acl []byte) []byte {
	const headerSize, entrySize, mask, other = 4, 8, 0x10, 0x20
	closed := append([]byte{}, acl...)
	for at := headerSize; at+entrySize <= len(closed); at += entrySize {
		if tag := binary.LittleEndian.Uint16(closed[at:]); tag == mask || tag == other {
			binary.LittleEndian.PutUint16(closed[at+2:], 0)
		}
	}
	return closed
}
