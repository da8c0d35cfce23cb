// Package key holds the functions about a minion's keys.
package key

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"brine/internal/function"
	"brine/keys"
	"brine/modules"
)

// Functions returns those of the key module.
func Functions() []*modules.Func {
	return []*modules.Func{
		declare("key.finger", "minion.pub", "Return the fingerprint of this minion's key, or nothing if it has none yet."),
		declare("key.finger_master", keys.PinFile, "Return the fingerprint of the master's key that this minion has pinned."),
	}
}

type fingerArgs struct {
	HashType string `arg:"hash_type" doc:"The hash; by default that of the setting hash_type."`
}

func declare(name, file, doc string) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Effect: function.Reads}, func(h *modules.Host, args fingerArgs) (string, error) {
		text, err := os.ReadFile(h.Config.Path("pki_dir", file))
		if errors.Is(err, fs.ErrNotExist) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		return keys.Fingerprint(text, cmp.Or(args.HashType, h.Config.Text("hash_type")))
	})
}
