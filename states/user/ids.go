package user

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"brine/states"
	groupstates "brine/states/group"
)

func (u *update) compareIDs(c *states.Context) error {
	newUID := u.uid != groupstates.UnknownID && u.uid != u.old.UID
	newGID, err := u.changesPrimary()
	if err != nil {
		return err
	}
	var refusals string
	if newUID && !u.AllowUIDChange {
		refusals += refusal("uid", u.old.UID, u.UID)
	}
	if newGID && !u.AllowGIDChange {
		refusals += refusal("gid", u.old.GID, cmp.Or(u.GID, u.Name))
	}
	if refusals != "" {
		return errors.New("Encountered error checking for needed changes. Additional info follows:\n" + refusals)
	}
	if newUID {
		u.next.UID, err = u.uid, u.checkUIDFree(c)
		u.differs("uid", u.uid, "--uid", u.UID)
		if !u.Unique {
			u.options = append(u.options, "--non-unique")
		}
	}
	if newGID {
		u.next.GID, u.next.Group = u.primary.GID, u.primary.Name
		u.differs("gid", cmp.Or(u.GID, u.Name), "--gid", u.primary.Name)
	}
	return err
}

func (u *update) changesPrimary() (bool, error) {
	switch {
	case u.GID == strconv.Itoa(u.old.GID) || u.primary == nil && u.GID == "":
		return false, nil
	case u.primary == nil:
		return false, u.missingPrimary()
	}
	return u.primary.Name != u.old.Group && (u.primary.GID != u.old.GID || u.old.GID == groupstates.UnknownID), nil
}

func refusal(kind string, old int, wanted string) string {
	return fmt.Sprintf("\n- Changing %s (%d -> %s) not permitted, set allow_%[1]s_change to True to force this change. Note that this will not change file ownership.", kind, old, wanted)
}
