// Package virtualenv holds the state of Python's virtual environments. It may
// import states, states/pip, modules/virtualenv and the packages below them.
package virtualenv

import (
	"fmt"
	"os"
	"path/filepath"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/cmd"
	"brine/modules/pip"
	"brine/modules/virtualenv"
	"brine/states"
	pipstates "brine/states/pip"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{toolplan.Declare(function.Info{
		Name: "virtualenv.managed", Aliases: []string{"virtualenv.manage"}, Doc: "Ensures that a virtual environment exists, with its packages.",
		Example: "- name: /srv/venv\n- requirements: salt://app/requirements.txt",
		Lacks:   []string{"distribute", "use_wheel", "no_use_wheel", "pip_download", "process_dependency_links", "use_vt"},
	}, managed)}
}

type managedArgs struct {
	Name string `arg:"name,required" doc:"The environment's folder."`
	virtualenv.Options
	Requirements    cmd.Items    `arg:"requirements" doc:"Requirements files: paths, or salt:// or http(s):// URLs."`
	Pkgs            pip.Packages `arg:"pip_pkgs" doc:"Requirements."`
	Cwd             string       `arg:"cwd" doc:"The folder in which pip runs."`
	EnvVars         cmd.Env      `arg:"env_vars" doc:"Environment variables for pip and the builds that it starts."`
	Upgrade         bool         `arg:"pip_upgrade" doc:"Take the newest versions that are allowed."`
	IgnoreInstalled bool         `arg:"pip_ignore_installed" doc:"Write over the packages that are there."`
	ExistsAction    string       `arg:"pip_exists_action" doc:"As exists_action of pip.installed."`
	NoCacheDir      bool         `arg:"pip_no_cache_dir" doc:"Use no cache."`
	CacheDir        string       `arg:"pip_cache_dir" alias:"pip_download_cache" doc:"The folder of pip's cache."`
	pip.Index
	pip.Network
}

func (a managedArgs) pipOptions() pip.Options {
	return pip.Options{
		Env: pip.Env{BinEnv: a.Name, User: a.User, Cwd: a.Cwd, EnvVars: a.EnvVars}, Index: a.Index, Network: a.Network, Requirements: a.Requirements,
		Upgrade: a.Upgrade, IgnoreInstalled: a.IgnoreInstalled, ExistsAction: a.ExistsAction, NoCacheDir: a.NoCacheDir, CacheDir: a.CacheDir,
	}
}

func managed(c *states.Context, a managedArgs) (*states.Change, error) {
	_, err := os.Stat(filepath.Join(a.Name, "bin", "python"))
	exists := c.Forecast.Exists(states.Path, filepath.Join(a.Name, "bin", "python"), err == nil)
	if !exists || a.Clear {
		return a.create(c, exists)
	}
	const idle = "virtualenv exists"
	if len(a.Pkgs)+len(a.Requirements) == 0 {
		return states.Unchanged(idle), nil
	}
	work, err := pipstates.Plan(c, a.Pkgs, a.pipOptions())
	if err != nil {
		return nil, err
	}
	return work.Change(fmt.Sprintf("Packages are set to be installed in virtualenv %s", a.Name), idle, func() (states.Outcome, error) {
		changes := value.NewMap(0)
		return states.Outcome{Comment: idle, Changes: changes}, install(work, changes)
	}), nil
}

func (a managedArgs) create(c *states.Context, exists bool) (*states.Change, error) {
	command, err := a.Command(c.Host, a.Name)
	if err != nil {
		return nil, err
	}
	options := a.pipOptions()
	if _, err := options.ReadFiles(c.Host, a.Requirements); err != nil {
		return nil, err
	}
	would, did, changes := "Virtualenv %s is set to be created", "Created new virtualenv", value.NewMap(0)
	if exists {
		site, err := options.Site(c.Host, "")
		if err != nil {
			return nil, err
		}
		would, did = "Virtualenv %s is set to be cleared", "Cleared existing virtualenv"
		changes = value.MapOf("cleared_packages", site.Since(&pip.Site{}), "old", "Python "+site.PythonVersion())
	}
	var cleared []states.Effect
	var lost *states.Collateral
	if a.Clear {
		// The folder stays, but the environment is gone.
		lost = &states.Collateral{Kind: states.Path, Names: func() ([]string, error) { return []string{filepath.Clean(a.Name)}, nil }}
		entries, _ := os.ReadDir(a.Name) // a folder that is not there has nothing to lose
		cleared = toolplan.Emptying(a.Name, entries)
	}
	return &states.Change{Comment: fmt.Sprintf(would, a.Name), Predicted: changes.Clone(), Effects: cleared, Collateral: lost, Opaque: true, Apply: func() (states.Outcome, error) {
		if _, err := c.Output(command); err != nil {
			return states.Outcome{}, fmt.Errorf("Failed to create virtualenv: %w", err)
		}
		return states.Outcome{Comment: did, Changes: changes}, a.fill(c, changes)
	}}, nil
}

// fill installs the packages of a new environment.
func (a managedArgs) fill(c *states.Context, changes *value.Map) error {
	site, err := a.pipOptions().Site(c.Host, "")
	if err != nil {
		return err
	}
	changes.Set("new", value.String("Python "+site.PythonVersion()))
	work, err := pipstates.Plan(c, a.Pkgs, a.pipOptions())
	if err != nil || work.Idle() {
		return err
	}
	return install(work, changes)
}

func install(work *pipstates.Work, changes *value.Map) error {
	before, after, err := work.Do()
	if added, gone := after.Since(before), before.Since(after); len(added)+len(gone) > 0 {
		changes.Set("packages", value.MapOf("new", listOrBlank(added), "old", listOrBlank(gone)))
	}
	return err
}

func listOrBlank(items []string) value.Value {
	if len(items) == 0 {
		return value.String("")
	}
	return value.Of(items)
}
