package npm

import (
	"strconv"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/json"
	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "npm.install", Doc: "Installs packages, or a project's own, and returns npm's report.", Example: "typescript@5"}, install),
		modules.Declare(function.Info{Name: "npm.uninstall", Doc: "Removes a package.", Example: "typescript"}, uninstall),
		modules.Declare(function.Info{Name: "npm.list", Doc: "Returns the installed packages, as npm describes them.", Effect: function.Reads}, list),
	}
}

// Noise is the parameter silent.
type Noise struct {
	Silent bool `arg:"silent" default:"True" doc:"Let npm print nothing but errors."`
}

// Options returns npm's options for it.
func (n Noise) Options() (options argv.List) {
	options.AddIf(n.Silent, "--loglevel=error")
	return options
}

type installArgs struct {
	Pkg  []string `arg:"pkg" doc:"A package, such as NAME@VERSION."`
	Pkgs []string `arg:"pkgs" doc:"Several packages."`
	Place
	DryRun bool `arg:"dry_run" doc:"Only report."`
	Noise
}

func install(h *modules.Host, a installArgs) (value.Value, error) {
	options := a.Options()
	options.AddIf(a.DryRun, "--dry-run", "--ignore-scripts")
	return a.Install(h, append(a.Pkg, a.Pkgs...), options...)
}

type uninstallArgs struct {
	Pkg string `arg:"pkg,required" doc:"The package."`
	Place
}

func uninstall(h *modules.Host, a uninstallArgs) (bool, error) {
	return h.Succeeded(a.Uninstall(h, a.Pkg))
}

type listArgs struct {
	Pkg []string `arg:"pkg" doc:"Only this package."`
	Place
	Depth *int `arg:"depth" doc:"How many levels of dependencies to show."`
}

func list(h *modules.Host, a listArgs) (value.Value, error) {
	options := argv.List{"ls", "--json", noLog}
	if a.Depth != nil {
		options.Set("--depth", strconv.Itoa(*a.Depth))
	}
	result, err := a.run(h, options, a.Pkg...) // npm fails for an untidy tree too, which it still lists
	if err != nil {
		return nil, err
	}
	tree, err := json.Load(source.Text{Content: result.Stdout})
	if packages, found := value.Step(tree, "dependencies"); found {
		return packages, nil
	}
	if _, failed := value.Step(tree, "error"); failed || err != nil {
		return nil, &process.ExitError{Program: "npm ls", Result: result}
	}
	return value.NewMap(0), nil
}
