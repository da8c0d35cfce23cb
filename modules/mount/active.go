package mount

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/disk"
	"brine/modules/file"
)

// Active is a file system that is mounted.
type Active struct{ *mountinfo.Info }

// At returns what is mounted uppermost at a path, or nil.
func At(path string) (*Active, error) {
	path = file.RealPath(path)
	mounts, err := mountinfo.GetMounts(func(m *mountinfo.Info) (skip, stop bool) { return m.Mountpoint != path, false })
	if len(mounts) == 0 {
		return nil, err
	}
	return &Active{mounts[len(mounts)-1]}, err
}

// Shown returns the options of the mount and of its file system, as /proc/mounts has them.
func (a Active) Shown() Options {
	own, shared := splitOptions(a.Options), splitOptions(a.VFSOptions)
	if slices.Contains(shared, "ro") && len(own) > 0 {
		own[0] = "ro"
	}
	return append(own, slices.DeleteFunc(shared, func(option string) bool { return option == "ro" || option == "rw" })...)
}

// IsBind says whether the entry shows a folder in a second place.
func (e Entry) IsBind() bool {
	return slices.Contains(e.Options, "bind") || slices.Contains(e.Options, "rbind")
}

// Serves says whether what is mounted is the entry's device, under whatever name.
func (a Active) Serves(h *modules.Host, e Entry) (bool, error) {
	device := e.Device
	if e.IsBind() {
		return sameFile(device, a.Mountpoint), nil
	}
	if _, _, tagged := cutTag(device); tagged {
		paths, err := tagHolders(h, device)
		return slices.ContainsFunc(paths, a.isOn), err
	}
	if _, source, viaHelper := strings.Cut(device, "#"); viaHelper && strings.HasPrefix(a.FSType, "fuse") {
		device = source
	}
	return strings.TrimRight(device, "/") == strings.TrimRight(a.Source, "/") || a.isOn(device), nil
}

// isOn says whether the mount is of the block device or the image at a path.
func (a Active) isOn(path string) bool {
	var s unix.Stat_t
	if !strings.HasPrefix(path, "/") || unix.Stat(path, &s) != nil {
		return false
	}
	image, _ := os.ReadFile(fmt.Sprintf("/sys/dev/block/%d:%d/loop/backing_file", a.Major, a.Minor)) // only a loop device has one
	return s.Mode&unix.S_IFMT == unix.S_IFBLK && s.Rdev == unix.Mkdev(uint32(a.Major), uint32(a.Minor)) ||
		sameFile(path, a.Source) || sameFile(path, strings.TrimSuffix(string(image), "\n"))
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a) // what is missing is the same as nothing
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

type activeArgs struct {
	Extended bool `arg:"extended" doc:"Add the ids, the root, the file system's own options, and the device's UUID and label."`
}

func active(h *modules.Host, a activeArgs) (*value.Map, error) {
	mounts, err := mountinfo.GetMounts(nil)
	var devices *value.Map
	if err == nil && a.Extended {
		devices, err = disk.Tags(h, disk.Query{})
	}
	all := value.NewMap(len(mounts))
	for _, m := range mounts {
		described := value.MapOf("device", m.Source, "alt_device", m.Source, "fstype", m.FSType, "opts", Active{m}.Shown())
		if a.Extended {
			tags, _ := devices.At(m.Source).(*value.Map)
			described.Update(value.MapOf(
				"mountid", strconv.Itoa(m.ID), "parentid", strconv.Itoa(m.Parent), "major", strconv.Itoa(m.Major), "minor", strconv.Itoa(m.Minor),
				"root", m.Root, "opts", splitOptions(m.Options), "superopts", splitOptions(m.VFSOptions),
				"device_uuid", tags.At("UUID"), "device_label", tags.At("LABEL")))
		}
		all.Set(escape(m.Mountpoint), described)
	}
	return all, err
}
