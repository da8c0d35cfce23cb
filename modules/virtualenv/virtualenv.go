// Package virtualenv makes Python's virtual environments. It may import modules, pip and the packages below them.
package virtualenv

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/config"
	"brine/modules/pip"
)

// Options say how an environment is made.
type Options struct {
	VenvBin            string    `arg:"venv_bin" doc:"The virtualenv program, or venv for Python's own module. By default the setting venv_bin, else virtualenv if it is installed, else venv."`
	SystemSitePackages bool      `arg:"system_site_packages" doc:"Let it see the system's packages."`
	Clear              bool      `arg:"clear" doc:"Empty the folder first."`
	Python             string    `arg:"python" doc:"The interpreter."`
	ExtraSearchDir     cmd.Items `arg:"extra_search_dir" doc:"Folders with wheels of pip and setuptools."`
	NeverDownload      bool      `arg:"never_download" doc:"Never download pip and setuptools."`
	Prompt             string    `arg:"prompt" doc:"The shell prompt's prefix."`
	Symlinks           bool      `arg:"symlinks" doc:"Link to the interpreter instead of copying it."`
	User               string    `arg:"user" doc:"The user to run as."`
}

// Command returns the command that makes an environment at path. Its programs are there.
func (o Options) Command(h *modules.Host, path string) (modules.Command, error) {
	if !filepath.IsAbs(path) || filepath.Clean(path) == "/" {
		return modules.Command{}, fmt.Errorf("'%s' is not an absolute path below /", path)
	}
	args, err := o.program(h)
	if err != nil {
		return modules.Command{}, err
	}
	args.AddIf(o.SystemSitePackages, "--system-site-packages")
	args.AddIf(o.Clear, "--clear")
	args.AddIf(o.Symlinks, "--symlinks")
	args.Set("--prompt", o.Prompt)
	_, err = h.Which(args[0])
	return modules.Command{Args: append(args, path), User: o.User, Dir: "/", KeepLocale: true}, err
}

func (o Options) program(h *modules.Host) (argv.List, error) {
	configured, err := config.Text(h, "venv_bin")
	if err != nil {
		return nil, err
	}
	program := cmp.Or(o.VenvBin, configured)
	if program == "" {
		if program, err = h.Which("virtualenv"); err != nil {
			program = "venv"
		}
	}
	if program != "venv" && !strings.Contains(program, "pyvenv") {
		args := argv.List{program}
		args.Set("--python", o.Python)
		args.Set("--extra-search-dir", o.ExtraSearchDir...)
		args.AddIf(o.NeverDownload, "--never-download")
		return args, nil
	}
	if len(o.ExtraSearchDir) > 0 {
		return nil, errors.New("extra_search_dir needs the program virtualenv")
	}
	return argv.List{cmp.Or(o.Python, "python3"), "-m", "venv"}, nil
}

type createArgs struct {
	Path string `arg:"path,required" doc:"The environment's folder."`
	Options
}

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{
			Name: "virtualenv.create", Doc: "Makes a virtual environment, and returns how the program ended.", Example: "/srv/venv",
			Lacks: []string{"distribute", "pip", "upgrade", "use_vt"},
		}, func(h *modules.Host, a createArgs) (*value.Map, error) {
			command, err := a.Command(h, a.Path)
			if err != nil {
				return nil, err
			}
			result, err := h.Run(command)
			return pip.Ended(result, cmp.Or(err, modules.ExitUnlessZero(result.Status)))
		}),
	}
}
