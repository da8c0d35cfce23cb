package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/pflag"

	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// applySaltfile sets the flags that a Saltfile names for salt-ssh and the command line does not. Its other entries are settings.
func applySaltfile(path string, flags *pflag.FlagSet) (settings *value.Map, err error) {
	entries, err := readSaltfile(path)
	settings = value.NewMap(0)
	for key, entry := range entries.All() {
		name := value.Str(key)
		if name == "ssh_askpass" {
			name = "askpass"
		}
		if flag := flags.Lookup(name); flag == nil {
			settings.SetAt(key, entry, entries.Pos(key))
		} else if !flag.Changed && entry != nil && flags.Set(name, value.Str(entry)) != nil {
			return nil, source.Errorf(entries.Pos(key), "%s cannot be %s", name, value.Repr(entry))
		}
	}
	return settings, err
}

func readSaltfile(path string) (entries *value.Map, err error) {
	if path == "" {
		if path, err = findSaltfile(); path == "" {
			return nil, err
		}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, err := yaml.Load(source.Text{File: path, Content: string(content)})
	commands, isMap := data.(*value.Map)
	if isMap {
		data = commands.At("salt-ssh")
		entries, isMap = data.(*value.Map)
	}
	if err == nil && data != nil && !isMap {
		err = source.Errorf(source.Pos{File: path, Line: 1}, `expected "salt-ssh:" with entries below it`)
	}
	return entries, err
}

// findSaltfile refuses another user's, because it can name programs to run.
func findSaltfile() (string, error) {
	for _, path := range []string{"Saltfile", filepath.Join(os.Getenv("HOME"), ".salt", "Saltfile")} {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
			return "", fmt.Errorf("%s belongs to another user; if you trust it, name it with --saltfile", path)
		}
		return path, nil
	}
	return "", nil
}
