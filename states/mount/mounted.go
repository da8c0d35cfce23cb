package mount

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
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

func (j *job) planMount(a mountedArgs, e mount.Entry) error {
	effect, pending := j.c.Forecast.Lookup(point, e.Name)
	current, err := mount.At(e.Name)
	switch planned, _ := effect.Detail.(mount.Entry); {
	case err != nil:
		return err
	case planned.Device == e.Device && slices.Equal(planned.Options, e.Options), current != nil && !pending && !a.Mount:
		j.settled("Target was already mounted")
		return nil
	case current == nil || pending:
		return j.planFresh(a, e)
	}
	serves, err := current.Serves(j.c.Host, e)
	if err != nil {
		return err
	}
	if j.settled("Target was already mounted"); !serves {
		if alias, err := a.allows(current.Source); err != nil {
			return err
		} else if !alias {
			j.would, j.did = "An umount would have been forced because devices do not match.  Watched: "+a.Device, "Target was successfully mounted"
			j.Do(func() error { return a.Unmount(j.c.Host, e.Name) })
			j.Report("umount", fmt.Sprintf("Forced unmount because devices don't match. Wanted: %s, current: %s", a.Device, current.Source))
			j.mount(e, func() error { return a.Mounter.Mount(j.c.Host, e) })
			j.Report("mount", true)
			return nil
		}
		j.settled("An umount will not be forced because device matched device_name_regex: " + current.Source)
	}
	return j.planOptions(a, e, *current)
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
func (j *job) planOptions(a mountedArgs, e mount.Entry, current mount.Active) error {
	former, err := j.formerOptions(a, e)
	differing := strings.Join(a.differing(e, former, current.Shown()), ",")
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
	j.Do(func() error { return a.Unmount(j.c.Host, e.Name) })
	j.Report("umount", "Forced unmount and mount because options ("+differing+") changed")
	j.mount(e, func() error { return a.Mounter.Mount(j.c.Host, e) })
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

func (j *job) planEntry(a mountedArgs, e mount.Entry) error {
	onlyEntry := j.Empty()
	status, err := j.insert(a.Table, mount.Insertion{Entry: e, Matching: a.Matching})
	var need string
	switch {
	case status == mount.New && a.Mount:
		need = "%s is mounted, but needs to be written to the fstab in order to be made persistent."
	case status == mount.New:
		need = "%s needs to be written to the fstab in order to be made persistent."
	case status == mount.Changed && a.Mount:
		need = "%s is mounted, but its fstab entry must be updated."
	case status == mount.Changed:
		need = "The %s fstab entry must be updated."
	default:
		j.did += ". Entry already exists in the fstab."
		return err
	}
	if onlyEntry || !a.Mount {
		j.would += ". " + fmt.Sprintf(need, e.Name)
	}
	j.reportEntry(status)
	return err
}

func (j *job) reportEntry(status mount.Status) {
	switch status {
	case mount.New:
		j.Report("persist", "new")
		j.did += ". Added new entry to the fstab."
	case mount.Changed:
		j.Report("persist", "update")
		j.did += ". Updated the entry in the fstab."
	}
}
