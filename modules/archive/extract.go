package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"brine/internal/account"
	"brine/internal/atomicfile"
	"brine/internal/safepath"
	"brine/modules"
	"brine/modules/file"
)

// extraction writes only through a handle on its folder, which no name or link can lead out of.
type extraction struct {
	Options
	root        *os.Root
	umask       fs.FileMode
	takesOwners bool
	uids, gids  map[string]int // -1 for a name that this host lacks
	folders     []entry        // named by their paths; they get their modes last, since those may forbid writing
	parent      *os.Root       // of the last member, which the next one mostly shares
	parentPath  string
}

// Extract unpacks into a folder that exists. It returns the members that it wrote, also with an error.
func (a Archive) Extract(h *modules.Host, folder string, o Options) (written []Member, err error) {
	root, err := safepath.OpenFolder(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	x := &extraction{Options: o, root: root, umask: file.Umask(h), uids: map[string]int{}, gids: map[string]int{},
		takesOwners: a.Format == Tar && !o.NoOwners && os.Geteuid() == 0}
	defer x.leaveParent()
	err = a.each(h.Ctx, func(e entry) error {
		rel, taken := o.place(e.Member)
		if !taken {
			return nil
		}
		if err := e.check(rel); err != nil {
			return err
		}
		wrote, err := x.write(e, path.Clean(rel))
		if wrote && err == nil {
			written = append(written, e.Member)
		}
		return err
	})
	return written, errors.Join(err, x.finish())
}

func (x *extraction) write(e entry, rel string) (wrote bool, err error) {
	if err := x.enterParent(path.Dir(rel)); err != nil {
		return false, err
	}
	name := path.Base(rel)
	if x.KeepOld {
		if _, err := x.parent.Lstat(name); err == nil {
			return false, nil
		}
	}
	perms := x.permsOf(e)
	switch e.Kind {
	case Folder:
		e.Name = rel
		x.folders = append(x.folders, e)
		return true, x.root.MkdirAll(rel, *perms.Mode&fs.ModePerm|0o700)
	case Symlink:
		return true, file.SymlinkIn(x.parent, name, e.target, perms)
	case Hardlink:
		return true, x.link(e, rel)
	}
	content, err := e.open()
	if err != nil {
		return false, err
	}
	if err := atomicfile.ReplaceIn(x.parent, name, content, atomicfile.Options{Mode: perms.Mode, UID: perms.UID, GID: perms.GID, Batched: true}); err != nil {
		return false, err
	}
	return true, x.setTime(x.parent, name, e)
}

func (x *extraction) enterParent(rel string) (err error) {
	if x.parent != nil && rel == x.parentPath {
		return nil
	}
	x.leaveParent()
	if err := x.root.MkdirAll(rel, fs.ModePerm&^x.umask); err != nil {
		return err
	}
	x.parent, err = x.root.OpenRoot(rel)
	x.parentPath = rel
	return err
}

func (x *extraction) leaveParent() {
	if x.parent != nil {
		x.parent.Close()
		x.parent = nil
	}
}

func (x *extraction) link(e entry, rel string) error {
	target, found := x.stripped(e.target)
	if !found {
		return fmt.Errorf("it is a hard link to %q, which is not unpacked", e.target)
	}
	if _, err := x.root.Lstat(target); err != nil || path.Clean(target) == rel {
		return err
	}
	if err := x.root.Remove(rel); err != nil && !file.IsAbsent(err) {
		return err
	}
	return x.root.Link(target, rel)
}

func (x *extraction) permsOf(e entry) (perms file.Perms) {
	switch {
	case (e.mode == nil || x.NoModes) && e.Kind == Folder:
		perms.Mode = new(fs.ModePerm &^ x.umask)
	case e.mode == nil || x.NoModes:
		perms.Mode = new(0o666 &^ x.umask)
	case x.MaskModes:
		perms.Mode = new(e.mode.Perm() &^ x.umask)
	case !x.takesOwners:
		// A set-id bit would lend the rights of another user than the archive meant.
		perms.Mode = new(*e.mode &^ (fs.ModeSetuid | fs.ModeSetgid))
	default:
		perms.Mode = e.mode
	}
	if x.takesOwners {
		perms.UID, perms.GID = new(x.idOf(e.user, e.uid, x.uids, account.UID)), new(x.idOf(e.group, e.gid, x.gids, account.GID))
	}
	return perms
}

// idOf prefers this host's id for a name to the archive's number.
func (x *extraction) idOf(name string, number int, known map[string]int, lookUp func(string) (int, error)) int {
	if name == "" || x.NumericOwners {
		return number
	}
	id, found := known[name]
	if !found {
		var err error
		if id, err = lookUp(name); err != nil {
			id = -1
		}
		known[name] = id
	}
	if id < 0 {
		return number
	}
	return id
}

func (x *extraction) setTime(dir *os.Root, name string, e entry) error {
	if x.NoTimes {
		return nil
	}
	return dir.Chtimes(name, time.Time{}, e.modified)
}

// finish gives the folders their owners, modes and times, and puts all on the disk.
func (x *extraction) finish() error {
	top, err := x.root.Open(".")
	if err != nil {
		return err
	}
	defer top.Close()
	for _, folder := range slices.Backward(x.folders) {
		if err := errors.Join(x.setTime(x.root, folder.Name, folder), x.permsOf(folder).SetIn(x.root, folder.Name)); err != nil {
			return err
		}
	}
	return unix.Syncfs(int(top.Fd()))
}
