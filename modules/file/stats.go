package file

import (
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

func statFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{
			Name: "file.stats", Effect: function.Reads, Doc: "Return a file's type, owner, mode, size and times.", Example: "/etc/passwd",
		}, stats),
		oneStat("user", "the name of a file's owner"), oneStat("uid", "the number of a file's owner"),
		oneStat("group", "the name of a file's group"), oneStat("gid", "the number of a file's group"),
		oneStat("mode", "a file's mode, as four octal digits"),
		modules.Declare(function.Info{
			Name: "file.lstat", Effect: function.Reads, Example: "/etc/localtime",
			Doc: "Return what the kernel says of a path, without following a link. It is empty if nothing is there.",
		}, lstat),
		modules.Declare(function.Info{
			Name: "file.statvfs", Effect: function.Reads, Doc: "Return the sizes and limits of the file system that holds a path.", Example: "/var",
		}, statvfs),
	}
}

type followArgs struct {
	Follow bool `arg:"follow_symlinks" default:"True" doc:"Describe what a link leads to."`
}

type statsArgs struct {
	pathArgs
	HashType string `arg:"hash_type" doc:"Also give the digest of this type, as sum."`
	followArgs
}

// look describes a dangling link itself.
func look(path string, follow bool) (fs.FileInfo, error) {
	if info, err := os.Stat(path); follow && err == nil {
		return info, nil
	}
	info, err := os.Lstat(path)
	if IsAbsent(err) {
		return nil, fmt.Errorf("Path not found: %s", path)
	}
	return info, err
}

func seconds(t syscall.Timespec) float64 { return float64(t.Sec) + float64(t.Nsec)*1e-9 }

// nameOrNumber gives a number for an id that has no name.
func nameOrNumber(nameOf func(int) string, id int) value.Value {
	if name := nameOf(id); name != strconv.Itoa(id) {
		return value.String(name)
	}
	return value.Int(id)
}

// typeOf gives the names of a type of file: in file.stats, and as a letter of file.find.
func typeOf(mode fs.FileMode) (name, letter string) {
	switch mode.Type() {
	case fs.ModeDir:
		return "dir", "d"
	case fs.ModeSymlink:
		return "link", "l"
	case fs.ModeNamedPipe:
		return "pipe", "p"
	case fs.ModeSocket:
		return "socket", "s"
	case fs.ModeDevice:
		return "block", "b"
	case fs.ModeDevice | fs.ModeCharDevice:
		return "char", "c"
	}
	return "file", "f"
}

func stats(_ *modules.Host, a statsArgs) (*value.Map, error) {
	path := string(a.Path)
	info, err := look(path, a.Follow)
	if err != nil {
		return nil, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	result := value.MapOf("inode", stat.Ino, "uid", stat.Uid, "gid", stat.Gid,
		"group", nameOrNumber(account.GroupName, int(stat.Gid)), "user", nameOrNumber(account.UserName, int(stat.Uid)),
		"atime", seconds(stat.Atim), "mtime", seconds(stat.Mtim), "ctime", seconds(stat.Ctim), "size", stat.Size, "mode", ModeOf(info.Mode()))
	if a.HashType != "" {
		sum, err := fetch.SumFile(a.HashType, path)
		if err != nil {
			return nil, err
		}
		result.Set("sum", value.String(sum.Hex))
	}
	kind, _ := typeOf(info.Mode())
	result.Update(value.MapOf("type", kind, "target", RealPath(path)))
	return result, nil
}

type oneStatArgs struct {
	pathArgs
	followArgs
}

func oneStat(key, what string) *modules.Func {
	return modules.Declare(function.Info{Name: "file.get_" + key, Effect: function.Reads, Doc: "Return " + what + ".", Example: "/etc/passwd"},
		func(h *modules.Host, a oneStatArgs) (value.Value, error) {
			all, err := stats(h, statsArgs{pathArgs: a.pathArgs, followArgs: a.followArgs})
			return all.At(key), err
		})
}

func lstat(_ *modules.Host, a pathArgs) (*value.Map, error) {
	path, err := a.Path.Absolute()
	var s syscall.Stat_t
	if err != nil || syscall.Lstat(path, &s) != nil {
		return value.NewMap(0), err
	}
	return value.MapOf("st_atime", seconds(s.Atim), "st_ctime", seconds(s.Ctim), "st_gid", s.Gid, "st_mode", s.Mode,
		"st_mtime", seconds(s.Mtim), "st_nlink", s.Nlink, "st_size", s.Size, "st_uid", s.Uid), nil
}

func statvfs(_ *modules.Host, a pathArgs) (*value.Map, error) {
	const flagsAreValid = 0x20 // the kernel's own mark, which the C library drops
	path, err := a.Path.Absolute()
	if err != nil {
		return nil, err
	}
	var s unix.Statfs_t
	if err := unix.Statfs(path, &s); err != nil {
		return nil, fmt.Errorf("Could not statvfs '%s': %w", path, err)
	}
	return value.MapOf("f_bavail", s.Bavail, "f_bfree", s.Bfree, "f_blocks", s.Blocks, "f_bsize", s.Bsize, "f_favail", s.Ffree,
		"f_ffree", s.Ffree, "f_files", s.Files, "f_flag", s.Flags&^flagsAreValid, "f_frsize", s.Frsize, "f_namemax", s.Namelen), nil
}
