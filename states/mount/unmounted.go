package mount

import (
	"errors"
	"fmt"
	"path/filepath"

	"brine/modules/mount"
	"brine/states"
)

type unmountedArgs struct {
	mount.Point
	Device string `arg:"device" doc:"Only this device."`
	mount.Table
	Persist bool `arg:"persist" doc:"Also take the entry out of fstab."`
	mount.Mounter
}

func unmounted(c *states.Context, a unmountedArgs) (*states.Change, error) {
	j, name := newJob(c), filepath.Clean(a.Name)
	current, err := mount.Holding(c.Host, name, a.Device)
	if _, gone := errors.AsType[mount.NoDeviceError](err); err != nil && !gone {
		return nil, err
	}
	j.settled("Target was already unmounted")
	there := current != nil
	if effect, pending := c.Forecast.Lookup(point, name); pending {
		planned, mounts := effect.Detail.(mount.Entry)
		there = mounts && (a.Device == "" || mount.Unescape(a.Device) == planned.Device)
	}
	if there {
		j.would, j.did, j.opaque = fmt.Sprintf("Mount point %s is mounted but should not be", name), "Target was successfully unmounted", true
		j.Do(func() error { return a.Unmount(c.Host, name) }, states.Effect{Action: states.Remove, Kind: point, Name: name})
		j.Report("umount", true)
	}
	if !a.Persist {
		return j.change(), nil
	}
	if j.Empty() {
		j.would = fmt.Sprintf("Mount point %s is unmounted but needs to be purged from %s to be made persistent", name, a.Config)
	}
	listed, err := j.remove(a.Table, mount.Removal(name, a.Device))
	if listed {
		j.did += ". Removed target from fstab"
		j.Report("persist", "purged")
	} else {
		j.did += ". fstab entry not found"
	}
	return j.change(), err
}
