package ssh

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type hostKeysArgs struct {
	Folder  string `arg:"keydir" default:"/etc/ssh" doc:"The folder of the keys."`
	Private bool   `arg:"private" default:"True" doc:"Include the private keys."`
	Certs   bool   `arg:"certs" default:"True" doc:"Include the certificates."`
}

type userKeysArgs struct {
	Users   value.Value `arg:"user" doc:"A user, or a list of users. The default is all."`
	Public  value.Value `arg:"pubfile" doc:"The public key's file, absolute or in .ssh, or False for none. The default is the usual names."`
	Private value.Value `arg:"prvfile" doc:"The same for the private key."`
}

func keyFileFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "ssh.host_keys", Doc: "Return this host's keys.", Example: "private=False", Effect: function.Reads}, hostKeys),
		modules.Declare(function.Info{Name: "ssh.user_keys", Doc: "Return users' own keys.", Example: "lena prvfile=False", Effect: function.Reads},
			func(h *modules.Host, a userKeysArgs) (*value.Map, error) { return perUser(h, a.Users, a.keysOf) }),
	}
}

func hostKeys(_ *modules.Host, a hostKeysArgs) (map[string]string, error) {
	entries, err := os.ReadDir(a.Folder)
	keys := map[string]string{}
	for _, entry := range entries {
		name, isHosts := strings.CutPrefix(entry.Name(), "ssh_host_")
		kind, ending, isKey := strings.Cut(name, "_key")
		wanted := ending == ".pub" || ending == "" && a.Private || ending == "-cert.pub" && a.Certs
		if !isHosts || !isKey || !wanted {
			continue
		}
		content, err := os.ReadFile(filepath.Join(a.Folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		keys[kind+ending] = strings.TrimSpace(string(content))
	}
	return keys, err
}

func (a userKeysArgs) keysOf(user account.User) (*value.Map, error) {
	keys := value.NewMap(0)
	for _, name := range slices.Concat(keyFileNames(a.Public, ".pub"), keyFileNames(a.Private, "")) {
		if !filepath.IsAbs(name) {
			name = filepath.Join("/", user.Home, ".ssh", name)
		}
		content, err := File{Path: name}.Read()
		if err != nil {
			return nil, err
		}
		if content != "" {
			keys.Set(filepath.Base(name), value.String(strings.TrimSpace(content)))
		}
	}
	return keys, nil
}

func keyFileNames(given value.Value, ending string) []string {
	switch {
	case given == value.Bool(false):
		return nil
	case value.Truth(given):
		return []string{value.Str(given)}
	}
	return []string{"id_rsa" + ending, "id_dsa" + ending, "id_ecdsa" + ending, "id_ed25519" + ending}
}
