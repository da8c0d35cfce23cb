package git

import (
	"fmt"
	"path/filepath"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

type presentArgs struct {
	Name  string `arg:"name,required" doc:"The repository's absolute path."`
	Force bool   `arg:"force" doc:"Empty a folder that is not a repository."`
	Bare  bool   `arg:"bare" default:"True" doc:"Make it without a work tree."`
	git.Layout
	User string `arg:"user" doc:"The user to run as."`
}

func presentState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.present", Doc: "Ensures that a repository exists.", Example: "- name: /srv/git/app.git", Lacks: git.Unsupported,
	}, func(c *states.Context, a presentArgs) (*states.Change, error) {
		if err := checkTarget(a.Name); err != nil {
			return nil, err
		}
		repo := git.Repo{Host: c.Host, Dir: filepath.Clean(a.Name), User: a.User}
		if exists(c, repo, a.Bare) {
			return states.Unchanged(""), nil
		}
		if exists(c, repo, !a.Bare) && !a.Force {
			return nil, fmt.Errorf("Target '%s' is a repository, but for it 'bare' would have to be %s", a.Name, value.Str(value.Bool(!a.Bare)))
		}
		if _, err := c.Which("git"); err != nil {
			return nil, err
		}
		kind := "repository"
		if a.Bare {
			kind = "bare repository"
		}
		steps, err := makeRoom(c, repo.Dir, a.Force, "force", "forced init")
		return changeOf(append(steps, step{
			would: fmt.Sprintf("New %s would be created", kind), did: fmt.Sprintf("Initialized %s in %s", kind, a.Name), changes: value.MapOf("new", a.Name),
			run: func() error {
				_, err := repo.Init(a.Bare, a.Layout)
				return err
			},
		}), ""), err
	})
}
