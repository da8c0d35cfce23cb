// Package handout gives a program files that only its user can read, such as a
// key from the state tree or a password. It may import modules and the packages below it.
package handout

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"brine/internal/account"
	"brine/modules"
)

// With calls use with a temporary folder that holds files, by their relative paths.
// It belongs to user, or else to whom the job's programs run as.
func With(h *modules.Host, user string, files map[string]string, use func(folder string) error) error {
	if len(files) == 0 {
		return use("")
	}
	folder, err := os.MkdirTemp("", "brine-handout-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := fill(folder, files); err != nil {
		return err
	}
	if user = cmp.Or(user, h.Process.RunAs); user != "" {
		if err := give(folder, user); err != nil {
			return err
		}
	}
	return use(folder)
}

func fill(folder string, files map[string]string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range files {
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// give hands over the folder last, so that the user can swap nothing in it meanwhile.
func give(folder, user string) error {
	owner, err := account.FindUser(user)
	if err != nil {
		return err
	}
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == folder {
			return err
		}
		return os.Lchown(path, owner.UID, -1)
	})
	if err != nil {
		return err
	}
	return os.Lchown(folder, owner.UID, -1)
}
