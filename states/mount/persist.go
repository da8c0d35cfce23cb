package mount

import (
	"fmt"

	"brine/modules/mount"
)

// planEntry plans the line in fstab, after the steps that mount.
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
