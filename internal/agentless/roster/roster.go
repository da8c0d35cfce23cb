// Package roster reads Salt's list of the hosts to reach over SSH. It may import
// openssh, keys, render, config and the packages below them.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/config"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
)

// Roster holds an entry for each id. An entry is checked when it is used, so a faulty one stops no job for others.
type Roster struct {
	config  *config.Config
	entries map[string]entry
}

type entry struct {
	pos  source.Pos
	keys value.Value // a map, or the host's name
	host string      // unless the keys name one
}

// Renderer turns a file into data.
type Renderer func(render.Template) (value.Value, error)

// Load reads the rosters that the setting roster names.
func Load(c *config.Config, data Renderer) (r *Roster, err error) {
	r = &Roster{c, map[string]entry{}}
	for kind := range strings.SplitSeq(c.Text("roster"), ",") {
		switch kind {
		case "flat":
			err = r.readFlat(cmp.Or(c.Text("roster_file"), c.Path("config_dir", "roster")), data)
		case "dir":
			err = r.readDir(cmp.Or(c.Text("roster_dir"), c.Path("config_dir", "roster.d")), data)
		default:
			err = fmt.Errorf("Brine reads the rosters flat and dir, and not %s", kind)
		}
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// OfAddress returns a roster of one host, which is given as USER@HOST. That is its id too.
func OfAddress(c *config.Config, address string) *Roster {
	user, host, _ := strings.Cut(address, "@")
	return &Roster{c, map[string]entry{host: {source.Pos{File: address}, value.MapOf("user", user), host}}}
}

func read(path string, data Renderer) (*value.Map, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no roster at %s; list the hosts there, as in 'web1: 192.0.2.1', or name a file with --roster-file", path)
	} else if err != nil {
		return nil, err
	}
	rendered, err := data(render.Template{Text: source.Text{File: path, Content: string(content)}, Env: "base"})
	keys, isMap := rendered.(*value.Map)
	if err == nil && rendered != nil && !isMap {
		err = source.Errorf(source.Pos{File: path, Line: 1}, "a roster is a map, and this is a %s", rendered.TypeName())
	}
	return keys, err
}

func (r *Roster) readFlat(path string, data Renderer) error {
	hosts, err := read(path, data)
	for id, keys := range hosts.All() {
		r.entries[value.Str(id)] = entry{hosts.Pos(id), keys, value.Str(id)}
	}
	return err
}

// readDir takes each file for the entry of the host that it is named after.
func (r *Roster) readDir(dir string, data Renderer) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		id, path := file.Name(), filepath.Join(dir, file.Name())
		if file.IsDir() || strings.HasPrefix(id, ".") {
			continue
		}
		keys, err := read(path, data)
		if err != nil {
			return err
		}
		r.entries[id] = entry{source.Pos{File: path, Line: 1}, keys, strings.TrimSuffix(id+"."+r.config.Text("roster_domain"), ".")}
	}
	return err
}

// IDs returns them sorted.
func (r *Roster) IDs() []string { return slices.Sorted(maps.Keys(r.entries)) }

// Addresses returns the address of each host, below the file that lists it.
func (r *Roster) Addresses() (*value.Map, error) {
	listing := value.NewMap(1)
	for _, id := range r.IDs() {
		host, err := r.Host(id)
		if err != nil {
			return nil, err
		}
		listing.Merge(value.MapOf(r.entries[id].pos.File, value.MapOf(id, host.Login.Host)), false)
	}
	return listing, nil
}
