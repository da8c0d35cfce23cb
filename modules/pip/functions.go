package pip

import (
	"errors"
	"maps"
	"strings"

	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/fetch"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "pip.install", Doc: "Installs Python packages, and returns how pip ended.",
			Example: "'django>=4.2,<5' bin_env=/srv/venv", Lacks: Retired}, install),
		modules.Declare(function.Info{Name: "pip.uninstall", Doc: "Removes Python packages, and returns how pip ended.", Example: "django", Lacks: Retired}, uninstall),
		modules.Declare(function.Info{Name: "pip.list", Doc: "Returns the version of each installed package.", Effect: function.Reads}, list),
		modules.Declare(function.Info{Name: "pip.is_installed", Doc: "Says whether a package is installed.", Example: "django", Effect: function.Reads}, isInstalled),
		modules.Declare(function.Info{Name: "pip.freeze", Doc: "Returns the installed packages as the lines of a requirements file.", Effect: function.Reads, Lacks: Retired},
			func(h *modules.Host, e Env) ([]string, error) { return e.Freeze(h) }),
		modules.Declare(function.Info{Name: "pip.list_upgrades", Doc: "Returns the newest version of each package that is behind.", Effect: function.Reads},
			func(h *modules.Host, e Env) (map[string]string, error) { return e.Upgrades(h) }),
		modules.Declare(function.Info{Name: "pip.upgrade", Doc: "Upgrades every package that is behind.", Lacks: Retired}, upgrade),
		modules.Declare(function.Info{Name: "pip.version", Doc: "Returns pip's version.", Effect: function.Reads}, version),
	}
}

// Packages is requirements. In text, a comma that no version follows parts two of them.
type Packages []string

// Takes implements function.Binder.
func (*Packages) Takes() string { return "list, or text with commas" }

// Bind implements function.Binder.
func (p *Packages) Bind(v value.Value) error {
	if text, isText := v.(value.String); isText {
		*p = splitPackages(string(text))
		return nil
	}
	for _, item := range value.Listed(v) {
		versions, isMap := item.(*value.Map)
		if !isMap {
			*p = append(*p, value.Str(item))
		}
		for name, condition := range versions.All() {
			*p = append(*p, value.Str(name)+" "+value.Str(condition))
		}
	}
	return nil
}

func splitPackages(text string) (pkgs []string) {
	start, inExtras := 0, false
	for i, char := range text + "," {
		inExtras = char == '[' || inExtras && char != ']'
		if char != ',' || i < len(text) && (inExtras || strings.IndexAny(strings.TrimLeft(text[i+1:], " "), "<>=!~") == 0) {
			continue
		}
		if pkg := strings.TrimSpace(text[start:i]); pkg != "" {
			pkgs = append(pkgs, pkg)
		}
		start = i + 1
	}
	return pkgs
}

// Ended gives the result of a function that returns how its program ended.
func Ended(result process.Result, err error) (*value.Map, error) {
	if _, failed := errors.AsType[*process.ExitError](err); failed {
		err = modules.Exit(result.Status)
	}
	return value.MapOf("pid", result.PID, "retcode", result.Status,
		"stdout", strings.TrimRight(result.Stdout, "\n"), "stderr", strings.TrimRight(result.Stderr, "\n")), err
}

type installArgs struct {
	Pkgs Packages `arg:"pkgs" doc:"Requirements, URLs or paths."`
	Options
	fetch.EnvArgs
}

func install(h *modules.Host, a installArgs) (*value.Map, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	if len(a.Pkgs)+len(a.Requirements)+len(a.Editable) == 0 {
		return value.MapOf("retcode", 0, "stdout", "No packages to install."), nil
	}
	return Ended(Install(a.On(h), a.Pkgs, a.Options))
}

type uninstallArgs struct {
	Pkgs         Packages  `arg:"pkgs" doc:"The packages."`
	Requirements cmd.Items `arg:"requirements" doc:"Files that list more of them."`
	Env
	Network
	fetch.EnvArgs
}

func uninstall(h *modules.Host, a uninstallArgs) (*value.Map, error) {
	return Ended(Uninstall(a.On(h), a.Pkgs, Options{Requirements: a.Requirements, Env: a.Env, Network: a.Network}))
}

type listArgs struct {
	Prefix string `arg:"prefix" doc:"How the names start, in any case."`
	Env
}

func list(h *modules.Host, a listArgs) (map[string]string, error) {
	site, err := a.Site(h, "")
	if err != nil {
		return nil, err
	}
	versions := site.Versions()
	maps.DeleteFunc(versions, func(name, _ string) bool { return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(a.Prefix)) })
	return versions, nil
}

type isInstalledArgs struct {
	Name string `arg:"pkgname,required" doc:"The package."`
	Env
}

func isInstalled(h *modules.Host, a isInstalledArgs) (bool, error) {
	site, err := a.Site(h, "")
	if err != nil {
		return false, err
	}
	_, found := site.Find(a.Name)
	return found, nil
}

func upgrade(h *modules.Host, e Env) (*value.Map, error) {
	upgrades, err := e.Upgrades(h)
	if err != nil {
		return nil, err
	}
	changes, err := e.Upgrade(h, upgrades)
	return value.MapOf("changes", changes, "result", true, "comment", ""), err
}

func version(h *modules.Host, e Env) (string, error) {
	result, err := e.run(h, nil, "--version")
	number, _, _ := strings.Cut(strings.TrimPrefix(result.Stdout, "pip "), " ")
	return number, err
}
