// Package sdb reads the values that sdb:// URIs stand for, from the environment
// or from Vault. It may import modules, vault and the packages below them.
package sdb

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"brine/internal/function"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/internal/vault"
	"brine/modules"
)

// Functions returns sdb.get.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "sdb.get", Effect: function.Reads, Example: "sdb://osenv/HOME",
			Doc: "Return the value that sdb://PROFILE/KEY stands for, or None. Anything else is returned as it is.\n" +
				"A profile is a setting or a pillar key, with the driver env or vault. The latter needs the setting vault where the function runs."}, get),
	}
}

// IsURI says whether a value stands for another, which sdb.get reads.
func IsURI(v value.Value) bool {
	text, _ := v.(value.String)
	return strings.HasPrefix(string(text), scheme)
}

const scheme = "sdb://"

type getArgs struct {
	URI    value.Value `arg:"uri,required" doc:"The URI, or any other value."`
	Strict bool        `arg:"strict" doc:"Refuse what is no sdb:// URI."`
}

func get(h *modules.Host, args getArgs) (value.Value, error) {
	if !IsURI(args.URI) && !args.Strict {
		return args.URI, nil
	}
	profile, key, _ := strings.Cut(strings.TrimPrefix(value.Str(args.URI), scheme), "/")
	if !IsURI(args.URI) || key == "" {
		return nil, errors.New("expected a URI of the form sdb://PROFILE/KEY")
	}
	driver, err := driverOf(h, profile)
	switch {
	case err != nil:
		return nil, err
	case driver == "vault":
		return fromVault(h, key)
	case driver != "env":
		return nil, fmt.Errorf("the sdb profile %s has the driver %s; Brine has env and vault", profile, driver)
	}
	if text, set := h.Process.Env.Lookup(key); set {
		return value.String(text), nil
	}
	return nil, nil
}

func driverOf(h *modules.Host, name string) (string, error) {
	found, _ := h.Config.Get(name)
	if found == nil {
		pillar, err := h.Pillar()
		if err != nil {
			return "", err
		}
		found = pillar.At(name)
	}
	if profile, _ := found.(*value.Map); profile.Has("driver") {
		return value.Str(profile.At("driver")), nil
	}
	return "", fmt.Errorf("there is no sdb profile %s; add one to the settings or the pillar, as in '%[1]s: {driver: env}'", name)
}

// login lets a job log in to Vault once.
type login struct {
	once   sync.Once
	client *vault.Client
	err    error
}

// fromVault reads PATH?FIELD or PATH/FIELD, or else the whole secret at the path.
func fromVault(h *modules.Host, key string) (value.Value, error) {
	l := modules.Shared[login](h)
	if l.once.Do(func() { l.client, l.err = vault.New(h.Config.Map("vault")) }); l.err != nil {
		return nil, l.err
	}
	path, field, named := strings.Cut(key, "?")
	if slash := strings.LastIndexByte(key, '/'); !named && slash >= 0 {
		path, field = key[:slash], key[slash+1:]
	}
	fields, err := l.client.Read(h.Ctx, path)
	found := fields.At(field)
	if errors.Is(err, fs.ErrNotExist) && !named {
		if fields, err = l.client.Read(h.Ctx, key); err == nil {
			found = fields
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	h.MarkSecret(secret.Leaves(fields)...)
	return found, err
}
