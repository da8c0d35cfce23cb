package ssh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"brine/internal/account"
	"brine/internal/atomicfile"
	"brine/internal/safepath"
	"brine/modules"
	"brine/modules/fetch"
)

// File is a file of keys.
type File struct {
	Path  string
	Owner *account.User // gets the file and its folder if they are new; nil for a file of the whole host
}

// UserFile returns the file that sshd finds for a user under a name, which may hold %h, %u and %%.
func UserFile(user account.User, name string) (File, error) {
	if strings.Contains(strings.NewReplacer("%%", "", "%h", "", "%u", "").Replace(name), "%") {
		return File{}, fmt.Errorf("the path %s has an unknown token; only %%h, %%u and %%%% are known", name)
	}
	path := strings.NewReplacer("%%", "%", "%h", user.Home, "%u", user.Name).Replace(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(user.Home, path)
	}
	if !filepath.IsAbs(path) {
		return File{}, fmt.Errorf("the user %s has no home folder", user.Name)
	}
	return File{filepath.Clean(path), &user}, nil
}

// Modes returns those of a new file and of its new folder.
func (f File) Modes() (file, folder fs.FileMode) {
	if f.Owner == nil {
		return 0o644, 0o755
	}
	return 0o600, 0o700
}

// InHome says whether the file lies in its owner's home folder, which is never made for it.
func (f File) InHome() bool {
	return f.Owner != nil && strings.HasPrefix(f.Path, filepath.Clean(f.Owner.Home)+"/")
}

// Read returns the file's content, or "" if it is missing.
func (f File) Read() (text string, err error) {
	err = f.inPlace(func(dir *os.Root, name string, info fs.FileInfo) error {
		if info == nil {
			return nil
		}
		file, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		if opened, err := file.Stat(); err != nil || !os.SameFile(opened, info) {
			return safepath.Replaced(f.Path)
		}
		text, err = fetch.ReadText(file, file.Name())
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// editing keeps two jobs from losing each other's edit.
var editing sync.Mutex

// Edit replaces the file's content with what edit makes of it, if that differs.
func (f File) Edit(h *modules.Host, edit func(content string) string) error {
	editing.Lock()
	defer editing.Unlock()
	old, err := f.Read()
	if err != nil {
		return err
	}
	content := edit(old)
	if content == old {
		return nil
	}
	if f.InHome() {
		if _, err := os.Stat(f.Owner.Home); err != nil {
			return fmt.Errorf("the home folder of %s is not available: %w", f.Owner.Name, err)
		}
	}
	if err := f.makeFolders(filepath.Dir(f.Path), true); err != nil {
		return err
	}
	return f.inPlace(func(dir *os.Root, name string, info fs.FileInfo) error {
		var options atomicfile.Options
		if options.NewMode, _ = f.Modes(); info == nil && f.Owner != nil {
			options.UID, options.GID = &f.Owner.UID, &f.Owner.GID
		}
		if err := atomicfile.ReplaceIn(dir, name, strings.NewReader(content), options); err != nil || info != nil {
			return err
		}
		return f.relabel(h)
	})
}

// relabel gives a new file the SELinux label that lets sshd read it.
func (f File) relabel(h *modules.Host) error {
	if _, err := os.Stat("/sys/fs/selinux/enforce"); err != nil {
		return nil
	}
	_, err := h.Exec("restorecon", filepath.Dir(f.Path), f.Path)
	return err
}

// editLines returns content with each line replaced by what edit gives for it; "" drops it.
func editLines(content string, edit func(line string) string) string {
	var edited strings.Builder
	for line := range strings.Lines(content) {
		edited.WriteString(edit(line))
	}
	return edited.String()
}
