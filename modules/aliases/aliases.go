// Package aliases reads and edits the file of mail aliases. It may import
// modules, modules/file and the packages below them.
package aliases

import (
	"cmp"
	"errors"

	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{listAliases(), getTarget(), hasTarget(), setTarget(), rmAlias()}
}

// Path returns the path of the aliases file, which is the option aliases.file.
func Path(h *modules.Host) (string, error) {
	path, err := h.Call("config.option", function.Positional("aliases.file"))
	return value.Str(path), err
}

// Rebuild has the mail server, if there is one, read the aliases again. A failure
// is only a warning, since some mail programs bring a newaliases that always fails.
func Rebuild(h *modules.Host, warn func(string)) {
	_, err := h.Exec("newaliases")
	if _, missing := errors.AsType[*process.NotFoundError](err); err != nil && !missing {
		warn(err.Error())
	}
}

func read(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	path, err := Path(h)
	if err != nil {
		return nil, err
	}
	content, err := file.Editable(path, true)
	return targetsIn(content), err
}

func edit(h *modules.Host, change textedit.Edit) (bool, error) {
	path, err := Path(h)
	if err != nil {
		return false, err
	}
	diff, err := file.Editor{Path: path, Create: true}.Run(h, change)
	if diff != "" {
		Rebuild(h, func(warning string) { h.Log.Warn(warning) })
	}
	return err == nil, err
}

type aliasArgs struct {
	Alias string `arg:"alias,required" doc:"The local name."`
}

type targetArgs struct {
	aliasArgs
	Target Target `arg:"target,required" doc:"Where its mail goes, or a list."`
}

func listAliases() *modules.Func {
	return modules.Declare(function.Info{
		Name: "aliases.list_aliases", Effect: function.Reads, Output: "yaml", Doc: "Return the target of each mail alias.",
	}, read)
}

func getTarget() *modules.Func {
	return modules.Declare(function.Info{
		Name: "aliases.get_target", Effect: function.Reads, Output: "txt", Doc: "Return the target of a mail alias, or ''.", Example: "postmaster",
	}, func(h *modules.Host, a aliasArgs) (value.Value, error) {
		targets, err := read(h, modules.NoArgs{})
		return cmp.Or(targets.At(a.Alias), value.Value(value.String(""))), err
	})
}

func hasTarget() *modules.Func {
	return modules.Declare(function.Info{
		Name: "aliases.has_target", Effect: function.Reads, Output: "txt", Doc: "Say whether a mail alias has this target.", Example: "postmaster root",
	}, func(h *modules.Host, a targetArgs) (bool, error) {
		targets, err := read(h, modules.NoArgs{})
		return targets.At(a.Alias) == value.String(a.Target.String()), err
	})
}

func setTarget() *modules.Func {
	return modules.Declare(function.Info{
		Name: "aliases.set_target", Output: "txt", Doc: "Set the target of a mail alias, and run newaliases.", Example: "postmaster root",
	}, func(h *modules.Host, a targetArgs) (bool, error) { return edit(h, Setting(a.Alias, a.Target)) })
}

func rmAlias() *modules.Func {
	return modules.Declare(function.Info{
		Name: "aliases.rm_alias", Output: "txt", Doc: "Remove a mail alias, and run newaliases.", Example: "postmaster",
	}, func(h *modules.Host, a aliasArgs) (bool, error) { return edit(h, Removing(a.Alias)) })
}
