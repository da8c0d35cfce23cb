package file

import (
	"fmt"

	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

func commentsFor(name string, want fileplan.File, found fileplan.Found) (would, did string) {
	switch {
	case want.Content != nil:
		return wouldChange(name), "File " + name + " updated"
	case !found.Old.Exists:
		return wouldChange(name), "Empty file"
	case found.Perms.Has("mode"):
		return fmt.Sprintf("File %s will be updated with permissions %s from its current state of %s", name, want.Perms.Mode, file.ModeOf(found.Old.Mode)), ""
	}
	return wouldChange(name), ""
}

func wouldChange(name string) string {
	return "The file " + name + " is set to be changed\nNote: No changes made, actual changes may\nbe different due to other states."
}

// changesOf also gives the mode that the umask chose for the new copy of a source, as Salt does.
func changesOf(c *states.Context, want fileplan.File, found fileplan.Found, fromSource bool) *value.Map {
	changes := found.Changes()
	if fromSource && !found.Old.Exists && want.Perms.Mode == "" {
		changes.Set("mode", value.String(file.ModeOf(0o666&^file.Umask(c.Host))))
	}
	return changes
}

// predictedOf gives a dry run Salt's report for a file that is yet to be made.
func predictedOf(name string, found fileplan.Found, changes *value.Map) *value.Map {
	if !found.Old.Exists {
		return value.MapOf("newfile", name)
	}
	return changes
}
