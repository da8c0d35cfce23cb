package master

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

func fileRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "fileserver.envs", Effect: function.Reads, Lacks: []string{"sources"}, Doc: "List the environments."},
			func(o *operator, args backendArgs) ([]string, error) {
				backends, err := o.backends(args)
				if err != nil {
					return nil, err
				}
				return backends.Envs(fileserver.WithPin(o.ctx))
			}),
		declareListing("file_list", "List the files of an environment.", func(l fileserver.Listing) []string { return l.Files }),
		declareListing("dir_list", "List the folders of an environment.", func(l fileserver.Listing) []string { return l.Folders }),
		declareListing("symlink_list", "Map the links of an environment to their targets.", func(l fileserver.Listing) map[string]string { return l.Links }),
		declareListing("empty_dir_list", "List the empty folders of an environment.", emptyFolders),
		declare(function.Info{Name: "fileserver.update", Aliases: []string{"fileserver.clear_cache", "fileserver.clear_file_list_cache"}, Effect: function.Reads,
			Doc: "Fetch the git remotes of the state tree now, and check that it can be listed.\nFolders need no update: every job sees them as they are."}, updateFiles),
		declare(function.Info{Name: "git_pillar.update", Effect: function.Reads,
			Doc: "Fetch the git remotes of ext_pillar now.\nEach gives True if it had news, None if not, and False if the fetch failed."}, updateGitPillar),
	}
}

type backendArgs struct {
	Backends []string `arg:"backend" doc:"Only these of fileserver_backend; or with a dash before each, all but these."`
}

// backends returns the part of the state tree that args pick.
func (o *operator) backends(args backendArgs) (stack fileserver.Stack, err error) {
	var wanted, unwanted []string
	enabled := backendNames(o.config.Texts("fileserver_backend"))
	for _, name := range backendNames(args.Backends) {
		if other, isOut := strings.CutPrefix(name, "-"); isOut {
			unwanted = append(unwanted, backendNames([]string{other})...)
		} else if wanted = append(wanted, name); !slices.Contains(enabled, name) {
			return nil, fmt.Errorf("fileserver_backend does not list %s", name)
		}
	}
	for _, name := range enabled {
		switch {
		case slices.Contains(unwanted, name) || wanted != nil && !slices.Contains(wanted, name):
		case name == "roots":
			stack = append(stack, o.tree.Roots)
		default:
			stack = append(stack, o.tree.GitFS)
		}
	}
	return stack, nil
}

func backendNames(items []string) (names []string) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(items, " "), ",", " ")) {
		if name == "git" {
			name = "gitfs"
		}
		names = append(names, name)
	}
	return names
}

type envArgs struct {
	Env string `arg:"saltenv" default:"base" doc:"The environment."`
	backendArgs
}

func declareListing[R any](name, doc string, part func(fileserver.Listing) R) *runner {
	return declare(function.Info{Name: "fileserver." + name, Doc: doc, Effect: function.Reads}, func(o *operator, args envArgs) (none R, _ error) {
		backends, err := o.backends(args.backendArgs)
		if err != nil {
			return none, err
		}
		listing, err := backends.List(fileserver.WithPin(o.ctx), fileserver.Ref{Env: args.Env})
		return part(listing), err
	})
}

type updateArgs struct {
	backendArgs
	Remotes []string `arg:"remotes" doc:"The names or URLs of the only remotes to fetch."`
	Env     string   `arg:"saltenv" default:"base" doc:"The environment to check."`
}

func updateFiles(o *operator, args updateArgs) (bool, error) {
	backends, err := o.backends(args.backendArgs)
	if err == nil && (slices.Contains(backends, o.tree.GitFS) || args.Remotes != nil) {
		err = o.tree.Git.UpdateStates(o.ctx, args.Remotes)
	}
	if err == nil {
		_, err = backends.List(fileserver.WithPin(o.ctx), fileserver.Ref{Env: args.Env})
	}
	return err == nil, err
}

type gitPillarArgs struct {
	Branch string `arg:"branch" doc:"Only the remotes with this branch."`
	Repo   string `arg:"repo" doc:"Only the remotes with this name or URL."`
}

func updateGitPillar(o *operator, args gitPillarArgs) (*value.Map, error) {
	updates, err := o.tree.Git.UpdatePillar(o.ctx, args.Branch, args.Repo)
	verdicts := value.NewMap(len(updates))
	for _, update := range updates {
		var verdict value.Value
		if update.Err != nil {
			verdict, err = value.Bool(false), modules.Exit(1)
		} else if update.Changed {
			verdict = value.Bool(true)
		}
		verdicts.Set(update.Remote, verdict)
	}
	return verdicts, err
}

func emptyFolders(listing fileserver.Listing) []string {
	all := slices.Sorted(slices.Values(slices.Concat(listing.Files, listing.Folders)))
	return slices.DeleteFunc(listing.Folders, func(folder string) bool {
		next, _ := slices.BinarySearch(all, folder+"/")
		return next < len(all) && strings.HasPrefix(all[next], folder+"/")
	})
}
