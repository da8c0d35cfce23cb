// Package mount reads and changes what is mounted, the swap space in use, and
// fstab. It may import modules and the packages below it.
package mount

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Point is the parameter that names a mount point.
type Point struct {
	Name string `arg:"name,required" doc:"The mount point."`
}

// Table is the parameter that names an fstab.
type Table struct {
	Config string `arg:"config" default:"/etc/fstab" doc:"The fstab file."`
}

// Mounter is the parameter that names who mounts.
type Mounter struct {
	User string `arg:"user" doc:"The user who runs mount and umount, and owns a mount point that is made."`
}

type mountArgs struct {
	Point
	Device  string  `arg:"device" doc:"What to mount; without it, fstab says."`
	Mkmnt   bool    `arg:"mkmnt" doc:"Make the mount point if it is missing."`
	Type    string  `arg:"fstype" doc:"The file system's type."`
	Options Options `arg:"opts" default:"defaults" doc:"The mount options."`
	Mounter
}

type umountArgs struct {
	Point
	Device string `arg:"device" doc:"Only if this is what is mounted there."`
	Mounter
}

type setArgs struct {
	Point
	Device  string  `arg:"device,required" doc:"What to mount."`
	Type    string  `arg:"fstype,required" doc:"The file system's type."`
	Options Options `arg:"opts" default:"defaults" doc:"The mount options."`
	Dump    int     `arg:"dump" doc:"The fifth field."`
	Pass    int     `arg:"pass_num" doc:"The sixth field: when fsck checks it."`
	Table
	Test bool `arg:"test" doc:"Only say what would be done."`
	Matching
	Keep bool `arg:"not_change" doc:"Leave a line that matches as it is."`
}

type removeArgs struct {
	Point
	Device string `arg:"device,required" doc:"The entry's device."`
	Table
}

// Functions returns the mount functions.
func Functions() []*modules.Func {
	images := []string{"util"}
	return append(swapFunctions(),
		modules.Declare(function.Info{Name: "mount.active", Doc: "Describe what is mounted.", Effect: function.Reads}, active),
		modules.Declare(function.Info{Name: "mount.is_mounted", Doc: "Say whether something is mounted at a path.", Example: "/mnt", Effect: function.Reads},
			func(_ *modules.Host, a Point) (bool, error) { m, err := At(a.Name); return m != nil, err }),
		modules.Declare(function.Info{Name: "mount.fstab", Doc: "Return the entries of fstab.", Effect: function.Reads}, fstab),
		modules.Declare(function.Info{Name: "mount.set_fstab", Doc: "Put an entry into fstab, and return new, change or present.", Example: "/mnt /dev/sdb1 ext4"}, setFstab),
		modules.Declare(function.Info{Name: "mount.rm_fstab", Doc: "Take an entry out of fstab.", Example: "/mnt /dev/sdb1"},
			func(h *modules.Host, a removeArgs) (bool, error) {
				_, err := file.Editor{Path: a.Config}.Run(h, Removal(a.Name, a.Device))
				return true, err
			}),
		modules.Declare(function.Info{Name: "mount.mount", Doc: "Mount a file system.", Example: "/mnt /dev/sdb1 mkmnt=True", Lacks: images}, mount),
		modules.Declare(function.Info{Name: "mount.remount", Doc: "Give a mount other options, or mount it.", Example: "/mnt /dev/sdb1 opts=ro"}, remount),
		modules.Declare(function.Info{Name: "mount.umount", Doc: "Unmount a file system.", Example: "/mnt", Lacks: images}, umount),
	)
}

// Mount mounts an entry. Without a device, /etc/fstab says what to mount.
func (m Mounter) Mount(h *modules.Host, e Entry) error {
	args := []string{"mount", "--target", e.Name}
	var env []string
	e.Options = slices.DeleteFunc(slices.Clone(e.Options), func(option string) bool {
		// Anyone can read a command line, so mount.cifs gets its password from the environment.
		name, password, _ := strings.Cut(option, "=")
		secret := (name == "password" || name == "pass") && (e.Type == "cifs" || e.Type == "smb3")
		if secret {
			env = []string{"PASSWD=" + password}
		}
		return secret
	})
	if e.Device != "" {
		args = append(args, "--source", e.Device, "--options", e.Options.String())
	}
	if e.Type != "" {
		args = append(args, "--types", e.Type)
	}
	_, err := h.Output(modules.Command{Args: args, Env: env, User: m.User})
	return err
}

// Remount gives what is mounted the entry's options.
func (m Mounter) Remount(h *modules.Host, e Entry) error {
	e.Options = append(slices.Clone(e.Options), "remount")
	return m.Mount(h, e)
}

// Unmount unmounts what is uppermost at a path.
func (m Mounter) Unmount(h *modules.Host, path string) error {
	_, err := h.Output(modules.Command{Args: []string{"umount", "--", path}, User: m.User})
	return err
}

func (a mountArgs) entry() Entry {
	return Entry{Device: Unescape(a.Device), Name: a.Name, Type: a.Type, Options: a.Options}
}

func mount(h *modules.Host, a mountArgs) (bool, error) {
	if _, err := os.Stat(a.Name); a.Mkmnt && file.IsAbsent(err) {
		if _, err := h.Call("file.mkdir", function.Positional(a.Name, a.User)); err != nil {
			return false, err
		}
	}
	return true, a.Mount(h, a.entry())
}

func remount(h *modules.Host, a mountArgs) (bool, error) {
	if current, err := At(a.Name); err != nil {
		return false, err
	} else if current == nil {
		return mount(h, a)
	} else if a.Device == "" {
		a.Device = current.Source
	}
	return true, a.Remount(h, a.entry())
}

// Holding returns what is mounted at a path, if that is the device or the device is "".
func Holding(h *modules.Host, path, device string) (*Active, error) {
	current, err := At(path)
	if current == nil || device == "" || sameFile(device, path) {
		return current, err
	}
	if serves, err := current.Serves(h, Entry{Device: Unescape(device)}); !serves {
		return nil, err
	}
	return current, nil
}

func umount(h *modules.Host, a umountArgs) (value.Value, error) {
	if current, err := Holding(h, a.Name, a.Device); current == nil {
		return value.String(fmt.Sprintf("%s does not have anything mounted", a.Name)), err
	}
	return value.Bool(true), a.Unmount(h, a.Name)
}

func fstab(_ *modules.Host, a Table) (*value.Map, error) {
	content, err := file.Editable(a.Config, true)
	all := value.NewMap(0)
	for _, e := range Entries(content) {
		key := escape(e.Name)
		for all.Has(key) {
			key += "_"
		}
		all.Set(key, value.MapOf("device", escape(e.Device), "fstype", e.Type, "opts", e.Options, "dump", strconv.Itoa(e.Dump), "pass", strconv.Itoa(e.Pass)))
	}
	return all, err
}

func setFstab(h *modules.Host, a setArgs) (Status, error) {
	in := Insertion{Entry: Entry{Unescape(a.Device), Unescape(a.Name), a.Type, a.Options, a.Dump, a.Pass}, Matching: a.Matching, Keep: a.Keep}
	_, err := file.Editor{Path: a.Config, DryRun: a.Test}.Run(h, in.Edit)
	return in.Status, err
}
