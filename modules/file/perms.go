package file

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"brine/internal/account"
	"brine/internal/atomicfile"
	"brine/internal/safepath"
	"brine/modules"
)

// Perms are an owner, a group and a mode. What is nil is left as it is.
type Perms struct {
	UID, GID *int
	Mode     *fs.FileMode
}

// PermsOf returns those that a file has.
func PermsOf(info fs.FileInfo) Perms {
	stat := info.Sys().(*syscall.Stat_t)
	return Perms{UID: new(int(stat.Uid)), GID: new(int(stat.Gid)), Mode: new(info.Mode() & ModeBits)}
}

// LookUpPerms finds a user and a group, by name or number. Each argument may be empty.
func LookUpPerms(user, group string, mode Mode) (Perms, error) {
	p := Perms{Mode: mode.Bits()}
	var userErr, groupErr error
	if user != "" {
		p.UID = new(int)
		*p.UID, userErr = account.UID(user)
	}
	if group != "" {
		p.GID = new(int)
		*p.GID, groupErr = account.GID(group)
	}
	return p, errors.Join(userErr, groupErr)
}

// Options returns how to write a file that gets these Perms.
func (p Perms) Options(h *modules.Host) atomicfile.Options {
	return atomicfile.Options{UID: p.UID, GID: p.GID, Mode: p.Mode, NewMode: 0o666 &^ Umask(h)}
}

// SetIn changes an entry of dir. A link gets the owner and the group, and is not followed.
func (p Perms) SetIn(dir *os.Root, name string) error {
	info, err := dir.Lstat(name)
	if err != nil {
		return err
	}
	old := PermsOf(info)
	uid, gid, mode := *cmp.Or(p.UID, old.UID), *cmp.Or(p.GID, old.GID), *cmp.Or(p.Mode, old.Mode)
	if info.Mode().Type() == fs.ModeSymlink {
		return dir.Lchown(name, uid, gid)
	}
	if uid != *old.UID || gid != *old.GID {
		// The new group must not have the old mode, even for a moment.
		if err := dir.Chmod(name, mode&*old.Mode); err != nil {
			return err
		}
		if err := dir.Lchown(name, uid, gid); err != nil {
			return err
		}
	}
	return dir.Chmod(name, mode)
}

// MakeFolderIn makes a folder in dir with these Perms.
func (p Perms) MakeFolderIn(h *modules.Host, dir *os.Root, name string) error {
	initial := fs.ModePerm
	if p.Mode != nil || h.Process.Umask != nil {
		initial = 0o700
	}
	if err := dir.Mkdir(name, initial); err != nil {
		// Another process may have made it since the caller looked.
		if info, statErr := dir.Lstat(name); statErr != nil || !info.IsDir() {
			return err
		}
	}
	if p.Mode == nil && h.Process.Umask != nil {
		info, err := dir.Lstat(name)
		if err != nil {
			return err
		}
		p.Mode = new(fs.ModePerm&^Umask(h) | info.Mode()&fs.ModeSetgid)
	}
	if p == (Perms{}) {
		return nil
	}
	return p.SetIn(dir, name)
}

// MakeFolders makes a folder, and those above it, with these Perms. Those that exist stay as they are.
func (p Perms) MakeFolders(h *modules.Host, path string) error {
	path = filepath.Clean(path)
	if isFolder(path) {
		return nil
	}
	if err := p.MakeFolders(h, filepath.Dir(path)); err != nil {
		return err
	}
	return safepath.InFolder(path, func(dir *os.Root, name string) error { return p.MakeFolderIn(h, dir, name) })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
