package statetest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// disk describes each path below some folders.
type disk map[string]string

func snapshot(t testing.TB, folders []string) disk {
	t.Helper()
	seen := disk{}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil {
				seen[path], err = describe(path, entry)
			}
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
				return nil
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return seen
}

func describe(path string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	if err != nil {
		return "", err
	}
	stat := info.Sys().(*syscall.Stat_t)
	description := fmt.Sprint(info.Mode(), stat.Uid, stat.Gid, stat.Ino)
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(path) // only a link has one
		return description + target, nil
	}
	content, err := os.ReadFile(path)
	return fmt.Sprint(description, info.ModTime(), sha256.Sum256(content)), err
}

// difference returns a path that is not the same on both disks.
func (d disk) difference(other disk) (string, bool) {
	for _, paths := range []disk{d, other} {
		for path := range paths {
			if d[path] != other[path] {
				return path, true
			}
		}
	}
	return "", false
}
