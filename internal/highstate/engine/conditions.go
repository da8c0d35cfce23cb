package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// checkConditions sets Guarded if onlyif, unless or creates keeps the state from running.
func (c *call) checkConditions() error {
	var comments []string
	for _, key := range []string{"onlyif", "unless"} {
		if entries, given := c.global(key); given && entries != nil {
			holds, err := c.allHold(key, value.Listed(entries))
			if err != nil {
				return &source.Error{Pos: c.pos(key), Err: fmt.Errorf("%s: %w", key, err)}
			}
			c.Guarded = c.Guarded || holds == (key == "unless")
			comments = append(comments, fmt.Sprintf("%s condition is %t", key, holds))
		}
	}
	if paths, given := c.global("creates"); given {
		comment, exist := c.allExist(paths)
		c.Guarded, comments = c.Guarded || exist, append(comments, comment)
	}
	c.Comment = strings.Join(comments, "\n")
	return nil
}

// allHold says whether every entry of onlyif or unless is true. What is no condition lets the state run.
func (c *call) allHold(key string, entries []value.Value) (holds bool, err error) {
	holds = key == "onlyif"
	for _, entry := range entries {
		switch call, _ := entry.(*value.Map); {
		case call.Has("fun"):
			holds, err = c.functionHolds(call.Copy())
		case value.TypeName(entry) == "bool":
			holds = value.Truth(entry)
		case entry == value.String(""):
			err = errors.New("the command is empty; did a template leave it out?")
		case value.TypeName(entry) == "str":
			holds, err = c.commandHolds(key, entry)
		default:
			c.warnAt(key, "%s takes commands and calls with fun, so a value of type %s let the state run; quote a command", key, value.TypeName(entry))
			return key == "onlyif", nil
		}
		if err != nil || !holds {
			break
		}
	}
	return holds, err
}

func (c *call) commandHolds(key string, command value.Value) (bool, error) {
	options := c.commandOptions()
	holds, err := c.succeeds(command, options)
	switch {
	case err == nil || c.host.Ctx.Err() != nil:
		return holds, err
	case c.forecast.Pending():
		// The folder or the user that the command needs may be on its way.
		return false, errUnknown{err}
	case key == "onlyif":
		// That its folder or its user exists is part of what onlyif asks.
		c.warnAt(key, "the state was skipped, because its onlyif command could not be run: %v", err)
		return false, nil
	case options.Has("cwd") && c.succeedsInEmptyFolder(command, options):
		// The work is done, and the folder in which it was done has been cleared away.
		return true, nil
	}
	return false, err
}

func (c *call) succeedsInEmptyFolder(command value.Value, options *value.Map) bool {
	folder, err := os.MkdirTemp("", "brine-unless-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(folder)
	// The command may run as another user.
	if err := os.Chmod(folder, 0o755); err != nil {
		return false
	}
	options.Set("cwd", value.String(folder))
	holds, err := c.succeeds(command, options)
	return holds && err == nil
}

// errUnknown is an error that the pending steps of a dry run may do away with.
type errUnknown struct{ error }

// commandOptions returns the arguments of the state that also hold for its conditions.
func (c *call) commandOptions() *value.Map {
	options := value.NewMap(0)
	excluded := value.Strs(value.Listed(c.node.Args.At("cmd_opts_exclude")))
	for _, key := range []string{"cwd", "runas", "env", "prepend_path", "umask", "timeout", "success_retcodes", "shell"} {
		if v := c.node.Args.At(key); v != nil && !slices.Contains(excluded, key) {
			options.Set(key, value.Copy(v))
		}
	}
	// The shell of user.present may be one that refuses every command.
	if shell := filepath.Base(value.Str(options.At("shell"))); shell == "nologin" || shell == "false" {
		options.Delete("shell")
	}
	return options
}

func (c *call) succeeds(command value.Value, options *value.Map) (bool, error) {
	host := *c.host
	host.Live = nil
	options.Set("python_shell", value.Bool(true))
	options.Set("ignore_retcode", value.Bool(true))
	status, err := host.Evaluate("cmd.retcode", function.Args{Positional: []value.Value{command}, Keywords: options})
	return status == value.Int(0), err
}

func (c *call) functionHolds(keywords *value.Map) (bool, error) {
	if err := c.fillSlots(keywords); err != nil {
		return false, err
	}
	name, positional, path := keywords.At("fun"), keywords.At("args"), keywords.At("get_return")
	for _, key := range []string{"fun", "args", "get_return"} {
		keywords.Delete(key)
	}
	result, err := c.host.Call(value.Str(name), function.Args{Positional: value.Listed(positional), Keywords: keywords})
	if _, exited := errors.AsType[modules.Exit](err); exited {
		return false, nil
	}
	if err != nil {
		return false, c.mayPass(value.Str(name), err)
	}
	if value.Truth(path) {
		result, _ = value.Traverse(result, value.Str(path), ":")
	}
	return value.Truth(result), nil
}

// mayPass marks the error of an execution function that a dry run has called too early.
func (c *call) mayPass(name string, err error) error {
	if c.forecast.Pending() && c.host.Has(name) {
		return errUnknown{err}
	}
	return err
}

func (c *call) allExist(creates value.Value) (comment string, exist bool) {
	absent := func(path string) bool {
		_, err := os.Stat(path)
		return !c.forecast.Exists(states.Path, filepath.Clean(path), err == nil)
	}
	if creates == nil || slices.ContainsFunc(value.Strs(value.Listed(creates)), absent) {
		return "Creates files not found", false
	}
	if _, isList := value.Items(creates); isList {
		return "All files in creates exist", true
	}
	return value.Str(creates) + " exists", true
}
