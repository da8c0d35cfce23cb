package ssh

import (
	"cmp"
	"errors"
	"path/filepath"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// KnownHostsFile returns a user's known_hosts file, or for nil the whole host's. Config may name another.
func KnownHostsFile(user *account.User, config string) (File, error) {
	if user != nil {
		return UserFile(*user, cmp.Or(config, ".ssh/known_hosts"))
	}
	if config = cmp.Or(config, "/etc/ssh/ssh_known_hosts"); !filepath.IsAbs(config) {
		return File{}, errors.New(`If not specifying a "user", specify an absolute "config".`)
	}
	return File{Path: filepath.Clean(config)}, nil
}

// KnownBy is the parameter that says whose known_hosts file is meant.
type KnownBy struct {
	User string `arg:"user" doc:"The user whose file it is. The default is the file of the whole host."`
}

// KnownIn is the parameter that names a known_hosts file.
type KnownIn struct {
	Config string `arg:"config" doc:"The file, absolute or below the user's home folder."`
}

func (k KnownBy) file(config string) (File, error) {
	if k.User == "" {
		return KnownHostsFile(nil, config)
	}
	user, err := account.UserByName(k.User)
	if err != nil {
		return File{}, err
	}
	return KnownHostsFile(&user, config)
}

type (
	hostName struct {
		Host string `arg:"hostname,required" doc:"The server's name or address."`
	}
	entryArgs struct {
		KnownBy
		hostName
		KnownIn
		Port int `arg:"port" doc:"The server's port, if it is not 22."`
		Hashing
	}
	serverArgs struct {
		KnownBy
		hostName
		Server
		KnownIn
	}
	receiveArgs struct {
		hostName
		Type    string `arg:"enc" doc:"Ask only for this type of key."`
		Port    int    `arg:"port" doc:"The server's port, if it is not 22."`
		Hash    bool   `arg:"hash_known_hosts" default:"True" doc:"Return the host's name hashed."`
		Timeout int    `arg:"timeout" default:"5" doc:"The seconds to wait for the server."`
		Hashing
	}
	hashArgs struct {
		KnownBy
		KnownIn
	}
)

func knownHostFunctions() []*modules.Func {
	const example = "lena git.example.com"
	return []*modules.Func{
		modules.Declare(function.Info{Name: "ssh.get_known_host_entries", Doc: "List the stored keys of a server, or return None.", Example: example, Effect: function.Reads},
			func(_ *modules.Host, a entryArgs) (value.Value, error) {
				_, stored, err := a.stored()
				return Describe(stored), err
			}),
		modules.Declare(function.Info{Name: "ssh.check_known_host", Doc: "Say what a server's stored key needs: add, update, or nothing if it exists.", Example: example, Effect: function.Reads},
			func(_ *modules.Host, a serverArgs) (Status, error) {
				_, stored, err := a.entry().stored()
				return a.Status(stored), err
			}),
		modules.Declare(function.Info{Name: "ssh.recv_known_host_entries", Doc: "Ask a server for its keys, or return None.", Example: "git.example.com", Effect: function.Reads}, receive),
		modules.Declare(function.Info{Name: "ssh.set_known_host", Doc: "Store a server's keys.", Example: example + " fingerprint=SHA256:..."}, setKnownHost),
		modules.Declare(function.Info{Name: "ssh.rm_known_host", Doc: "Remove a server's stored keys.", Example: example}, removeKnownHost),
		modules.Declare(function.Info{Name: "ssh.hash_known_hosts", Doc: "Hash the names in a known_hosts file.", Example: "lena"}, hashKnownHosts),
	}
}

// Describe returns keys as a list, or None if there are none.
func Describe(keys []HostKey) value.Value {
	if keys == nil {
		return nil
	}
	return value.Of(keys)
}

func (a serverArgs) entry() entryArgs {
	return entryArgs{a.KnownBy, a.hostName, a.KnownIn, a.Port, a.Hashing}
}

func (a entryArgs) stored() (File, []HostKey, error) {
	file, err := a.file(a.Config)
	if err != nil {
		return file, nil, err
	}
	content, readErr := file.Read()
	keys, err := a.HostKeys(content, Address(a.Host, a.Port))
	return file, keys, cmp.Or(readErr, err)
}

func receive(h *modules.Host, a receiveArgs) (value.Value, error) {
	server := Server{Type: a.Type, Port: a.Port, Hash: a.Hash, Timeout: a.Timeout, Hashing: a.Hashing}
	if err := server.Check(a.Host); err != nil {
		return nil, err
	}
	keys, err := server.Keys(h, a.Host)
	if errors.Is(err, ErrNoHostKeys) {
		err = nil
	}
	return Describe(keys), err
}

func setKnownHost(h *modules.Host, a serverArgs) (*value.Map, error) {
	file, stored, err := a.entry().stored()
	if err = cmp.Or(a.Check(a.Host), err); err != nil {
		return nil, err
	}
	keys := stored
	if !a.Pinned() || a.Status(stored) != Exists {
		if keys, err = a.Keys(h, a.Host); err != nil {
			return value.MapOf("status", "error", "error", err.Error()), modules.Exit(1)
		}
	}
	if ShareAKey(stored, keys) {
		storedKeys := value.NewList()
		for _, k := range stored {
			storedKeys.Append(value.String(k.Key))
		}
		return value.MapOf("status", "exists", "keys", storedKeys), nil
	}
	return value.MapOf("status", "updated", "old", Describe(stored), "new", keys),
		file.Edit(h, func(content string) string { return SetHostKeys(content, Address(a.Host, a.Port), keys) })
}

func removeKnownHost(h *modules.Host, a entryArgs) (*value.Map, error) {
	file, stored, err := a.stored()
	if err != nil || stored == nil {
		return value.MapOf("status", "removed", "comment", "Host "+a.Host+" not found in "+file.Path), err
	}
	return value.MapOf("status", "removed", "comment", file.Path+" updated."),
		file.Edit(h, func(content string) string { return RemoveHost(content, Address(a.Host, a.Port)) })
}

func hashKnownHosts(h *modules.Host, a hashArgs) (*value.Map, error) {
	file, err := a.file(a.Config)
	if err != nil {
		return nil, err
	}
	return value.MapOf("status", "updated", "comment", file.Path+" updated."), file.Edit(h, hashHosts)
}
