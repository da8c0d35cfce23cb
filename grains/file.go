package grains

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// FilePath returns the path of the grains file.
func FilePath(c *config.Config) string { return c.Path("config_dir", "grains") }

// readStatic returns the grains in the grains file, which need not exist.
func readStatic(c *config.Config) (*value.Map, error) {
	path := FilePath(c)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return value.NewMap(0), nil
	} else if err != nil {
		return nil, err
	}
	data, err := yaml.Load(source.Text{File: path, Content: string(content)})
	if err != nil || data == nil {
		return value.NewMap(0), err
	}
	static, ok := data.(*value.Map)
	if !ok {
		return nil, source.Errorf(source.Pos{File: path, Line: 1}, "the grains file must map names to values, as in 'role: web'")
	}
	return static, nil
}

// EditFile lets edit change the grains in the grains file, and writes them back
// if it did. Editors take turns, also across processes.
func EditFile(c *config.Config, edit func(static *value.Map) error) error {
	if err := os.MkdirAll(c.Text("config_dir"), 0o755); err != nil {
		return err
	}
	// The lock is on the folder, since the file itself is replaced.
	folder, err := os.Open(c.Text("config_dir"))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	static, err := readStatic(c)
	if err != nil {
		return err
	}
	before := value.Repr(static)
	if err := edit(static); err != nil || value.Repr(static) == before {
		return err
	}
	text, err := yaml.Dump(static.Copy(), yaml.Style{SortKeys: true})
	if err != nil {
		return err
	}
	return atomicfile.Replace(FilePath(c), strings.NewReader(text), atomicfile.Options{})
}
