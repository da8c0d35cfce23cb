package roster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"brine/internal/agentless/openssh"
	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
	"brine/keys"
)

// Host is an entry with its defaults filled in.
type Host struct {
	ID    string
	Login openssh.Login
	// Settings are those of its minion. Grains are the operator's word, which the host cannot contradict.
	Settings, Grains *value.Map

	Dir      string // below which the program is kept; "" for the usual place
	KeepsDir bool   // whatever ssh_wipe says
	Path     string // the job's PATH, in which $PATH stands for the login's
	Umask    *fs.FileMode
}

// draft is a Host while its keys are read.
type draft struct {
	Host
	reach
}

// defaultedKeys have their defaults in the settings of the same names after "ssh_".
const defaultedKeys = "user port passwd priv priv_passwd timeout sudo sudo_user identities_only " +
	"keepalive keepalive_interval keepalive_count_max remote_port_forwards"

// Host checks the entry of one of the IDs.
func (r *Roster) Host(id string) (*Host, error) {
	e := r.entries[id]
	if err := keys.CheckID(id); err != nil {
		return nil, source.Errorf(e.pos, "%w", err)
	}
	given, err := r.withDefaults(e)
	if err != nil {
		return nil, source.Errorf(e.pos, "%s: %w", id, err)
	}
	d := &draft{Host: Host{ID: id}}
	readers := d.readers()
	var faults []error
	for key, v := range given.All() {
		name := value.Str(key)
		err := fmt.Errorf("there is no such key in a roster%s", spell.Hint(name, slices.Sorted(maps.Keys(readers))))
		if read, known := readers[name]; known {
			err = read(v)
		}
		if err != nil {
			faults = append(faults, source.Errorf(cmp.Or(given.Pos(key), e.pos), "%s: %s: %w", id, name, err))
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	if err := errors.Join(d.finishLogin(&d.Login, r.config), d.finishSettings(r.config)); err != nil {
		return nil, source.Errorf(e.pos, "%s: %w", id, err)
	}
	return &d.Host, nil
}

func (r *Roster) withDefaults(e entry) (*value.Map, error) {
	given := value.MapOf("host", e.host, "ssh_options", r.config.Texts("ssh_options"))
	for name := range strings.FieldsSeq(defaultedKeys) {
		setting, _ := r.config.Get("ssh_" + name)
		given.Set(name, setting)
	}
	given.Update(r.config.Map("roster_defaults"))
	switch keys := e.keys.(type) {
	case nil:
	case *value.Map:
		given.Update(keys)
	case value.String:
		given.Set("host", keys)
	default:
		return nil, errors.New("an entry is an address, or a map with keys such as host and user")
	}
	return given, nil
}

func into[T any](target *T) func(value.Value) error {
	return func(v value.Value) error { return function.Convert(target, v) }
}

func lacking(advice string) func(value.Value) error {
	return func(v value.Value) error {
		if value.Truth(v) {
			return errors.New("Brine does not have this feature of salt-ssh; " + advice)
		}
		return nil
	}
}

func (d *draft) readers() map[string]func(value.Value) error {
	return map[string]func(value.Value) error{
		"host": into(&d.Login.Host), "user": into(&d.Login.User), "port": into(&d.Login.Port), "timeout": into(&d.timeout),
		"passwd": into(&d.Login.Password), "priv": into(&d.Login.KeyFile), "priv_passwd": into(&d.Login.Passphrase),
		"sudo": into(&d.sudo), "sudo_user": into(&d.sudoUser), "identities_only": into(&d.identitiesOnly),
		"ssh_options": into(&d.options), "remote_port_forwards": into(&d.forwards),
		"keepalive": into(&d.keepAlive), "keepalive_interval": into(&d.aliveInterval), "keepalive_count_max": into(&d.aliveCount),
		"minion_opts": into(&d.Settings), "grains": into(&d.Grains),
		"thin_dir": d.readDir, "disable_wipe": into(&d.KeepsDir), "set_path": into(&d.Path), "cmd_umask": d.readUmask,

		"tty":                 lacking("sudo gets its password without a terminal, so remove this key, and requiretty from sudoers"),
		"ssh_pre_flight":      lacking("a host needs no Python, and -r runs any other preparation"),
		"ssh_pre_flight_args": lacking("remove it with ssh_pre_flight"),
		"mine_functions":      lacking("only a master has a mine"),
		"winrm":               lacking("hosts run Linux"),
	}
}

func (d *draft) readDir(v value.Value) error {
	if err := function.Convert(&d.Dir, v); err != nil || d.Dir != "" && !path.IsAbs(d.Dir) {
		return errors.New("it must be an absolute path")
	}
	return nil
}

// readUmask takes only text, because nobody can tell whether the number 63 was meant as octal.
func (d *draft) readUmask(v value.Value) error {
	if v == nil {
		return nil
	}
	mask, err := strconv.ParseUint(value.Str(v), 8, 9)
	if _, isText := v.(value.String); !isText || err != nil {
		return errors.New("write it in octal and in quotes, as in '027'")
	}
	d.Umask = new(fs.FileMode(mask))
	return nil
}

func (d *draft) finishSettings(c *config.Config) error {
	settings, grains := value.NewMap(0), value.NewMap(0)
	settings.Update(c.Map("ssh_minion_opts"))
	settings.Update(d.Settings)
	checked, _, err := config.New(config.Minion, nil).Override(settings)
	if err != nil {
		return fmt.Errorf("minion_opts: %w", err)
	}
	for _, layer := range []*value.Map{checked.Map("grains"), c.Map("ssh_grains"), d.Grains} {
		grains.Update(layer)
	}
	if settings.Set("id", value.String(d.ID)); grains.Len() > 0 {
		settings.Set("grains", grains)
	}
	d.Settings, d.Grains = settings, grains
	return nil
}
