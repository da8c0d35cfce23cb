// Package mount holds the states for mounts, swap space and fstab. It may import states, fileplan and modules.
package mount

import (
	"errors"
	"path/filepath"

	"brine/internal/function"
	"brine/internal/textedit"
	"brine/modules/mount"
	"brine/states"
	"brine/states/fileplan"
)

const (
	point     states.Kind = "mount" // the Detail of an effect is the mount.Entry
	swapSpace states.Kind = "swap"
)

// States returns the mount states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{
			Name: "mount.mounted", Doc: "Make sure that a file system is mounted, now and after each boot.",
			Example: "/data:\n  mount.mounted:\n    - device: LABEL=data\n    - fstype: ext4\n    - mkmnt: True",
		}, mounted),
		states.Declare(function.Info{Name: "mount.unmounted", Doc: "Make sure that nothing is mounted at a path.", Example: "/data:\n  mount.unmounted"}, unmounted),
		states.Declare(function.Info{Name: "mount.swap", Doc: "Make sure that swap space is in use.", Example: "/swapfile:\n  mount.swap"}, swap),
		states.Declare(function.Info{
			Name: "mount.fstab_present", Doc: "Make sure that fstab has an entry.", Lacks: []string{"fs_mount"},
			Example: "/dev/sdb1:\n  mount.fstab_present:\n    - fs_file: /data\n    - fs_vfstype: ext4",
		}, fstabPresent),
		states.Declare(function.Info{
			Name: "mount.fstab_absent", Doc: "Make sure that fstab lacks an entry.", Example: "/dev/sdb1:\n  mount.fstab_absent:\n    - fs_file: /data",
		}, fstabAbsent),
	}
}

// A job plans the steps of one state, and words them.
type job struct {
	*fileplan.Plan
	c          *states.Context
	would, did string
	opaque     bool
}

func newJob(c *states.Context) *job { return &job{Plan: fileplan.New(c), c: c} }

// settled notes that nothing has to be mounted or unmounted.
func (j *job) settled(comment string) { j.would, j.did = comment, comment }

// mount plans a step after which the entry is mounted. What its folder then holds is not known.
func (j *job) mount(e mount.Entry, step func() error) {
	j.Do(step, states.Effect{Action: states.Create, Kind: point, Name: filepath.Clean(e.Name), Detail: e})
	j.opaque = true
}

// insert plans to put an entry into an fstab.
func (j *job) insert(t mount.Table, in mount.Insertion) (mount.Status, error) {
	_, err := j.Edit(fileplan.Edit{File: fileplan.File{Path: t.Config}, Apply: in.Edit})
	return in.Status, err
}

// remove plans an edit that takes entries out of an fstab, and says whether it finds any.
func (j *job) remove(t mount.Table, removal textedit.Edit) (bool, error) {
	found, err := j.Edit(fileplan.Edit{File: fileplan.File{Path: t.Config}, Create: true, Apply: removal})
	return found.Rewrites, err
}

func (j *job) change() *states.Change {
	if j.Empty() {
		return states.Unchanged("%s", j.did)
	}
	change := j.Announce(j.would, j.did)
	change.Opaque = j.opaque
	return change
}

// orMissing makes the lack of a device a *states.MissingError: an earlier state may format it.
func orMissing(err error) error {
	if _, missing := errors.AsType[mount.NoDeviceError](err); missing {
		return &states.MissingError{Err: err}
	}
	return err
}
