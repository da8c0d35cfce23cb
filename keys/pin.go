package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/program"
)

// PinFile holds, in a minion's pki folder, the key of the master that it first met.
const PinFile = "minion_master.pub"

// CheckMaster says whether a minion may obey the holder of a key: it must fit
// master_finger and the pinned key, where there are those.
func CheckMaster(c *config.Config, offered Public) error {
	finger, err := Fingerprint(offered.PEM(), c.Text("hash_type"))
	if err != nil {
		return err
	}
	if want := c.Text("master_finger"); want != "" && !strings.EqualFold(want, finger) {
		return fmt.Errorf("the master's key has the fingerprint %s, but master_finger is %s; compare it with master.pub in '%s -F' on the master", finger, want, program.Command("ctl key"))
	}
	path := c.Path("pki_dir", PinFile)
	pinned, err := ReadPublic(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && pinned == offered {
		return nil
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("the master's key has changed to %s; if that is master.pub in '%s -F' on your master, remove %s", finger, program.Command("ctl key"), path)
}

// PinMaster remembers a master that has proved its key, unless one is pinned already.
func PinMaster(c *config.Config, proved Public) error {
	path := c.Path("pki_dir", PinFile)
	if _, err := ReadPublic(path); !errors.Is(err, fs.ErrNotExist) {
		return CheckMaster(c, proved)
	}
	return atomicfile.Write(path, proved.PEM(), 0o644)
}
