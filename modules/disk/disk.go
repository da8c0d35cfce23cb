// Package disk says how full the file systems are, and identifies block
// devices. It may import modules and the packages below it.
package disk

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type percentArgs struct {
	Path string `arg:"args" doc:"Only this mount point."`
}

// Functions returns the disk functions.
func Functions() []*modules.Func {
	dfFlags := []string{"args"}
	return []*modules.Func{
		modules.Declare(function.Info{Name: "disk.usage", Doc: "Say how much space each file system has and uses, in KiB.", Effect: function.Reads, Lacks: dfFlags},
			func(*modules.Host, modules.NoArgs) (*value.Map, error) { return describeAll(space) }),
		modules.Declare(function.Info{Name: "disk.inodeusage", Doc: "Say how many inodes each file system has and uses.", Effect: function.Reads, Lacks: dfFlags},
			func(*modules.Host, modules.NoArgs) (*value.Map, error) { return describeAll(inodes) }),
		modules.Declare(function.Info{Name: "disk.percent", Doc: "Say how full each file system is.", Example: "/var", Effect: function.Reads}, percent),
		modules.Declare(function.Info{Name: "disk.blkid", Doc: "Return the tags of block devices, such as UUID, LABEL and TYPE.", Example: "token=TYPE=ext4", Effect: function.Reads}, Tags),
	}
}

// fileSystems returns what df shows: each file system once, where its path is shortest, and not what a later mount hides.
func fileSystems() ([]*mountinfo.Info, error) {
	mounts, err := mountinfo.GetMounts(nil)
	top, shortest := map[string]*mountinfo.Info{}, map[[2]int]*mountinfo.Info{}
	for _, m := range mounts {
		top[m.Mountpoint] = m
	}
	for _, m := range mounts {
		device := [2]int{m.Major, m.Minor}
		if other := shortest[device]; top[m.Mountpoint] == m && (other == nil || len(m.Mountpoint) < len(other.Mountpoint)) {
			shortest[device] = m
		}
	}
	// Looking at an automounter's folder would mount it.
	return slices.DeleteFunc(mounts, func(m *mountinfo.Info) bool { return shortest[[2]int{m.Major, m.Minor}] != m || m.FSType == "autofs" }), err
}

func describeAll(describe func(source string, s unix.Statfs_t) value.Value) (*value.Map, error) {
	mounts, err := fileSystems()
	all := value.NewMap(len(mounts))
	for _, m := range mounts {
		var s unix.Statfs_t
		if unix.Statfs(m.Mountpoint, &s) == nil && s.Blocks > 0 {
			all.Set(m.Mountpoint, describe(m.Source, s))
		}
	}
	return all, err
}

func space(source string, s unix.Statfs_t) value.Value {
	kib := func(blocks uint64) string { return decimal((blocks*uint64(s.Frsize) + 1023) / 1024) }
	return value.MapOf("filesystem", source, "1K-blocks", kib(s.Blocks), "used", kib(s.Blocks-s.Bfree), "available", kib(s.Bavail), "capacity", capacity(source, s))
}

func inodes(source string, s unix.Statfs_t) value.Value {
	used := s.Files - s.Ffree
	return value.MapOf("inodes", decimal(s.Files), "used", decimal(used), "free", decimal(s.Ffree), "use", share(used, s.Ffree), "filesystem", source)
}

func capacity(_ string, s unix.Statfs_t) value.Value { return share(s.Blocks-s.Bfree, s.Bavail) }

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }

// share rounds up, as df does.
func share(used, free uint64) value.String {
	if used+free == 0 {
		return "-"
	}
	return value.String(fmt.Sprintf("%d%%", (used*100+used+free-1)/(used+free)))
}

func percent(_ *modules.Host, a percentArgs) (value.Value, error) {
	all, err := describeAll(capacity)
	if a.Path == "" {
		return all, err
	} else if one, found := all.Get(a.Path); found {
		return one, err
	}
	return value.NewMap(0), err
}
