package mount

import (
	"fmt"
	"path/filepath"

	"brine/modules/mount"
	"brine/states"
)

type lineArgs struct {
	Device string `arg:"name,required" doc:"The device."`
	Point  string `arg:"fs_file,required" doc:"The mount point."`
	By     string `arg:"mount_by" doc:"How the entry names the device: device, uuid, label, partuuid or partlabel."`
	mount.Table
}

type fstabPresentArgs struct {
	lineArgs
	Type    string        `arg:"fs_vfstype,required" doc:"The file system's type."`
	Options mount.Options `arg:"fs_mntops" default:"defaults" doc:"The mount options."`
	Dump    int           `arg:"fs_freq" doc:"The fifth field."`
	Pass    int           `arg:"fs_passno" doc:"The sixth field: when fsck checks it."`
	Mount   bool          `arg:"mount" default:"True" doc:"Mount a new entry, unless it is swap space or something is mounted there."`
	mount.Matching
	Keep bool `arg:"not_change" doc:"Leave a line that matches as it is."`
}

func fstabPresent(c *states.Context, a fstabPresentArgs) (*states.Change, error) {
	device, err := mount.Rename(c.Host, mount.Unescape(a.Device), a.By)
	if err != nil {
		return nil, orMissing(err)
	}
	j := newJob(c)
	e := mount.Entry{Device: device, Name: filepath.Clean(mount.Unescape(a.Point)), Type: a.Type, Options: a.Options, Dump: a.Dump, Pass: a.Pass}
	status, err := j.insert(a.Table, mount.Insertion{Entry: e, Matching: a.Matching, Keep: a.Keep})
	if err != nil {
		return nil, err
	}
	say := func(what string) string { return fmt.Sprintf("%s entry %s in %s.", e.Name, what, a.Config) }
	switch j.Report("persist", status); status {
	case mount.Present:
		j.did = say("was already")
	case mount.Changed:
		j.would, j.did = say("will be updated"), say("updated")
	case mount.New:
		if j.would, j.did = say("will be written"), say("added"); a.Mount && e.Type != "swap" {
			err = j.mountNew(e)
		}
	}
	return j.change(), err
}

func (j *job) mountNew(e mount.Entry) error {
	current, err := mount.At(e.Name)
	if err != nil || j.c.Forecast.Exists(point, e.Name, current != nil) {
		return err
	}
	j.would += fmt.Sprintf("\nWill mount %s on %s", e.Device, e.Name)
	j.did += fmt.Sprintf("\nMounted %s on %s", e.Device, e.Name)
	j.mount(e, func() error { return mount.Mounter{}.Mount(j.c.Host, e) })
	return nil
}

func fstabAbsent(c *states.Context, a lineArgs) (*states.Change, error) {
	device, err := mount.Rename(c.Host, mount.Unescape(a.Device), a.By)
	if err != nil {
		return nil, orMissing(err)
	}
	j, name := newJob(c), filepath.Clean(a.Point)
	if listed, err := j.remove(a.Table, mount.Removal(name, device)); !listed || err != nil {
		return states.Unchanged("%s entry is already missing in %s.", name, a.Config), err
	}
	j.Report("persist", "removed")
	return j.Announce(fmt.Sprintf("%s entry will be removed from %s.", name, a.Config), fmt.Sprintf("%s entry removed from %s.", name, a.Config)), nil
}
