package git

import (
	"fmt"
	"path/filepath"

	"brine/internal/argv"
	"brine/modules"
)

// Layout is the parameters of a new repository, besides whether it is bare.
type Layout struct {
	Template       string `arg:"template" doc:"A folder of templates."`
	SeparateGitDir string `arg:"separate_git_dir" doc:"Where the repository lies, apart from its work tree."`
	Shared         string `arg:"shared" doc:"Who shares it, as in git init --shared."`
}

// Init makes r an empty repository, and returns what git says.
func (r Repo) Init(bare bool, l Layout, options ...string) (string, error) {
	if !filepath.IsAbs(r.Dir) {
		return "", fmt.Errorf("Path '%s' is not absolute", r.Dir)
	}
	args := append(argv.List{"init"}, options...)
	args.AddIf(bare, "--bare")
	args.Set("--template", l.Template)
	args.Set("--separate-git-dir", l.SeparateGitDir)
	if len(l.Shared) == len("660") && l.Shared[0] <= '7' {
		l.Shared = "0" + l.Shared // YAML drops the zero of 0660
	}
	args.Set("--shared", l.Shared)
	return r.In("/").Run(append(args, r.Dir)...)
}

type initArgs struct {
	folderArg
	Bare bool `arg:"bare" doc:"Make it without a work tree."`
	Layout
	optionArgs
}

func initialize(h *modules.Host, a initArgs) (string, error) {
	return a.repo(h, a.Cwd).Init(a.Bare, a.Layout, a.Opts...)
}
