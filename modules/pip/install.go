package pip

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/json"
	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/handout"
)

// Install runs pip install.
func Install(h *modules.Host, pkgs []string, o Options) (process.Result, error) {
	args, env := o.arguments(h)
	return o.runOn(h, append(argv.List{"install"}, args...), env, pkgs)
}

// WouldInstall asks pip whether Install would do anything. It needs pip 22.2.
func WouldInstall(h *modules.Host, pkgs []string, o Options) (bool, error) {
	o.Log = ""
	args, env := o.arguments(h)
	args = slices.Concat([]string{"install"}, args, []string{"--dry-run", "--quiet", "--no-cache-dir", "--report=-"})
	result, err := o.runOn(h, args, append(env, "PYTHONDONTWRITEBYTECODE=1"), pkgs)
	if err != nil {
		return false, err
	}
	report, err := json.Load(source.Text{Content: result.Stdout})
	wanted, _ := value.Step(report, "install")
	return value.Truth(wanted), err
}

// Uninstall runs pip uninstall.
func Uninstall(h *modules.Host, pkgs []string, o Options) (process.Result, error) {
	return o.runOn(h, argv.List{"uninstall", "--yes"}, o.settings(h), pkgs)
}

// runOn runs pip on packages, editable ones and requirements files. URLs with credentials go in a file.
func (o Options) runOn(h *modules.Host, args, env argv.List, pkgs []string) (result process.Result, err error) {
	if err := argv.CheckOperands(pkgs...); err != nil {
		return result, err
	}
	files, err := o.ReadFiles(h, o.Requirements)
	if err != nil {
		return result, err
	}
	const privateFile = "private.txt"
	add := func(option, operand string) {
		if hasCredentials(operand) {
			files.copies[privateFile] += option + operand + "\n"
		} else {
			args.Add(option + operand)
		}
	}
	for _, pkg := range pkgs {
		add("", pkg)
	}
	for _, project := range o.Editable {
		add("--editable=", project)
	}
	for _, name := range files.top {
		if hasCredentials(name) {
			add("--requirement=", name)
		}
	}
	if files.top = slices.DeleteFunc(files.top, hasCredentials); files.copies[privateFile] != "" {
		files.top = append(files.top, privateFile)
	}
	err = handout.With(h, o.User, files.copies, func(folder string) error {
		for _, name := range files.top {
			if _, copied := files.copies[name]; copied {
				name = filepath.Join(folder, name)
			}
			args.Set("--requirement", name)
		}
		result, err = o.run(h, env, args...)
		return err
	})
	return result, err
}

// Upgrades returns the newest version of each package that is behind, as "VERSION [TYPE]".
func (e Env) Upgrades(h *modules.Host) (map[string]string, error) {
	env := append(Network{}.settings(h), "PYTHONDONTWRITEBYTECODE=1")
	result, err := e.run(h, env, "list", "--outdated", "--format=json", "--no-cache-dir")
	if err != nil {
		return nil, err
	}
	listed, err := json.Load(source.Text{Content: result.Stdout})
	upgrades := map[string]string{}
	for _, item := range value.Listed(listed) {
		p, _ := item.(*value.Map)
		upgrades[value.Str(p.At("name"))] = fmt.Sprintf("%s [%s]", value.Str(p.At("latest_version")), value.Str(p.At("latest_filetype")))
	}
	return upgrades, err
}

// Upgrade upgrades the packages that Upgrades gave. With an error too, it returns the old and new versions.
func (e Env) Upgrade(h *modules.Host, upgrades map[string]string) (*value.Map, error) {
	changes := value.NewMap(0)
	before, err := e.Site(h, "")
	if err != nil || len(upgrades) == 0 {
		return changes, err
	}
	_, failure := Install(h, slices.Sorted(maps.Keys(upgrades)), Options{Env: e, Upgrade: true})
	after, err := e.Site(h, "")
	if err != nil {
		return changes, err
	}
	for _, pinned := range after.Since(before) {
		name, version, _ := strings.Cut(pinned, "==")
		old, _ := before.Find(name)
		changes.Set(name, value.MapOf("old", old.Version, "new", version))
	}
	return changes, failure
}

// Freeze returns the installed packages as the lines of a requirements file.
func (e Env) Freeze(h *modules.Host) ([]string, error) {
	result, err := e.run(h, nil, "freeze", "--all")
	return strings.FieldsFunc(result.Stdout, func(r rune) bool { return r == '\n' }), err
}
