package file

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/modules"
)

func testFunctions() []*modules.Func {
	return []*modules.Func{
		test("file.file_exists", "a regular file, or a link to one", hasType(os.Stat, 0)),
		test("file.directory_exists", "a folder, or a link to one", isFolder),
		test("file.is_link", "a symbolic link", hasType(os.Lstat, fs.ModeSymlink)),
		test("file.is_fifo", "a named pipe", hasType(os.Stat, fs.ModeNamedPipe)),
		test("file.is_blkdev", "a block device", hasType(os.Stat, fs.ModeDevice)),
		test("file.is_chrdev", "a character device", hasType(os.Stat, fs.ModeDevice|fs.ModeCharDevice)),
		test("file.is_hardlink", "one of several names of a file", func(path string) bool {
			info, err := os.Lstat(path)
			return err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1
		}),
		test("file.path_exists_glob", "a glob that matches something", func(glob string) bool { return len(Glob(glob)) > 0 }),
		modules.Declare(function.Info{
			Name: "file.access", Effect: function.Reads, Doc: "Say whether Brine may use a file in some way.", Example: "/usr/bin/env x",
		}, access),
	}
}

type testArgs struct {
	Path Path `arg:"path,required" alias:"name" doc:"The path."`
}

func test(name, what string, holds func(path string) bool) *modules.Func {
	return modules.Declare(function.Info{Name: name, Effect: function.Reads, Doc: "Say whether a path is " + what + ".", Example: "/etc/motd"},
		func(_ *modules.Host, a testArgs) (bool, error) { return holds(string(a.Path)), nil })
}

func hasType(stat func(string) (fs.FileInfo, error), kind fs.FileMode) func(string) bool {
	return func(path string) bool {
		info, err := stat(path)
		return err == nil && info.Mode().Type() == kind
	}
}

type accessArgs struct {
	pathArgs
	Mode string `arg:"mode,required" doc:"f to find it, r to read, w to write, or x to run it."`
}

func access(_ *modules.Host, a accessArgs) (bool, error) {
	mode, known := map[string]uint32{"f": unix.F_OK, "r": unix.R_OK, "w": unix.W_OK, "x": unix.X_OK}[a.Mode]
	if !known {
		return false, errors.New("Invalid mode specified: give f, r, w or x")
	}
	path, err := a.Path.Absolute()
	return unix.Access(path, mode) == nil, err
}

// Glob returns the paths that each glob matches, sorted. As in a shell, a wildcard matches no leading dot.
func Glob(globs ...string) (paths []string) {
	for _, glob := range globs {
		paths = append(paths, expand(glob)...)
	}
	return paths
}

func expand(glob string) []string {
	paths := []string{""}
	for _, part := range strings.SplitAfter(glob, "/") {
		name := strings.TrimSuffix(part, "/")
		var longer []string
		for _, start := range paths {
			if !pattern.IsGlob(name) {
				longer = append(longer, start+part)
				continue
			}
			entries, _ := os.ReadDir(filepath.Clean(start)) // what cannot be read holds no match
			for _, entry := range entries {
				if pattern.Match(name, entry.Name()) && (entry.Name()[0] != '.' || name[0] == '.') {
					longer = append(longer, start+entry.Name()+part[len(name):])
				}
			}
		}
		paths = longer
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
}
