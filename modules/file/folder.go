package file

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules"
)

type mkdirArgs struct {
	Path Path `arg:"path,required" alias:"dir_path,name" doc:"The path."`
	ownerArgs
	Mode Mode `arg:"mode" doc:"The mode of each folder that is made."`
}

func (a mkdirArgs) make(h *modules.Host, folder string) error {
	perms, err := LookUpPerms(a.User, a.Group, a.Mode)
	if err != nil {
		return err
	}
	return perms.MakeFolders(h, folder)
}

func mkdir() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.mkdir", Doc: "Make a folder, and those above it, unless it exists.", Example: "/srv/app/logs",
	}, func(h *modules.Host, a mkdirArgs) (bool, error) { return true, a.make(h, string(a.Path)) })
}

func makedirsPerms() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.makedirs_perms", Doc: "Make a folder, and those above it, by default with the mode 0755.", Example: "/srv/app/logs",
	}, func(h *modules.Host, a mkdirArgs) (value.Value, error) {
		a.Mode = cmp.Or(a.Mode, "0755")
		return nil, a.make(h, string(a.Path))
	})
}

func makedirs() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.makedirs", Doc: "Make the folders that would hold a path. To make the path itself, end it in a slash.", Example: "/srv/app/logs/",
	}, func(h *modules.Host, a mkdirArgs) (value.Value, error) {
		folder := filepath.Dir(string(a.Path))
		if isFolder(folder) {
			return value.String(fmt.Sprintf("Directory '%s' already exists", folder)), nil
		}
		return nil, a.make(h, folder)
	})
}

func (a pathArgs) folder() (string, error) {
	path, err := a.Path.Absolute()
	if err == nil && !isFolder(path) {
		err = fmt.Errorf("A valid directory was not specified: %s", path)
	}
	return path, err
}

func readdir() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.readdir", Effect: function.Reads, Doc: "List the names in a folder, after . and ..", Example: "/etc/salt",
	}, func(_ *modules.Host, a pathArgs) ([]string, error) {
		path, err := a.folder()
		if err != nil {
			return nil, err
		}
		entries, err := os.ReadDir(path)
		names := []string{".", ".."}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names, err
	})
}

func remove() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.remove", Doc: "Remove a file, a link or a whole folder, and say whether there was one.", Example: "/tmp/build",
	}, func(_ *modules.Host, a pathArgs) (bool, error) {
		path, err := a.Path.Absolute()
		if err != nil {
			return false, err
		}
		if path = filepath.Clean(path); path == "/" {
			return false, errors.New(`Refusing to remove "/"`)
		}
		if _, err := os.Lstat(path); IsAbsent(err) {
			return false, nil
		}
		return true, RemoveAll(path)
	})
}

// RemoveAll removes a file, a link or a whole folder, if there is one.
func RemoveAll(path string) error {
	if err := safepath.InFolder(path, (*os.Root).RemoveAll); !IsAbsent(err) {
		return err
	}
	return nil
}

type rmdirArgs struct {
	pathArgs
	Recurse   bool `arg:"recurse" doc:"First remove the empty folders below."`
	Verbose   bool `arg:"verbose" doc:"Return the folders that were removed, and the errors."`
	OlderThan int  `arg:"older_than" doc:"Remove only folders that have not changed for so many days."`
}

func rmdir() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.rmdir", Doc: "Remove an empty folder, and say whether that succeeded.", Example: "/tmp/build",
	}, func(_ *modules.Host, a rmdirArgs) (value.Value, error) {
		top, err := a.folder()
		if err != nil {
			return nil, err
		}
		folders, err := a.candidates(top)
		if err != nil {
			return nil, err
		}
		root, err := safepath.OpenFolder(filepath.Dir(filepath.Clean(top)))
		if err != nil {
			return nil, err
		}
		defer root.Close()
		deleted, failed := []string{}, [][]string{}
		for _, rel := range slices.Backward(folders) {
			// The slash makes it fail for all but a folder.
			if err := root.Remove(filepath.Join(filepath.Base(top), rel) + "/"); err != nil {
				failed = append(failed, []string{filepath.Join(top, rel), errors.Unwrap(err).Error()})
			} else {
				deleted = append(deleted, filepath.Join(top, rel))
			}
		}
		succeeded := len(failed) == 0 && (a.Recurse || len(deleted) > 0)
		if a.Verbose {
			return value.MapOf("deleted", deleted, "errors", failed, "result", succeeded), nil
		}
		return value.Bool(succeeded), nil
	})
}

// candidates returns the folders to remove, each before those below it.
func (a rmdirArgs) candidates(top string) (folders []string, err error) {
	consider := func(node Node) error {
		if node.IsDir() && (a.OlderThan == 0 || node.ModTime().Before(time.Now().AddDate(0, 0, -a.OlderThan))) {
			folders = append(folders, node.Rel)
		}
		return nil
	}
	var info fs.FileInfo
	if info, err = os.Lstat(filepath.Clean(top)); err == nil {
		err = consider(Node{FileInfo: info})
	}
	if err == nil && a.Recurse && info.IsDir() {
		err = Walk(top, consider)
	}
	return folders, err
}

func diskusage() *modules.Func {
	return modules.Declare(function.Info{
		Name: "file.diskusage", Effect: function.Reads, Example: "/var/log",
		Doc: "Return the size in bytes of a file, or of all files below a folder. A file with several names counts once.",
	}, func(_ *modules.Host, a pathArgs) (total int64, err error) {
		info, err := look(string(a.Path), true)
		if err != nil {
			return 0, err
		}
		if !info.IsDir() {
			return info.Size(), nil
		}
		counted := map[[2]uint64]bool{}
		err = Walk(string(a.Path), func(node Node) error {
			stat := node.Sys().(*syscall.Stat_t)
			if id := [2]uint64{stat.Dev, stat.Ino}; node.Mode().IsRegular() && !counted[id] {
				if total += node.Size(); stat.Nlink > 1 {
					counted[id] = true
				}
			}
			return nil
		})
		return total, err
	})
}
