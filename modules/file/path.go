package file

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
)

// Path is a parameter that names a file. A leading ~ or ~USER stands for a home folder.
type Path string

// Takes implements function.Binder.
func (*Path) Takes() string { return "path" }

// Bind implements function.Binder.
func (p *Path) Bind(v value.Value) error {
	var text string
	err := function.Convert(&text, v)
	*p = Path(ExpandUser(text))
	return err
}

// Absolute returns the path, which must be an absolute one.
func (p Path) Absolute() (string, error) {
	if !filepath.IsAbs(string(p)) {
		return "", fmt.Errorf("Specified file %s is not an absolute path", p)
	}
	return string(p), nil
}

// ExpandUser replaces a leading ~ or ~USER, if there is such a user.
func ExpandUser(path string) string {
	first, _, _ := strings.Cut(path, "/")
	name, tilde := strings.CutPrefix(first, "~")
	if !tilde {
		return path
	}
	if name == "" {
		name = strconv.Itoa(os.Geteuid())
	}
	user, err := account.FindUser(name)
	if err != nil {
		return path
	}
	return filepath.Join(user.Home, path[len(first):])
}

// IsAbsent says whether err means that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// RealPath resolves every link in path, as far as it exists. It is for comparing paths: what changes a file goes through safepath.
func RealPath(path string) string {
	resolved, _ := safepath.Resolve(path)
	return resolved
}

// LinkDestination returns the path that a link in folder with this target names.
func LinkDestination(folder, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(folder, target)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
