package pkgrepo

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// declareForApt declares a function on apt's keys.
func declareForApt[A, R any](info function.Info, run func(apt, A) (R, error)) *modules.Func {
	return declare(info, func(r Repositories, a A) (result R, err error) {
		sources, isApt := r.(apt)
		if !isApt {
			return result, errors.New(info.Name + " is for apt; dnf takes a repository's keys from its gpgkey option")
		}
		return run(sources, a)
	})
}

type keyringArgs struct {
	AptKey bool   `arg:"aptkey" default:"True" doc:"The keys that apt trusts for every source. If False, those in keydir."`
	KeyDir string `arg:"keydir" default:"/etc/apt/keyrings" doc:"The folder of keyrings for signed-by."`
}

type addRepoKeyArgs struct {
	Path    string   `arg:"path" doc:"The URL or path of the key."`
	Text    string   `arg:"text" doc:"The key itself."`
	Server  string   `arg:"keyserver" doc:"The key server to fetch it from."`
	IDs     []string `arg:"keyid" doc:"Its id on that server."`
	KeyFile string   `arg:"keyfile" doc:"With aptkey=False, the keyring's name in keydir. The default is the last part of path."`
	keyringArgs
}

func addRepoKeyFunc() *modules.Func {
	return declareForApt(function.Info{
		Name: "pkg.add_repo_key", Doc: "Adds a signing key to apt's keyrings.", Example: "salt://keys/vendor.asc aptkey=False",
	}, func(r apt, a addRepoKeyArgs) (bool, error) {
		key, err := KeyArgs{URL: a.Path, Text: a.Text, IDs: a.IDs, Server: a.Server}.checked()
		name := cmp.Or(a.KeyFile, a.Path[strings.LastIndexByte(a.Path, '/')+1:])
		switch {
		case err != nil:
			return false, err
		case a.Path+a.Text == "" && len(a.IDs) == 0:
			return false, errors.New("give path, text, or keyid with keyserver")
		case a.AptKey:
			return true, r.addKeys("", key)
		case name == "":
			return false, errors.New("with aptkey=False, keyfile must name the keyring")
		}
		return true, r.addKeys(filepath.Join(a.KeyDir, filepath.Base(name)), key)
	})
}

type delRepoKeyArgs struct {
	ID string `arg:"keyid,required" doc:"The key's id or fingerprint."`
}

func delRepoKeyFunc() *modules.Func {
	return declareForApt(function.Info{
		Name: "pkg.del_repo_key", Doc: "Takes a signing key out of the keyrings below /etc/apt, and returns its id.", Example: "keyid=0123ABCD",
		Lacks: []string{"name", "keyid_ppa", "aptkey", "keydir"},
	}, func(r apt, a delRepoKeyArgs) (string, error) {
		edit, err := RemoveKeys(r.read, []string{a.ID})
		if err == nil {
			_, err = edit.Apply()
		}
		return a.ID, err
	})
}

func getRepoKeysFunc() *modules.Func {
	return declareForApt(function.Info{
		Name: "pkg.get_repo_keys", Doc: "Describes apt's signing keys, by id.", Effect: function.Reads,
	}, func(r apt, a keyringArgs) (*value.Map, error) {
		paths := trustedFiles()
		if !a.AptKey {
			paths = file.Glob(filepath.Join(a.KeyDir, "*.*"))
		}
		ring, err := r.keysIn(paths...)
		byID := value.NewMap(len(ring))
		for _, key := range ring {
			id := key.Public.KeyIdString()
			byID.Set(id, value.MapOf("keyid", id, "fingerprint", key.Fingerprints[0], "uid", key.UserID,
				"algorithm", int(key.Public.PubKeyAlgo), "date_creation", key.Public.CreationTime.Unix()))
		}
		return byID, err
	})
}
