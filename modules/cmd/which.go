package cmd

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"brine/internal/function"
	"brine/modules"
)

type programArgs struct {
	Name string `arg:"cmd,required" doc:"The program's name."`
}

type programsArgs struct {
	Names []string `arg:"cmds,required" doc:"The programs' names."`
}

func whichFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "cmd.which", Doc: "Return the path of a program, or None.", Example: "rsync", Effect: function.Reads},
			func(h *modules.Host, a programArgs) (*string, error) { return firstFound(h, a.Name), nil }),
		modules.Declare(function.Info{Name: "cmd.which_bin", Doc: "Return the path of the first of some programs that is installed, or None.", Example: "'[dnf, yum]'", Effect: function.Reads},
			func(h *modules.Host, a programsArgs) (*string, error) { return firstFound(h, a.Names...), nil }),
		modules.Declare(function.Info{Name: "cmd.has_exec", Doc: "Say whether a program is installed.", Example: "rsync", Effect: function.Reads},
			func(h *modules.Host, a programArgs) (bool, error) { return firstFound(h, a.Name) != nil, nil }),
		modules.Declare(function.Info{Name: "cmd.shells", Doc: "List the login shells in /etc/shells.", Effect: function.Reads}, shells),
	}
}

func firstFound(h *modules.Host, names ...string) *string {
	for _, name := range names {
		if path, err := h.Which(name); err == nil {
			return &path
		}
	}
	return nil
}

func shells(*modules.Host, modules.NoArgs) (paths []string, err error) {
	content, err := os.ReadFile("/etc/shells")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			paths = append(paths, line)
		}
	}
	return paths, nil
}
