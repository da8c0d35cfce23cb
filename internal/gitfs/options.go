package gitfs

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/mirror"
	"brine/internal/source"
	"brine/internal/value"
)

// options are those that remotes of states and of pillar both have.
type options struct {
	Name         string   `arg:"name"`
	Base         string   `arg:"base"`
	Root         string   `arg:"root"`
	Mountpoint   string   `arg:"mountpoint"`
	Fallback     string   `arg:"fallback"`
	AllSaltenvs  string   `arg:"all_saltenvs"`
	Refspecs     []string `arg:"refspecs"`
	Interval     float64  `arg:"update_interval"`
	SSLVerify    bool     `arg:"ssl_verify"`
	InsecureAuth bool     `arg:"insecure_auth"`
	User         string   `arg:"user"`
	Password     string   `arg:"password,secret"`
	Privkey      string   `arg:"privkey"`
	Pubkey       string   `arg:"pubkey"` // ssh derives it from the private key
	Passphrase   string   `arg:"passphrase,secret"`
}

func (o options) access(url mirror.URL) (mirror.Access, error) {
	if o.Privkey == "" && o.Pubkey+o.Passphrase != "" {
		return mirror.Access{}, errors.New("pubkey and passphrase need a privkey")
	}
	given := mirror.Access{User: o.User, Password: o.Password, KeyFile: o.Privkey, Passphrase: o.Passphrase, SkipVerify: !o.SSLVerify}
	return given.For(url, o.InsecureAuth)
}

// eachRemote reads a list of remotes. Each is a line, or a line with options below it. An option
// that it does not give comes from the setting of that name after prefix, if there is one.
func eachRemote[O any](c *config.Config, prefix string, list value.Value, add func(line string, o O) error) error {
	bind := function.Declare(function.Info{Name: "a git remote"}, func(_ struct{}, o O) (O, error) { return o, nil })
	read := func(item value.Value) error {
		line, given, err := splitRemote(item)
		if err != nil {
			return err
		}
		for _, name := range bind.ParamNames() {
			setting, found := c.Get(prefix + name)
			if found && !given.Has(name) && !isPerRemote(prefix, name) {
				given.Set(name, setting)
			}
		}
		o, err := bind.Call(struct{}{}, function.Args{Keywords: given})
		if err != nil {
			return err
		}
		return add(line, o)
	}
	for i, item := range value.Listed(list) {
		if err := read(item); err != nil {
			var pos source.Pos
			if items, isList := list.(*value.List); isList {
				pos = items.Pos(i)
			}
			return source.Errorf(pos, "remote %d: %w", i+1, err)
		}
	}
	return nil
}

// isPerRemote says that no setting gives an option's default, though one might have the name.
func isPerRemote(prefix, name string) bool {
	return name == "name" || name == "all_saltenvs" || name == "saltenv" || prefix+name == "git_pillar_mountpoint"
}

func splitRemote(item value.Value) (line string, given *value.Map, err error) {
	var below value.Value
	if long, isMap := item.(*value.Map); isMap && long.Len() == 1 {
		item = long.Keys()[0]
		below, _ = long.GetKey(item)
	}
	text, isText := item.(value.String)
	if !isText {
		return "", nil, errors.New("expected a URL, or a URL and a colon with a list of options indented below it")
	}
	given, err = joined(below)
	return strings.TrimSpace(string(text)), given, err
}

// joined makes one map of a list of maps.
func joined(list value.Value) (*value.Map, error) {
	all := value.NewMap(0)
	for _, item := range value.Listed(list) {
		part, isMap := item.(*value.Map)
		if !isMap {
			return nil, fmt.Errorf("expected items such as '- root: salt', and not a %s", value.TypeName(item))
		}
		all.Update(part)
	}
	return all, nil
}

// commaSeparated reads a list that may also be written as one text.
func commaSeparated(items []string) []string {
	if len(items) != 1 {
		return items
	}
	return strings.FieldsFunc(items[0], func(r rune) bool { return r == ',' || r == ' ' })
}

// folderPath cleans a root or a mountpoint. The top is "".
func folderPath(text string) string {
	return strings.TrimPrefix(path.Clean("/"+strings.TrimPrefix(text, "salt://")), "/")
}
