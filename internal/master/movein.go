package master

import (
	"errors"
	"fmt"
	"os"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/program"
	"brine/internal/store"
	"brine/keys"
)

// MoveInRunner is the one runner that ctl also carries out while no master runs.
const MoveInRunner = "database.move_in"

func moveInRunner() *runner {
	return declare(function.Info{Name: MoveInRunner,
		Doc: "Copy this master's keys, grains, mine, jobs and audit trail into the database that the setting database names.\n" +
			"Stop the master first. Its files stay as they are, and a second call adds only what is new."},
		func(o *operator, _ noArgs) (store.Moved, error) { return MoveIn(o.config) })
}

// MoveIn copies what a master has kept while it worked alone into the database of its settings.
func MoveIn(c *config.Config) (moved store.Moved, err error) {
	if c.Text("database") == "" {
		return moved, fmt.Errorf("stop the master, name a PostgreSQL database in the setting database in %s, and run this again", c.Text("conf_file"))
	}
	if _, err := os.Stat(c.Path("pki_dir", "master.pem")); err != nil {
		return moved, fmt.Errorf("%w; run this on the master whose keys and jobs are to move", err)
	}
	pair, err := keys.LoadPair(c.Text("pki_dir"), "master")
	if err != nil {
		return moved, err
	}
	sealer, err := pair.Sealer()
	if err != nil {
		return moved, err
	}
	shared, err := store.OpenShared(c.Text("database"))
	if err != nil {
		return moved, err
	}
	defer shared.Close()
	if err := claimPair(c, shared, sealer); err != nil {
		return moved, err
	}
	own, err := OpenStore(c.With("database", ""))
	if err != nil {
		return moved, err
	}
	defer own.Close()
	return shared.MoveIn(own, ringOf(c))
}

// checkMovedIn keeps a master from starting without the keys that it has accepted, or with only some.
func checkMovedIn(c *config.Config, shared *store.Shared) error {
	accepted, listErr := ringOf(c).List(keys.Accepted)
	moved, err := shared.MovedIn()
	if err = errors.Join(listErr, err); err != nil || moved || len(accepted) == 0 {
		return err
	}
	return fmt.Errorf("the accepted keys in %s are not in the database; run '%s %s', or move that folder away to start without them",
		ringOf(c).Path(keys.Accepted, ""), program.Command("ctl run"), MoveInRunner)
}
