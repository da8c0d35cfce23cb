package adopt

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"brine/internal/account"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules/file"
)

// path describes a file, a link, or a folder with all that it holds. It follows no link.
func (d *describer) path(name string) error {
	if !filepath.IsAbs(name) {
		return fmt.Errorf("%s is not an absolute path", name)
	}
	top := filepath.Clean(name)
	info, err := os.Lstat(top)
	if err != nil || d.seen[top] {
		return err
	}
	if err := safepath.InFolder(top, func(dir *os.Root, _ string) error { return d.entry(top, dir, info) }); err != nil {
		return err
	}
	if !d.seen[top] {
		return fmt.Errorf("%s is not a file, a folder or a link that a state can describe", top)
	}
	if !info.IsDir() {
		return nil
	}
	return file.Walk(top, func(node file.Node) error { return d.entry(filepath.Join(top, node.Rel), node.Dir, node.FileInfo) })
}

func (d *describer) entry(path string, dir *os.Root, info fs.FileInfo) error {
	if len(d.Items) >= maxItems {
		return fmt.Errorf("an import takes up to %d files and folders; name smaller folders", maxItems)
	}
	if !utf8.ValidString(path) || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		d.note("%q is left out: it is a device, a pipe or a socket, or its name is not UTF-8.", path)
		return nil
	}
	stat := info.Sys().(*syscall.Stat_t)
	item := d.add("file.directory", path, "user", account.UserName(int(stat.Uid)), "group", account.GroupName(int(stat.Gid)))
	d.seen[path] = true
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := dir.Readlink(info.Name())
		item.Function = "file.symlink"
		item.Args.Set("target", value.String(target))
		return err
	}
	if item.Args.Set("mode", value.String(file.ModeOf(info.Mode()))); info.IsDir() {
		return nil
	}
	item.Function = "file.managed"
	content, err := d.read(dir, info.Name())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if item.Withheld = d.secretIn(path, content); item.Withheld != "" {
		item.Args.Set("contents_newline", value.Bool(strings.HasSuffix(string(content), "\n")))
		return nil
	}
	if item.Content = content; info.Mode().Perm()&0o004 == 0 {
		d.note("%s is not for everyone to read on the host, but every minion can read the tree. If it is secret, move it to pillar.", path)
	}
	return nil
}

func (d *describer) read(dir *os.Root, name string) ([]byte, error) {
	// O_NONBLOCK: it may have become a pipe meanwhile.
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, maxContent-d.size+1))
	if d.size += int64(len(content)); d.size > maxContent {
		return nil, fmt.Errorf("an import takes up to %d MiB; name fewer files", maxContent>>20)
	}
	return content, err
}
