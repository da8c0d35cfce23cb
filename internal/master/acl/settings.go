package acl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/source"
	"brine/internal/value"
	"brine/targeting"
)

// New reads the rules in a master's settings.
func New(c *config.Config) (r *Rules, err error) {
	r = &Rules{permissive: c.Bool("permissive_acl")}
	if r.accounts, err = readSections(c, c.Map("publisher_acl"), false); err != nil {
		return nil, err
	}
	users, _ := c.Map("external_auth").At("file").(*value.Map) // package eauth refuses all else
	if r.externals, err = readSections(c, users, true); err != nil {
		return nil, err
	}
	bans := c.Map("publisher_acl_blacklist")
	for key, entries := range bans.All() {
		list, known := map[string]*[]string{"users": &r.bannedUsers, "modules": &r.bannedFunctions}[value.Str(key)]
		if !known || function.Convert(list, entries) != nil {
			return nil, source.Errorf(bans.Pos(key), "publisher_acl_blacklist takes two lists of names, users and modules, and not %s", key)
		}
	}
	return r, nil
}

func readSections(c *config.Config, users *value.Map, external bool) (sections []section, err error) {
	for user, entries := range users.All() {
		s := section{user: value.Str(user), written: value.Listed(entries)}
		if external && strings.HasPrefix(s.user, "^") { // an option of the back end
			continue
		}
		for _, entry := range s.written {
			err = cmp.Or(err, s.addEntry(entry, c.Map("nodegroups")))
		}
		switch {
		case external && strings.HasSuffix(s.user, "%"):
			err = errors.New("an htpasswd file has no groups; name the users, or write a pattern for their names")
		case !external && slices.ContainsFunc(s.grants, func(g grant) bool { return g.scope != "" }):
			err = errors.New("only root and the master's own user may use runners and change keys; remove the entries that start with @")
		}
		if err != nil {
			return nil, source.Errorf(users.Pos(user), "%s: %s: %w", settingOf(control.Caller{External: external}), user, err)
		}
		sections = append(sections, s)
	}
	return sections, nil
}

// addEntry reads a function, a scope such as "@runner", or a map from targets and scopes to lists of functions.
func (s *section) addEntry(entry value.Value, nodegroups *value.Map) (err error) {
	byTarget, isMap := entry.(*value.Map)
	if !isMap {
		if scope, onMaster := strings.CutPrefix(value.Str(entry), "@"); onMaster && scope != "" {
			return s.addFunction(grant{scope: scope}, value.String(".*"))
		}
		return s.addFunction(grant{}, entry)
	}
	for target, functions := range byTarget.All() {
		if _, limitsArguments := functions.(*value.Map); limitsArguments {
			return fmt.Errorf("%s: expected a list of functions; to limit a function's arguments, put it below a target such as '*'", target)
		}
		var g grant
		if scope, onMaster := strings.CutPrefix(value.Str(target), "@"); onMaster && scope != "" {
			g.scope = scope
		} else if target != value.String("*") {
			if g.minions, err = targeting.Parse(targeting.Compound, value.Str(target), targeting.Options{Nodegroups: nodegroups}); err != nil {
				return err
			}
		}
		for _, f := range value.Listed(functions) {
			if err := s.addFunction(g, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// addFunction reads a regular expression, or a map from one to its "args" and "kwargs".
func (s *section) addFunction(g grant, entry value.Value) error {
	limited, isMap := entry.(*value.Map)
	if !isMap {
		limited = value.MapOf(value.Str(entry), nil)
	}
	for name, body := range limited.All() {
		if g.function = value.Str(name); strings.HasPrefix(g.function, "@") {
			return fmt.Errorf("%s is not a function; a right to runners or keys stands by itself, and not below a target", name)
		}
		var limits *value.Map
		_, err := pattern.Compile(g.function, 0)
		err = errors.Join(err, function.Convert(&limits, body), function.Convert(&g.args, limits.At("args")), function.Convert(&g.keywords, limits.At("kwargs")))
		for _, key := range limits.Names() {
			if key != "args" && key != "kwargs" {
				err = fmt.Errorf("expected args or kwargs, and not %s", key)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		s.grants = append(s.grants, g)
	}
	return nil
}
