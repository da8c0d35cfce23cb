// Package gem installs and lists Ruby's gems with the host's gem. It may import modules, fetch, handout and the packages below them.
package gem

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/process"
	"brine/modules"
	"brine/modules/fetch"
	"brine/modules/handout"
)

// Unsupported is Salt's argument for rvm and rbenv, whose gem programs gem_bin can name.
var Unsupported = []string{"ruby"}

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "gem.install", Doc: "Installs gems, and returns gem's output.", Example: "rake version=13.0.6", Lacks: Unsupported},
			func(h *modules.Host, a installArgs) (string, error) { return a.Install(h, a.names(), a.Options) }),
		modules.Declare(function.Info{Name: "gem.uninstall", Doc: "Removes every version of some gems, and returns gem's output.", Example: "rake", Lacks: Unsupported},
			func(h *modules.Host, a gemsArgs) (string, error) { return a.Uninstall(h, a.names()...) }),
		modules.Declare(function.Info{Name: "gem.list", Doc: "Returns the versions of each installed gem.", Effect: function.Reads, Lacks: Unsupported},
			func(h *modules.Host, a listArgs) (map[string][]string, error) { return a.List(h, a.Prefix) }),
	}
}

type gemsArgs struct {
	Gems []string `arg:"gems,required" doc:"The gems: a list, or text with spaces."`
	Ruby
}

func (a gemsArgs) names() []string { return strings.Fields(strings.Join(a.Gems, " ")) }

type installArgs struct {
	gemsArgs
	Options
}

type listArgs struct {
	Prefix string `arg:"prefix" doc:"A regular expression for the names."`
	Ruby
}

// Ruby says which Ruby is meant.
type Ruby struct {
	GemBin string `arg:"gem_bin" doc:"The gem program."`
	User   string `arg:"user" alias:"runas" doc:"The user to run as."`
}

// Options are the parameters of an installation.
type Options struct {
	Version     string `arg:"version" doc:"A version, or conditions such as '>= 1.2, < 2'."`
	RDoc        bool   `arg:"rdoc" doc:"Make the RDoc documentation."`
	RI          bool   `arg:"ri" doc:"Make the ri documentation."`
	PreReleases bool   `arg:"pre_releases" doc:"Take pre-releases too."`
	Proxy       string `arg:"proxy,secret" doc:"A proxy's URL."`
	Source      string `arg:"source" doc:"A further source's URL."`
}

func (r Ruby) run(h *modules.Host, env, options []string, operands ...string) (string, error) {
	if err := argv.CheckOperands(operands...); err != nil {
		return "", err
	}
	args := append(append([]string{cmp.Or(r.GemBin, "gem")}, options...), operands...)
	out, err := h.Output(modules.Command{Args: args, Dir: "/", User: r.User, Env: env, KeepLocale: true})
	return strings.TrimSpace(out), err
}

// List returns the versions of the gems whose names match an expression. Ruby's own start with "default: ".
func (r Ruby) List(h *modules.Host, names string) (map[string][]string, error) {
	out, err := r.run(h, nil, []string{"list", "--local"}, cmp.Or(names, "."))
	gems := map[string][]string{}
	for line := range strings.SplitSeq(out, "\n") {
		if name, versions, found := strings.Cut(strings.TrimSuffix(line, ")"), " ("); found {
			gems[name] = strings.Split(versions, ", ")
		}
	}
	return gems, err
}

// Has says whether a gem is installed in a version that meets some conditions, if there are any.
func (r Ruby) Has(h *modules.Host, name, conditions string) (bool, error) {
	options := argv.List{"list", "--installed", "--exact"}
	options.Set("--version", conditions)
	out, err := r.run(h, nil, options, name)
	if _, exited := errors.AsType[*process.ExitError](err); exited && out == "false" {
		return false, nil
	}
	return err == nil, err
}

// Install installs gems, by name or path.
func (r Ruby) Install(h *modules.Host, gems []string, o Options) (out string, err error) {
	options := argv.List{"install", "--no-document"}
	var formats argv.List
	formats.AddIf(o.RDoc, "rdoc")
	formats.AddIf(o.RI, "ri")
	options.Set("--document", strings.Join(formats, ","))
	options.AddIf(o.PreReleases, "--prerelease")
	options.Set("--version", o.Version)
	var env argv.List
	env.Set("http_proxy", o.Proxy)
	env.Set("https_proxy", o.Proxy)
	files := map[string]string{}
	if fetch.Redact(o.Source) == o.Source {
		options.Set("--source", o.Source)
	} else {
		files["gemrc"] = fmt.Sprintf("install: %q\n", "--source "+o.Source) // keeps its password off the command line
	}
	err = handout.With(h, r.User, files, func(folder string) error {
		env.AddIf(len(files) > 0, "GEMRC="+filepath.Join(folder, "gemrc"))
		out, err = r.run(h, env, options, gems...)
		return err
	})
	return out, err
}

// Uninstall removes every version of some gems, with their programs.
func (r Ruby) Uninstall(h *modules.Host, gems ...string) (string, error) {
	return r.run(h, nil, []string{"uninstall", "--all", "--executables", "--abort-on-dependent"}, gems...)
}
