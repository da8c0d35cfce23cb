// Package npm installs and lists Node's packages with the host's npm. It may import modules, cmd and the packages below them.
package npm

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"brine/internal/argv"
	"brine/internal/json"
	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
)

// Place says where packages are, and how npm runs there.
type Place struct {
	Dir      string  `arg:"dir" doc:"The project's folder; without it, the packages are global."`
	User     string  `arg:"user" alias:"runas" doc:"The user to run as."`
	Registry string  `arg:"registry" doc:"The registry's URL."`
	Env      cmd.Env `arg:"env" doc:"Environment variables."`
}

// run returns how npm ended, which may be a failure.
func (p Place) run(h *modules.Host, options []string, operands ...string) (process.Result, error) {
	if p.Dir != "" && !filepath.IsAbs(p.Dir) {
		return process.Result{}, fmt.Errorf("'%s' is not an absolute path", p.Dir)
	}
	if err := argv.CheckOperands(operands...); err != nil {
		return process.Result{}, err
	}
	args := append(argv.List{"npm"}, options...)
	args.Set("--prefix", p.Dir) // or else npm would take a project above the folder
	args.AddIf(p.Dir == "", "--global")
	env := argv.List{"npm_config_update_notifier=false"}
	env.Set("npm_config_registry", p.Registry) // it may hold a password
	return h.Run(modules.Command{Args: append(args, operands...), Dir: cmp.Or(p.Dir, "/"), User: p.User, Env: append(env, p.Env.Entries()...), KeepLocale: true})
}

func (p Place) output(h *modules.Host, options []string, operands ...string) (string, error) {
	result, err := p.run(h, options, operands...)
	if err == nil && result.Status != 0 {
		err = &process.ExitError{Program: "npm " + options[0], Result: result}
	}
	return strings.TrimSpace(result.Stdout), err
}

// noLog keeps a look from leaving a log file.
const noLog = "--logs-max=0"

// Install installs packages, or without any the project's own, and returns npm's report.
func (p Place) Install(h *modules.Host, pkgs []string, options ...string) (value.Value, error) {
	out, err := p.output(h, append([]string{"install", "--json", "--no-audit"}, options...), pkgs...)
	// The report comes after whatever the packages' scripts print.
	report, invalid := json.Load(source.Text{Content: out[strings.LastIndex(out, "\n{")+1:]})
	if invalid != nil {
		return value.String(out), err
	}
	return report, err
}

// Rehearse returns the report that Install would give.
func (p Place) Rehearse(h *modules.Host) (value.Value, error) {
	return p.Install(h, nil, "--dry-run", "--ignore-scripts", noLog)
}

// Altered says whether a report counts any package.
func Altered(report value.Value) bool {
	return slices.ContainsFunc([]string{"added", "removed", "changed", "updated"}, func(key string) bool {
		count, _ := value.Step(report, key)
		return value.Truth(count)
	})
}

// Uninstall removes a package.
func (p Place) Uninstall(h *modules.Host, name string) error {
	_, err := p.output(h, []string{"uninstall", "--no-audit"}, name)
	return err
}

// roots holds the global folder for each user and environment, which npm is slow to tell.
type roots struct{ sync.Map }

func (p Place) root(h *modules.Host) (string, error) {
	if _, err := h.Which("npm"); err != nil || p.Dir != "" {
		return filepath.Join(p.Dir, "node_modules"), err
	}
	known, key := modules.Shared[roots](h), fmt.Sprint(p.User, h.Process.RunAs, p.Env.Entries())
	if root, found := known.Load(key); found {
		return root.(string), nil
	}
	root, err := p.output(h, []string{"root", noLog})
	if err == nil {
		known.Store(key, root)
	}
	return root, err
}
