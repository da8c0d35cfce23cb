package beacon

import (
	"context"
	"errors"
	"os"

	"brine/internal/config"
	"brine/internal/schedule"
	"brine/internal/value"
	"brine/modules"
)

// Switch is the entry among the beacons that turns them all on or off.
const Switch = "enabled"

// Kinds are the beacons that Brine has.
var Kinds = []string{"diskusage", "inotify", "load", "service"}

// Check says what is wrong with a beacon's settings. It watches nothing.
func Check(h *modules.Host, name string, settings value.Value) error {
	ended := *h
	var end context.CancelFunc
	ended.Ctx, end = context.WithCancel(h.Ctx)
	end()
	return Run(&ended, name, settings, nil)
}

// passingPath holds what functions have changed, until the daemon starts again. None hides a beacon of the settings.
func passingPath(c *config.Config) string { return c.DataPath("beacons.passing") }

// Forget is for a daemon that starts. It drops the changes that were not saved.
func Forget(c *config.Config) {
	_ = os.Remove(passingPath(c)) // as a rule there are none
}

// Own returns a host's beacons apart from those in its pillar.
func Own(c *config.Config) (*value.Map, error) {
	beacons := c.Map(Setting).Copy()
	passing, err := schedule.ReadLayer(passingPath(c), Setting)
	for name, settings := range passing.All() {
		if beacons.SetKey(name, settings); settings == nil {
			beacons.DeleteKey(name)
		}
	}
	return beacons, err
}

// Put sets a beacon, or removes it for None, and tells the daemon.
func Put(h *modules.Host, name string, settings value.Value) error {
	err := schedule.Amend(h.Config, func() error {
		passing, err := schedule.ReadLayer(passingPath(h.Config), Setting)
		if err != nil {
			return err
		}
		passing.Set(name, settings)
		return schedule.WriteLayer(passingPath(h.Config), Setting, passing)
	})
	if errors.Is(err, schedule.ErrNoDaemon) {
		h.Log.Warn(err.Error() + "; one that starts later has only the beacons that were saved")
		return nil
	}
	return err
}

// SavedPath is the file of the settings to which Save writes.
func SavedPath(c *config.Config) string { return c.Path("config_dir", "minion.d", "beacons.conf") }

// IsSaved says whether that file holds these beacons.
func IsSaved(c *config.Config, beacons *value.Map) (bool, error) {
	saved, err := schedule.ReadLayer(SavedPath(c), Setting)
	return value.Equal(saved, beacons), err
}

// Save keeps the host's own beacons for when the daemon starts again.
func Save(c *config.Config) error {
	beacons, err := Own(c)
	if err != nil {
		return err
	}
	return schedule.WriteLayer(SavedPath(c), Setting, beacons)
}
