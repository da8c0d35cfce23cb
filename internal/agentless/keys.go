package agentless

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"brine/internal/agentless/openssh"
	"brine/internal/agentless/roster"
	"brine/internal/config"
	"brine/internal/process"
	"brine/keys"
)

// ownKeys are the operator's. Each is made when it is first needed.
type ownKeys struct {
	visits func() (*keys.Sealer, error)
	login  func() (path string, err error)
}

func newOwnKeys(c *config.Config) ownKeys {
	return ownKeys{
		visits: sync.OnceValues(func() (*keys.Sealer, error) {
			pair, err := keys.LoadPair(c.Path("pki_dir", "ssh"), "visits")
			if err != nil {
				return nil, fmt.Errorf("%w; without root, set root_dir to a folder of your own", err)
			}
			return pair.Sealer()
		}),
		login: sync.OnceValues(func() (string, error) { return makeLoginKey(roster.KeyFile(c)) }),
	}
}

// forVisit returns the key that a host gets for each visit: always the same, and no other host's.
func (k ownKeys) forVisit(id string) ([]byte, error) {
	sealer, err := k.visits()
	if err != nil {
		return nil, err
	}
	return keys.PrivatePEM(ed25519.NewKeyFromSeed(sealer.Digest([]byte(id))))
}

func makeLoginKey(path string) (string, error) {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	if err := keys.MakeDir(filepath.Dir(path)); err != nil {
		return "", err
	}
	_, err := process.Scope{}.Output(context.Background(), process.Command{Args: []string{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path}})
	return path, err
}

// authorizeScript adds $key to the login's authorized_keys, whose last line may have no end.
const authorizeScript = `umask 077
mkdir -p ~/.ssh
touch ~/.ssh/authorized_keys
case $(cat ~/.ssh/authorized_keys) in
*"$key"*) ;;
*) printf '\n%s\n' "$key salt-ssh" >>~/.ssh/authorized_keys ;;
esac`

// deployKey lets the host's key file, or else the operator's, log in from now on.
func (v *visit) deployKey() (err error) {
	login := v.host.Login
	path := login.KeyFile
	if path == "" {
		path, err = v.job.keys.login()
	}
	public, readErr := os.ReadFile(path + ".pub")
	words := strings.Fields(string(public))
	if err = cmp.Or(err, readErr); err != nil {
		return fmt.Errorf("no key to deploy: %w", err)
	} else if len(words) < 2 {
		return fmt.Errorf("%s.pub is not a public key", path)
	}
	login.SudoUser = ""
	shell, err := openssh.Open(v.job.ctx, login)
	if err != nil {
		return err
	}
	defer shell.Close()
	_, err = shell.Run("key="+shellquote.Join(words[0]+" "+words[1])+"\n"+authorizeScript, nil)
	return err
}
