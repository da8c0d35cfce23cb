package kmod

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"brine/modules"
	"brine/modules/file"
	"brine/modules/procfs"
)

// Canonical returns a module's name as the kernel spells it.
func Canonical(name string) string { return strings.ReplaceAll(name, "-", "_") }

type loaded struct {
	Size  string   `value:"size"`
	Name  string   `value:"module"`
	Uses  string   `value:"depcount"`
	Users []string `value:"deps"`
}

// rows gives none for a missing file: a kernel may be built without modules.
func rows(path string, columns int) ([][]string, error) {
	found, err := procfs.Rows(path, columns)
	if file.IsAbsent(err) {
		return nil, nil
	}
	return found, err
}

func lsmod() (all []loaded, err error) {
	table, err := rows("/proc/modules", 4)
	for _, row := range table {
		users := slices.DeleteFunc(strings.Split(row[3], ","), func(user string) bool { return user == "" || user == "-" || user[0] == '[' })
		all = append(all, loaded{Name: row[0], Size: row[1], Uses: row[2], Users: users})
	}
	return all, err
}

// Loaded returns the sorted names of the modules that are loaded.
func Loaded() ([]string, error) { return namesIn("/proc/modules") }

// BuiltIn returns those that are part of the kernel, and so can be neither loaded nor removed.
func BuiltIn() ([]string, error) { return installed("modules.builtin") }

// Available returns those that are built in or can be loaded.
func Available() ([]string, error) {
	builtIn, builtInErr := BuiltIn()
	loadable, err := installed("modules.dep")
	return union(builtIn, loadable), errors.Join(builtInErr, err)
}

func installed(index string) ([]string, error) {
	var kernel unix.Utsname
	if err := unix.Uname(&kernel); err != nil {
		return nil, err
	}
	return namesIn(filepath.Join("/lib/modules", unix.ByteSliceToString(kernel.Release[:]), index))
}

// namesIn reads a file whose lines start with a module's name or path.
func namesIn(path string) (names []string, err error) {
	table, err := rows(path, 1)
	for _, row := range table {
		name, _, _ := strings.Cut(filepath.Base(row[0]), ".ko")
		names = append(names, Canonical(name))
	}
	return union(names), err
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// Load loads a module, and returns those that came, which include what it needs.
func Load(h *modules.Host, name string, parameters ...string) ([]string, error) {
	return changedBy(h, "modprobe", append([]string{"--", name}, parameters...)...)
}

// Unload removes a module from the kernel, and returns those that went.
func Unload(h *modules.Host, name string) ([]string, error) { return changedBy(h, "rmmod", "--", name) }

func changedBy(h *modules.Host, program string, args ...string) ([]string, error) {
	before, err := Loaded()
	if err == nil {
		_, err = h.Exec(program, args...)
	}
	if err != nil {
		return nil, err
	}
	after, err := Loaded()
	return slices.DeleteFunc(union(before, after), func(name string) bool { return slices.Contains(before, name) == slices.Contains(after, name) }), err
}
