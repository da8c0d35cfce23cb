package ssh

import (
	"cmp"
	"maps"
	"slices"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// AuthConfig is the parameter that names a user's authorized_keys file.
type AuthConfig struct {
	Config string `arg:"config" default:".ssh/authorized_keys" doc:"The file, absolute or below the home folder. %h is that folder and %u the user."`
}

func (a AuthConfig) fileOf(name string) (File, error) {
	user, err := account.UserByName(name)
	if err != nil {
		return File{}, err
	}
	return UserFile(user, a.Config)
}

// KeyArgs are the parameters for the rest of a key's line.
type KeyArgs struct {
	Type    string   `arg:"enc" default:"ssh-rsa" doc:"The key's type, such as ssh-ed25519."`
	Comment string   `arg:"comment" doc:"The key's comment."`
	Options []string `arg:"options" doc:"Options such as no-pty."`
}

type (
	holder struct {
		User string `arg:"user,required" doc:"The user."`
	}
	bareKey struct {
		Key string `arg:"key,required" doc:"The public key, in base64."`
	}
	listArgs struct {
		Users value.Value `arg:"user" doc:"A user, or a list of users. The default is all."`
		AuthConfig
		Hashing
	}
	setKeyArgs struct {
		holder
		bareKey
		KeyArgs
		AuthConfig
		Hashing
	}
	removeKeyArgs struct {
		holder
		bareKey
		AuthConfig
		Hashing
	}
	sourceArgs struct {
		holder
		Source string `arg:"source,required" doc:"The URL or path of a file of public keys."`
		AuthConfig
		Saltenv string `arg:"saltenv" doc:"The environment of a salt:// source."`
		Hashing
	}
)

func authFunctions() []*modules.Func {
	const key, source = "lena AAAAC3Nz... enc=ssh-ed25519", "lena salt://keys/lena.pub"
	return []*modules.Func{
		modules.Declare(function.Info{Name: "ssh.auth_keys", Doc: "List users' authorized keys.", Example: "lena", Effect: function.Reads}, listAuthKeys),
		modules.Declare(function.Info{Name: "ssh.check_key", Doc: "Say what a key needs: add, update, or nothing if it exists.", Example: key, Effect: function.Reads},
			func(h *modules.Host, a setKeyArgs) (Status, error) {
				statuses, err := checkKeys(h, a)
				return statuses[a.Key], err
			}),
		modules.Declare(function.Info{Name: "ssh.check_key_file", Doc: "Say what each key in a file needs.", Example: source, Effect: function.Reads}, checkKeys[sourceArgs]),
		modules.Declare(function.Info{Name: "ssh.set_auth_key", Doc: "Add or update an authorized key.", Example: key}, setKeys[setKeyArgs]),
		modules.Declare(function.Info{Name: "ssh.set_auth_key_from_file", Doc: "Add or update the authorized keys that a file holds.", Example: source}, setKeys[sourceArgs]),
		modules.Declare(function.Info{Name: "ssh.rm_auth_key", Doc: "Remove an authorized key.", Example: "lena AAAAC3Nz..."}, removeKeys[removeKeyArgs]),
		modules.Declare(function.Info{Name: "ssh.rm_auth_key_from_file", Doc: "Remove the authorized keys that a file holds.", Example: source}, removeKeys[sourceArgs]),
	}
}

// keySelection is arguments that name an authorized_keys file and some keys.
type keySelection interface {
	selected(*modules.Host) (File, []AuthKey, error)
}

func (a setKeyArgs) selected(*modules.Host) (File, []AuthKey, error) {
	key, keyErr := AuthKey{a.Options, a.Type, a.Key, a.Comment}.Checked()
	file, err := a.fileOf(a.User)
	return file, []AuthKey{key}, cmp.Or(keyErr, err)
}

func (a removeKeyArgs) selected(*modules.Host) (File, []AuthKey, error) {
	file, err := a.fileOf(a.User)
	return file, []AuthKey{{Key: a.Key}}, err
}

func (a sourceArgs) selected(h *modules.Host) (File, []AuthKey, error) {
	inner := *h
	inner.Saltenv = cmp.Or(a.Saltenv, h.Saltenv)
	source, err := fetch.Get(&inner, a.Source)
	if err != nil {
		return File{}, nil, err
	}
	content, readErr := source.Text()
	keys, keysErr := SourceKeys(content, source.URL, nil)
	file, err := a.fileOf(a.User)
	return file, keys, cmp.Or(readErr, keysErr, err)
}

func checkKeys[A keySelection](h *modules.Host, a A) (map[string]Status, error) {
	file, keys, err := a.selected(h)
	if err != nil {
		return nil, err
	}
	content, err := file.Read()
	_, statuses := SetAuthKeys(content, keys)
	return statuses, err
}

func setKeys[A keySelection](h *modules.Host, a A) (string, error) {
	file, keys, err := a.selected(h)
	if err != nil {
		return "", err
	}
	var statuses map[string]Status
	err = file.Edit(h, func(content string) string {
		content, statuses = SetAuthKeys(content, keys)
		return content
	})
	return map[Status]string{Update: "replace", Add: "new", Exists: "no change"}[Overall(statuses)], err
}

// Overall is what some keys need, taken together.
func Overall(statuses map[string]Status) Status {
	all := slices.Collect(maps.Values(statuses))
	for _, status := range []Status{Update, Add} {
		if slices.Contains(all, status) {
			return status
		}
	}
	return Exists
}

func removeKeys[A keySelection](h *modules.Host, a A) (string, error) {
	file, keys, err := a.selected(h)
	if err != nil {
		return "", err
	}
	var removed []string
	err = file.Edit(h, func(content string) string {
		content, removed = RemoveAuthKeys(content, Among(keys))
		return content
	})
	if removed == nil {
		return "Key not present", err
	}
	return "Key removed", err
}

func listAuthKeys(h *modules.Host, a listArgs) (*value.Map, error) {
	if _, several := value.Items(a.Users); !several && value.Truth(a.Users) {
		user, err := account.UserByName(value.Str(a.Users))
		if account.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return a.keysOf(user)
	}
	return perUser(h, a.Users, a.keysOf)
}

func (a listArgs) keysOf(user account.User) (*value.Map, error) {
	file, err := UserFile(user, a.Config)
	if err != nil {
		return nil, err
	}
	content, err := file.Read()
	keys := value.NewMap(0)
	for _, k := range ParseAuthKeys(content) {
		fingerprint, err := a.fingerprint(k.Key)
		if err != nil {
			return nil, err
		}
		keys.Set(k.Key, value.MapOf("enc", k.Type, "comment", k.Comment, "options", k.Options, "fingerprint", fingerprint))
	}
	return keys, err
}

// perUser gathers the keys of the users with these names, or of all. One user's
// unreadable file is logged, so that it cannot hide everyone else's keys.
func perUser(h *modules.Host, names value.Value, keysOf func(account.User) (*value.Map, error)) (*value.Map, error) {
	users, err := account.Users()
	if value.Truth(names) {
		users = nil
		for _, name := range value.Strs(value.Listed(names)) {
			if user, err := account.UserByName(name); err == nil {
				users = append(users, user)
			}
		}
	}
	found := value.NewMap(0)
	for _, user := range users {
		if keys, err := keysOf(user); err != nil {
			h.Log.Warn("cannot read a user's ssh keys", "user", user.Name, "error", err)
		} else if keys.Len() > 0 {
			found.Set(user.Name, keys)
		}
	}
	return found, err
}
