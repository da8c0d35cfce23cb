package rabbitmq

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules/rabbitmq"
	"brine/states"
	"brine/states/toolplan"
)

type userArgs struct {
	nameArgs
	Password string      `arg:"password,secret" doc:"The password. Without one, a new user cannot log in by password."`
	Force    bool        `arg:"force" doc:"Set the password on every run, or clear it if none is given."`
	Tags     value.Value `arg:"tags" doc:"All the user's tags, as a list or with spaces between them."`
	Perms    permissions `arg:"perms" doc:"A list of virtual hosts, each with its three patterns: configure, write and read."`
}

type permissions []rabbitmq.Permission

// Takes implements function.Binder.
func (*permissions) Takes() string { return "list of maps" }

// Bind implements function.Binder.
func (p *permissions) Bind(v value.Value) error {
	wrong := errors.New("expected items such as /app: ['.*', '.*', '.*']")
	for _, item := range value.Listed(v) {
		byVHost, isMap := item.(*value.Map)
		if !isMap {
			return wrong
		}
		for vhost, given := range byVHost.All() {
			patterns := value.Strs(value.Listed(given))
			if len(patterns) != 3 {
				return wrong
			}
			*p = append(*p, rabbitmq.Permission{VHost: value.Str(vhost), Configure: patterns[0], Write: patterns[1], Read: patterns[2]})
		}
	}
	return nil
}

func (p permissions) shown() *value.Map {
	shown := value.NewMap(len(p))
	for _, one := range p {
		shown.Set(one.VHost, value.MapOf("configure", one.Configure, "write", one.Write, "read", one.Read))
	}
	return shown
}

func userPresent(c *states.Context, a userArgs) (*states.Change, error) {
	users, err := a.Users(c.Host)
	if err != nil {
		return nil, err
	}
	var steps toolplan.Steps
	tags, exists := users[a.Name]
	would := "Configuration for '%s' will change."
	if !exists {
		would = "User '%s' is set to be created."
		steps.Add("user", "", a.Name, func() error { return a.create(c) })
	} else if err := a.planPassword(c, &steps); err != nil {
		return nil, err
	}
	a.planTags(c, &steps, tags)
	if err := a.planPermissions(c, &steps, exists); err != nil || len(steps) == 0 {
		return states.Unchanged("'%s' is already in the desired state.", a.Name), err
	}
	return steps.Change(fmt.Sprintf(would, a.Name), fmt.Sprintf("'%s' was configured.", a.Name)), nil
}

func (a userArgs) create(c *states.Context) error {
	err := a.WithPassword(c.Host, "add_user", a.Name, cmp.Or(a.Password, rand.Text()))
	if err != nil || a.Password != "" {
		return err
	}
	return a.Control(c.Host, "clear_password", a.Name)
}

func (a userArgs) planPassword(c *states.Context, steps *toolplan.Steps) error {
	if a.Password == "" {
		if a.Force {
			steps.Add("password", "Removed password.", "", func() error { return a.Control(c.Host, "clear_password", a.Name) })
		}
		return nil
	}
	if !a.Force {
		if accepted, err := a.Accepts(c.Host, a.Name, a.Password); accepted || err != nil {
			return err
		}
	}
	steps.Add("password", "", "Set password.", func() error { return a.WithPassword(c.Host, "change_password", a.Name, a.Password) })
	return nil
}

func (a userArgs) planTags(c *states.Context, steps *toolplan.Steps, old []string) {
	wanted := strings.Fields(strings.Join(value.Strs(value.Listed(a.Tags)), " "))
	set := func(tags []string) []string { return slices.Compact(slices.Sorted(slices.Values(tags))) }
	if a.Tags != nil && !slices.Equal(set(old), set(wanted)) {
		steps.Add("tags", old, wanted, func() error { return a.Control(c.Host, "set_user_tags", append([]string{a.Name}, wanted...)...) })
	}
}

func (a userArgs) planPermissions(c *states.Context, steps *toolplan.Steps, exists bool) (err error) {
	var old permissions
	if exists && len(a.Perms) > 0 {
		if old, err = a.Permissions(c.Host, a.Name); err != nil {
			return err
		}
	}
	lacking := slices.DeleteFunc(slices.Clone(a.Perms), func(p rabbitmq.Permission) bool { return slices.Contains(old, p) })
	if len(lacking) == 0 {
		return nil
	}
	steps.Add("perms", old.shown(), lacking.shown(), func() (err error) {
		for i := 0; i < len(lacking) && err == nil; i++ {
			err = a.Permit(c.Host, a.Name, lacking[i])
		}
		return err
	})
	return nil
}

func userAbsent(c *states.Context, a nameArgs) (*states.Change, error) {
	users, err := a.Users(c.Host)
	if _, exists := users[a.Name]; !exists {
		return states.Unchanged("The user '%s' is not present.", a.Name), err
	}
	return a.step("The user '%s' will be removed.", "The user '%s' was removed.", value.MapOf("name", value.MapOf("old", a.Name, "new", "")),
		func() error { return a.Control(c.Host, "delete_user", a.Name) }), nil
}
