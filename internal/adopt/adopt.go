// Package adopt turns what a host already has into states: a minion describes
// it, and ctl checks that description and writes it into the tree. It may
// import modules and the packages below them.
package adopt

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/secret"
	"brine/internal/spell"
	"brine/internal/value"
	"brine/modules"
)

// Function is what ctl calls on the minion.
const Function = "state.describe"

// Limits of one import.
const (
	maxItems   = 5000
	maxContent = 64 << 20
)

// Item is one state.
type Item struct {
	Function string     `value:"function"`
	Name     string     `value:"name"`
	Args     *value.Map `value:"arguments"`
	Content  []byte     `value:"content,omitempty"` // of a file or a crontab
	// Withheld says which kind of secret has stayed on the minion: the content, or a user's password.
	Withheld string `value:"withheld,omitempty"`
}

// Description is a minion's answer.
type Description struct {
	Items []Item   `value:"states"`
	Notes []string `value:"notes"`
}

type kind struct {
	name     string
	describe func(d *describer, name string) error
	// functions are the states that a minion may answer with.
	functions []string
}

var kinds = []kind{
	{"file", (*describer).path, []string{"file.managed", "file.directory", "file.symlink"}},
	{"pkg", (*describer).pkg, []string{"pkg.installed"}},
	{"service", (*describer).service, []string{"service.running", "service.dead"}},
	{"user", (*describer).user, []string{"user.present", "group.present"}},
	{"group", (*describer).group, []string{"group.present"}},
	{"cron", (*describer).crontab, []string{"cron.present", "cron.env_present", "cron.file"}},
	{"sysctl", (*describer).sysctl, []string{"sysctl.present"}},
}

// Kinds lists what can be imported.
func Kinds() (names []string) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

func kindOf(name string) (kind, error) {
	switch name {
	case "folder", "directory":
		name = "file"
	case "package":
		name = "pkg"
	}
	if at := slices.Index(Kinds(), name); at >= 0 {
		return kinds[at], nil
	}
	return kind{}, fmt.Errorf("the kinds are %s, and %s is none%s", strings.Join(Kinds(), ", "), name, spell.Hint(name, Kinds()))
}

type describeArgs struct {
	Kind  string   `arg:"kind,required" doc:"file, pkg, service, user, group, cron or sysctl."`
	Names []string `arg:"names,required" doc:"Paths or names; for cron, users."`
}

// Functions returns the function that describes.
func Functions() []*modules.Func {
	return []*modules.Func{modules.Declare(function.Info{
		Name: Function, Example: "user deploy", Effect: function.Reads,
		Doc: "Describe things on the host as states, without password hashes and private keys.\n'ctl import' writes them into the tree.",
	}, describe)}
}

type describer struct {
	Description
	host    *modules.Host
	secrets *secret.Masker // of the pillar
	size    int64
	seen    map[string]bool // paths
}

func describe(h *modules.Host, a describeArgs) (Description, error) {
	k, err := kindOf(a.Kind)
	if err != nil {
		return Description{}, err
	}
	if _, err := h.Pillar(); err != nil {
		return Description{}, err
	}
	d := &describer{host: h, secrets: secret.NewMasker(h.Secrets()), seen: map[string]bool{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(a.Names))) {
		if err := k.describe(d, name); err != nil {
			return Description{}, err
		}
	}
	return d.Description, nil
}

// add returns the new item, which is good until the next.
func (d *describer) add(function, name string, args ...any) *Item {
	d.Items = append(d.Items, Item{Function: function, Name: name, Args: value.MapOf(args...)})
	return &d.Items[len(d.Items)-1]
}

func (d *describer) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}
