package master

import (
	"slices"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
)

var fileRunners = []*runner{
	declare(function.Info{Name: "fileserver.envs", Effect: function.Reads, Lacks: []string{"backend", "sources"}, Doc: "List the environments."},
		func(o *operator, _ noArgs) ([]string, error) { return o.stateTree.Envs(o.ctx) }),
	declareListing("file_list", "List the files of an environment.", func(l fileserver.Listing) []string { return l.Files }),
	declareListing("dir_list", "List the folders of an environment.", func(l fileserver.Listing) []string { return l.Folders }),
	declareListing("symlink_list", "Map the links of an environment to their targets.", func(l fileserver.Listing) map[string]string { return l.Links }),
	declareListing("empty_dir_list", "List the empty folders of an environment.", emptyFolders),
	declare(function.Info{Name: "fileserver.update", Aliases: []string{"fileserver.clear_cache", "fileserver.clear_file_list_cache"}, Effect: function.Reads,
		Lacks: []string{"backend", "remotes"}, Doc: "Check that the state tree can be listed.\nThere is no cache to update: every job sees the tree as it is."},
		func(o *operator, args envArgs) (bool, error) {
			_, err := o.stateTree.List(o.ctx, fileserver.Ref{Env: args.Env})
			return true, err
		}),
}

type envArgs struct {
	Env string `arg:"saltenv" default:"base" doc:"The environment."`
}

func declareListing[R any](name, doc string, part func(fileserver.Listing) R) *runner {
	info := function.Info{Name: "fileserver." + name, Doc: doc, Effect: function.Reads, Lacks: []string{"backend"}}
	return declare(info, func(o *operator, args envArgs) (R, error) {
		listing, err := o.stateTree.List(o.ctx, fileserver.Ref{Env: args.Env})
		return part(listing), err
	})
}

func emptyFolders(listing fileserver.Listing) []string {
	all := slices.Sorted(slices.Values(slices.Concat(listing.Files, listing.Folders)))
	return slices.DeleteFunc(listing.Folders, func(folder string) bool {
		next, _ := slices.BinarySearch(all, folder+"/")
		return next < len(all) && strings.HasPrefix(all[next], folder+"/")
	})
}
