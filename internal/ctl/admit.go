package ctl

import (
	"context"
	"fmt"

	"brine/internal/control"
	"brine/internal/program"
	"brine/keys"
)

// Admit accepts a key that has not come from the minion's own connection. It refuses an id that has another key.
func (k Keys) Admit(ctx context.Context, id string, key keys.Public) error {
	if ring, isRing := k.Keeper.(keys.Ring); isRing {
		if err := ring.Prepare(); err != nil { // the master may never have run
			return err
		}
	}
	filed, err := k.Keeper.Filed(id)
	if err != nil {
		return err
	}
	_, taken := filed[keys.Accepted]
	switch state := filed.Find(key); {
	case state == keys.Accepted:
		return nil
	case len(filed) == 0:
		if err := k.Keeper.File(keys.Unaccepted, id, key); err != nil {
			return err
		}
	case state != keys.Unaccepted || taken:
		return fmt.Errorf("the master holds another key for %s, or has rejected this one; if the host is right, run: %s -d %[1]s", id, program.Command("ctl key"))
	}
	return k.apply(ctx, []control.KeyChange{{ID: id, From: keys.Unaccepted, To: keys.Accepted}})
}
