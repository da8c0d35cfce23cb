// Package memory is what a minion keeps from one state run to another: the runs
// that it has applied, and the plans that it is about to. All of it is
// encrypted. It may import subject, compile, plan, keys and the packages below them.
package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/pack"
	"brine/keys"
)

// format is the first byte of each file. Encrypted msgpack follows it.
const format = 1

// Vault is a minion's memory. Only a run that has its turn may use it.
type Vault struct {
	*keys.Sealer
	dir string
}

// Open returns a minion's vault. One that has no key, as without a master, gets
// one for the vault alone: an image that is built with states must hold no identity.
func Open(c *config.Config) (*Vault, error) {
	dir := c.DataPath("memory")
	keyDir, keyName := c.Path("pki_dir"), "minion"
	if _, err := os.Stat(filepath.Join(keyDir, keyName+".pem")); err != nil {
		keyDir, keyName = dir, "key"
	}
	pair, err := keys.LoadPair(keyDir, keyName)
	if err != nil {
		return nil, err
	}
	sealer, err := pair.Sealer()
	return &Vault{sealer, dir}, err
}

func (v *Vault) path(name string) string { return filepath.Join(v.dir, name) }

func (v *Vault) write(name string, message any) error {
	if err := keys.MakeDir(filepath.Dir(v.path(name))); err != nil {
		return err
	}
	return atomicfile.Write(v.path(name), append([]byte{format}, v.Seal(name, pack.Marshal(nil, message))...), 0o600)
}

func (v *Vault) read(name string, message any) error {
	content, err := os.ReadFile(v.path(name))
	if err != nil {
		return err
	}
	if len(content) == 0 || content[0] != format {
		return fmt.Errorf("%s is of another format than %d", v.path(name), format)
	}
	data, err := v.Open(name, content[1:])
	if err != nil {
		return errors.New(v.path(name) + " is damaged, or was written with another key")
	}
	return pack.Unmarshal(data, message)
}
