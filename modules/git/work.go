package git

import (
	"slices"

	"brine/internal/argv"
	"brine/internal/textedit"
	"brine/modules"
)

type addArgs struct {
	folderArg
	File string `arg:"filename,required" doc:"The path to add."`
	optionArgs
}

func add(h *modules.Host, a addArgs) (string, error) {
	return a.repo(h, a.Cwd).Run(slices.Concat([]string{"add", "--verbose"}, a.Opts, []string{"--", a.File})...)
}

type commitArgs struct {
	folderArg
	Message string `arg:"message,required" doc:"The commit's message."`
	optionArgs
	File string `arg:"filename" doc:"The one path to commit."`
}

func commit(h *modules.Host, a commitArgs) (string, error) {
	args := argv.List(slices.Concat([]string{"commit", "--message=" + a.Message}, a.Opts))
	args.AddIf(a.File != "", "--", a.File)
	return a.repo(h, a.Cwd).Run(args...)
}

type resetArgs struct {
	folderArg
	optionArgs
}

func reset(h *modules.Host, a resetArgs) (string, error) {
	return a.repo(h, a.Cwd).Run(append([]string{"reset"}, a.Opts...)...)
}

type branchesArgs struct {
	folderArg
	Remote bool `arg:"remote" doc:"List the remotes' branches instead."`
	runArgs
}

func listBranches(h *modules.Host, a branchesArgs) ([]string, error) {
	if a.Remote {
		return a.repo(h, a.Cwd).namesBelow("refs/remotes/")
	}
	return a.repo(h, a.Cwd).namesBelow("refs/heads/")
}

func listTags(h *modules.Host, a lookArgs) ([]string, error) {
	return a.repo(h, a.Cwd).namesBelow("refs/tags/")
}

func (r Repo) namesBelow(prefix string) ([]string, error) {
	names, err := r.Run("for-each-ref", "--format=%(refname:lstrip=2)", prefix)
	return textedit.FilledLines(names), err
}
