package mount

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules/mount"
	"brine/states"
	"brine/states/fileplan"
)

type mountedArgs struct {
	mount.Point
	Device  string        `arg:"device,required" doc:"What to mount: a path, a tag such as UUID=..., or a server's export."`
	Type    string        `arg:"fstype,required" doc:"The file system's type."`
	Mkmnt   bool          `arg:"mkmnt" doc:"Make the mount point if it is missing."`
	Options mount.Options `arg:"opts" default:"defaults" doc:"The mount options."`
	Dump    int           `arg:"dump" doc:"The fifth field in fstab."`
	Pass    int           `arg:"pass_num" doc:"The sixth field in fstab: when fsck checks it."`
	mount.Table
	Persist bool `arg:"persist" default:"True" doc:"Keep an entry in fstab."`
	Mount   bool `arg:"mount" default:"True" doc:"Mount it now."`
	mount.Mounter
	mount.Matching
	DeviceNames []string `arg:"device_name_regex" doc:"Expressions for other names under which the device may be mounted."`
	optionRules
	CopyOptions bool `arg:"bind_mount_copy_active_opts" doc:"Must be false: a bind mount's entry holds the options that are given, and no others."`
}

func (a mountedArgs) entry() mount.Entry {
	return mount.Entry{Device: mount.Unescape(a.Device), Name: filepath.Clean(a.Name), Type: a.Type, Options: a.Options, Dump: a.Dump, Pass: a.Pass}
}

func mounted(c *states.Context, a mountedArgs) (*states.Change, error) {
	if a.Device == "" || a.Type == "" {
		return nil, errors.New("Must provide device and fstype to mount.mounted")
	} else if a.CopyOptions {
		return nil, errors.New("bind_mount_copy_active_opts: True is not supported; list the options in opts")
	}
	j, e := newJob(c), a.entry()
	if err := j.planMount(a, e); err != nil {
		return nil, orMissing(err)
	}
	if a.Persist {
		if err := j.planEntry(a, e); err != nil {
			return nil, err
		}
	}
	change := j.change()
	if a.Mount {
		change.OnWatch = func() (*states.Change, error) {
			again := newJob(c)
			again.Do(func() error { return a.Remount(c.Host, e) })
			return again.Announce(e.Name+" would be remounted", e.Name+" remounted"), nil
		}
	}
	return change, nil
}

// An occupant is what is mounted at a mount point, as earlier states leave it.
type occupant struct {
	device  string
	right   bool // it is the state's device
	options mount.Options
}

func (j *job) occupant(e mount.Entry) (*occupant, error) {
	if effect, pending := j.c.Forecast.Lookup(point, e.Name); pending {
		if planned, mounts := effect.Detail.(mount.Entry); mounts {
			return &occupant{planned.Device, planned.Device == e.Device, planned.Options}, nil
		}
		return nil, nil
	}
	current, err := mount.At(e.Name)
	if current == nil {
		return nil, err
	}
	right, err := current.Serves(j.c.Host, e)
	return &occupant{current.Source, right, current.Shown()}, err
}

func (j *job) planMount(a mountedArgs, e mount.Entry) error {
	current, err := j.occupant(e)
	if err != nil {
		return err
	} else if current == nil {
		return j.planFresh(a, e)
	}
	alias, err := a.allows(current.device)
	switch j.settled("Target was already mounted"); {
	case err != nil || !a.Mount:
		return err
	case !current.right && !alias:
		j.would, j.did = "An umount would have been forced because devices do not match.  Watched: "+a.Device, "Target was successfully mounted"
		j.replace(a, e, fmt.Sprintf("Forced unmount because devices don't match. Wanted: %s, current: %s", a.Device, current.device))
		j.Report("mount", true)
		return nil
	case !current.right:
		j.settled("An umount will not be forced because device matched device_name_regex: " + current.device)
	}
	return j.planOptions(a, e, current.options)
}

// replace plans to unmount what is there, and to mount the entry.
func (j *job) replace(a mountedArgs, e mount.Entry, reason string) {
	j.Do(func() error { return a.Unmount(j.c.Host, e.Name) })
	j.Report("umount", reason)
	j.mount(e, func() error { return a.Mounter.Mount(j.c.Host, e) })
}

func (a mountedArgs) allows(device string) (bool, error) {
	for _, expr := range a.DeviceNames {
		re, err := pattern.Compile(expr, 0)
		if err != nil {
			return false, fmt.Errorf("device_name_regex: %w", err)
		}
		if found, err := re.Match(device); found != nil || err != nil {
			return true, err
		}
	}
	return false, nil
}

// planFresh plans for a mount point on which nothing is mounted.
func (j *job) planFresh(a mountedArgs, e mount.Entry) error {
	folder, err := j.Stat(e.Name)
	if err != nil {
		return err
	}
	made := !folder.Exists && a.Mkmnt
	if made {
		perms, err := fileplan.Owner{User: a.User}.Perms(j.c, "")
		if err == nil {
			_, err = j.Folders(folder.Path, perms)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case !a.Mount && made:
		j.would, j.did = e.Name+" would be created, but not mounted", e.Name+" was created, not mounted"
		j.Report(e.Name, value.MapOf("directory", "new"))
	case !a.Mount && folder.Exists:
		j.settled(e.Name + " not mounted")
	case !a.Mount:
		j.settled(e.Name + " not present and not mounted")
	case !folder.Exists && !made:
		return states.Missing("Mount directory is not present: make %s first, or set mkmnt: True", e.Name)
	default:
		if j.would, j.did = e.Name+" would be mounted", "Target was successfully mounted"; made {
			j.would = e.Name + " would be created and mounted"
		}
		j.mount(e, func() error { return a.Mounter.Mount(j.c.Host, e) })
		j.Report("mount", true)
	}
	return nil
}

// planOptions plans to give the right device the right options.
func (j *job) planOptions(a mountedArgs, e mount.Entry, shown mount.Options) error {
	former, err := j.formerOptions(a, e)
	differing := strings.Join(a.differing(e, former, shown), ",")
	if differing == "" || err != nil {
		return err
	}
	j.would = "Remount would be forced because options (" + differing + ") changed"
	if !strings.HasPrefix(e.Type, "nfs") && !strings.HasPrefix(e.Type, "fuse") && e.Type != "cvfs" {
		j.mount(e, func() error { return a.Remount(j.c.Host, e) })
		j.Report("umount", "Forced remount because options ("+differing+") changed")
		return nil
	}
	// These types take new options only with a new mount.
	j.replace(a, e, "Forced unmount and mount because options ("+differing+") changed")
	return nil
}

// formerOptions returns those that fstab has for the mount point, to tell which the state no longer asks for.
func (j *job) formerOptions(a mountedArgs, e mount.Entry) (mount.Options, error) {
	table, err := j.Stat(a.Config)
	if !table.IsFile() || !a.Persist {
		return nil, err
	}
	content, err := table.Text()
	for _, old := range mount.Entries(content) {
		if filepath.Clean(old.Name) == e.Name && old.Device == e.Device {
			return old.Options, nil
		}
	}
	return nil, err
}
