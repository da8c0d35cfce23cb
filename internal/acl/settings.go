package acl

import (
	"errors"
	"fmt"
	"strings"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/source"
	"brine/internal/value"
	"brine/targeting"
)

// New reads the rules in a master's settings.
func New(c *config.Config) (*Rules, error) {
	r := &Rules{}
	users := c.Map("publisher_acl")
	for user, entries := range users.All() {
		for _, entry := range value.Listed(entries) {
			if err := r.addEntry(grant{user: value.Str(user)}, entry, c.Map("nodegroups")); err != nil {
				return nil, source.Errorf(users.Pos(user), "publisher_acl: %s: %w", user, err)
			}
		}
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

// addEntry reads a function, or a map from targets to lists of functions.
func (r *Rules) addEntry(g grant, entry value.Value, nodegroups *value.Map) (err error) {
	byTarget, isMap := entry.(*value.Map)
	if !isMap {
		return r.addFunction(g, entry)
	}
	for target, functions := range byTarget.All() {
		if _, limitsArguments := functions.(*value.Map); limitsArguments {
			return fmt.Errorf("%s: expected a list of functions; to limit a function's arguments, put it below a target such as '*'", target)
		}
		if g.minions = nil; target != value.String("*") {
			if g.minions, err = targeting.Parse(targeting.Compound, value.Str(target), targeting.Options{Nodegroups: nodegroups}); err != nil {
				return err
			}
		}
		for _, f := range value.Listed(functions) {
			if err := r.addFunction(g, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// addFunction reads a regular expression, or a map from one to its "args" and "kwargs".
func (r *Rules) addFunction(g grant, entry value.Value) error {
	limited, isMap := entry.(*value.Map)
	if !isMap {
		limited = value.MapOf(value.Str(entry), nil)
	}
	for name, body := range limited.All() {
		if g.function = value.Str(name); strings.HasPrefix(g.function, "@") {
			return fmt.Errorf("%s: only root and the master's own user may use runners and change keys; remove this entry", name)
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
		r.grants = append(r.grants, g)
	}
	return nil
}
