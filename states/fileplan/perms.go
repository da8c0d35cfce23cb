package fileplan

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
)

// Owner is the parameters user and group. A state's parameters embed it.
type Owner struct {
	User  string `arg:"user" alias:"owner" doc:"The owner, by name or uid."`
	Group string `arg:"group" doc:"The group, by name or gid."`
}

// Perms are the user, group and mode that something is to have. What is not stated is left alone.
type Perms struct {
	user, group holder
	Mode        file.Mode
}

// A holder is a user or a group. The zero holder is an unstated one.
type holder struct {
	name  string // as it was given, if it was
	id    int
	known bool // whether id is: a pending user has none yet
}

// A roster is the users or the groups.
type roster struct {
	kind   states.Kind
	label  string
	idOf   func(string) (int, error)
	nameOf func(int) string
	own    func() int
}

var (
	users  = roster{states.User, "User", account.UID, account.UserName, os.Geteuid}
	groups = roster{states.Group, "Group", account.GID, account.GroupName, os.Getegid}
)

// Perms looks up the user and the group. One that neither exists nor is forecast is a *states.MissingError.
func (o Owner) Perms(c *states.Context, mode file.Mode) (Perms, error) {
	perms := Perms{Mode: mode}
	var missing []string
	var err error
	if perms.user, err = users.find(c, o.User, &missing); err == nil {
		perms.group, err = groups.find(c, o.Group, &missing)
	}
	if err == nil && missing != nil {
		err = states.Missing("%s", strings.Join(missing, " "))
	}
	return perms, err
}

func (r roster) find(c *states.Context, name string, missing *[]string) (holder, error) {
	if name == "" {
		return holder{}, nil
	}
	id, err := r.idOf(name)
	if err != nil && !account.IsNotFound(err) {
		return holder{}, err
	}
	if !c.Forecast.Exists(r.kind, name, err == nil) {
		*missing = append(*missing, r.label+" "+name+" is not available")
	}
	return holder{name, id, err == nil}, nil
}

// foreseen returns the holder that an effect names.
func (r roster) foreseen(name string) holder {
	if name == "" {
		return r.self()
	}
	id, err := r.idOf(name)
	return holder{name, id, err == nil}
}

func (r roster) self() holder { return holder{id: r.own(), known: true} }

func (h holder) stated() bool { return h.known || h.name != "" }

func (h holder) differsFrom(actual holder) bool {
	if h.known && actual.known {
		return h.id != actual.id
	}
	return h.stated() && h.name != actual.name
}

func (h holder) nameBy(r roster) string {
	if h.name == "" && h.known {
		return r.nameOf(h.id)
	}
	return h.name
}

// reported is how changes show a holder: as it was given, by name or by number.
func (h holder) reported(r roster) value.Value {
	if h.name == strconv.Itoa(h.id) {
		return value.Int(h.id)
	}
	return value.String(h.nameBy(r))
}

// WithMode returns the same user and group with another mode.
func (p Perms) WithMode(mode file.Mode) Perms { return Perms{p.user, p.group, mode} }

// WithoutGroup returns the same user and mode.
func (p Perms) WithoutGroup() Perms { return Perms{user: p.user, Mode: p.Mode} }

// Numbers returns the Perms for a step that is being taken, by when every user and group exists.
func (p Perms) Numbers() file.Perms {
	numbers := file.Perms{Mode: p.Mode.Bits()}
	if p.user.known {
		numbers.UID = &p.user.id
	}
	if p.group.known {
		numbers.GID = &p.group.id
	}
	return numbers
}

// Differences returns the "user", "group" and "mode" that e lacks, or nil. A link has no mode.
func (p Perms) Differences(e Entry) (changes *value.Map) {
	note := func(key string, v value.Value) {
		if changes == nil {
			changes = value.NewMap(3)
		}
		changes.Set(key, v)
	}
	if p.user.differsFrom(e.user) {
		note("user", p.user.reported(users))
	}
	if p.group.differsFrom(e.group) {
		note("group", p.group.reported(groups))
	}
	if bits := p.Mode.Bits(); bits != nil && !e.IsLink() && *bits != e.Mode&file.ModeBits {
		note("mode", value.String(p.Mode))
	}
	return changes
}

// appliedTo returns e as it would be with these Perms.
func (p Perms) appliedTo(e Entry) Entry {
	if p.user.stated() {
		e.user = p.user
	}
	if p.group.stated() {
		e.group = p.group
	}
	if p.Mode != "" && !e.IsLink() {
		e.Mode = e.Mode.Type() | *p.Mode.Bits()
	}
	return e
}

// fresh returns the entry that Brine would make at path before giving it any Perms.
func fresh(path string, mode fs.FileMode) Entry {
	return Entry{Path: path, Exists: true, Mode: mode, user: users.self(), group: groups.self()}
}

// SetPerms plans to give an entry that exists these Perms, and returns their Differences.
func (p *Plan) SetPerms(e Entry, perms Perms) *value.Map {
	changes := perms.Differences(e)
	if changes != nil {
		p.doIn(e.Path, perms.Numbers().SetIn, perms.appliedTo(e).Effect(states.Update))
	}
	return changes
}
