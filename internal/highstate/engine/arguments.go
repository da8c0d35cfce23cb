package engine

import (
	"io/fs"
	"strconv"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/source"
	"brine/internal/value"
	"brine/states"
)

// isGlobal says whether an argument is the engine's, and so is valid on any state.
func isGlobal(key string) bool {
	switch key {
	case "name":
		return false
	case "onlyif", "unless", "creates", "check_cmd", "cmd_opts_exclude", "retry", "failhard", "parallel", "order", "name_order",
		"runas", "runas_password", "umask", "saltenv", "reload_modules", "force_reload_modules", "reload_grains", "reload_pillar",
		"aggregate", "fire_event", "onfail_stop", "protect", "fun", "state":
		return true
	}
	return strings.HasPrefix(key, "__") || compile.IsRequisite(key)
}

func (c *call) flag(key string) bool { return value.Truth(c.node.Args.At(key)) }

// global returns a global argument, unless one of Brine's functions declares it and so honours it by itself.
func (c *call) global(key string) (value.Value, bool) {
	v, given := c.node.Args.Get(key)
	return v, given && (c.function.Param(key) == nil || c.function.External)
}

func (c *call) pos(key string) source.Pos { return c.node.Args.Pos(value.String(key)) }

func (c *call) warnAt(key, format string, args ...any) {
	c.warn(source.Errorf(c.pos(key), format, args...).Error())
}

// Cautions returns the warnings about a state's global arguments.
func Cautions(c *compile.Chunk) (warnings []error) {
	warn := func(key, format string, args ...any) {
		warnings = append(warnings, source.Errorf(c.Args.Pos(value.String(key)), format, args...))
	}
	if stop, given := c.Args.Get("onfail_stop"); given && !value.Truth(stop) {
		warn("onfail_stop", "onfail_stop has no effect: a failed state always fails the run")
	}
	if user := runAs(c); value.Truth(user) && c.Args.At("runas") == nil {
		warn("user", "the command runs as %s, whereas Salt 3006 ignores user and runs it as the minion's; write runas", value.Str(user))
	}
	return warnings
}

// runAs returns the user of a state's commands. That of a cmd state may be in
// user, the former name of runas: what was meant for another must not run as root.
func runAs(c *compile.Chunk) value.Value {
	if runas := c.Args.At("runas"); runas != nil || c.Module != "cmd" {
		return runas
	}
	if user := c.Args.At("user"); user != value.String("root") {
		return user
	}
	return nil
}

// keywords returns the function's own copy of its arguments, with the slots filled.
func (c *call) keywords() (*value.Map, error) {
	keywords := Keywords(c.node.Args, c.function)
	return keywords, c.fillSlots(keywords)
}

// Keywords returns a copy of those of a state's arguments that go to its function.
func Keywords(args *value.Map, f *states.Func) *value.Map {
	keywords := value.NewMap(args.Len())
	for key, v := range args.All() {
		if name := value.Str(key); !isGlobal(name) || f.Param(name) != nil {
			keywords.SetAt(key, value.Copy(v), args.Pos(key))
		}
	}
	return keywords
}

// enterScope gives the call a host with the state's environment, user and umask.
func (c *call) enterScope(env string) error {
	runas, umask := runAs(c.node.Chunk), c.node.Args.At("umask")
	if (env == "" || env == c.host.Saltenv) && runas == nil && umask == nil {
		return nil
	}
	host := *c.host
	if c.host = &host; env != "" {
		host.Saltenv = env
	}
	if value.Truth(runas) {
		host.Process.RunAs = value.Str(runas)
	}
	if umask != nil {
		bits, err := strconv.ParseUint(strings.TrimPrefix(value.Str(umask), "0o"), 8, 9)
		if err != nil {
			return source.Errorf(c.pos("umask"), "Invalid umask: %s; give up to three octal digits, such as 022", value.Str(umask))
		}
		host.Process.Umask = new(fs.FileMode(bits))
	}
	return nil
}
