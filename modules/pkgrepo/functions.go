package pkgrepo

import (
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{listReposFunc(), getRepoFunc(), modRepoFunc(), delRepoFunc(), addRepoKeyFunc(), delRepoKeyFunc(), getRepoKeysFunc()}
}

// declare declares a function that works on the repositories on the disk.
func declare[A, R any](info function.Info, run func(Repositories, A) (R, error)) *modules.Func {
	return modules.Declare(info, func(h *modules.Host, a A) (result R, err error) {
		repositories, err := Open(h, readDisk)
		if err != nil {
			return result, err
		}
		return run(repositories, a)
	})
}

type folderArgs struct {
	BaseDir cmd.Items `arg:"basedir" doc:"dnf: the folders of .repo files, if not /etc/yum.repos.d."`
}

func listReposFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.list_repos", Doc: "Describes the repositories: by URI for apt, and by id for dnf.", Effect: function.Reads,
	}, func(r Repositories, a folderArgs) (*value.Map, error) { return r.list(Args{BaseDir: a.BaseDir}) })
}

type repoName struct {
	Repo string `arg:"repo,required" doc:"A line of sources.list or ppa:OWNER/NAME for apt; an id or copr:OWNER/NAME for dnf."`
}

type repoArgs struct {
	repoName
	folderArgs
}

func getRepoFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.get_repo", Doc: "Describes a repository, or returns an empty map.", Example: "epel", Effect: function.Reads, Lacks: Lacks,
	}, func(r Repositories, a repoArgs) (*value.Map, error) { return r.get(a.Repo, Args{BaseDir: a.BaseDir}) })
}

type modRepoArgs struct {
	repoName
	Args
}

func modRepoFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.mod_repo", Doc: "Adds or changes a repository, and describes it.", Example: "epel enabled=False", Lacks: Lacks,
	}, func(r Repositories, a modRepoArgs) (*value.Map, error) {
		edit, err := r.Configure(a.Repo, a.Args)
		if err != nil {
			return nil, err
		}
		if len(edit.Unused) > 0 {
			return nil, fmt.Errorf("these arguments do not apply to this repository: %s", strings.Join(edit.Unused, ", "))
		}
		if _, err := edit.Apply(); err != nil {
			return nil, err
		}
		repository, err := r.get(a.Repo, a.Args)
		return value.MapOf(a.Repo, repository), err
	})
}

func delRepoFunc() *modules.Func {
	return declare(function.Info{
		Name: "pkg.del_repo", Doc: "Removes a repository, and a file that holds nothing else.", Example: "epel", Lacks: Lacks,
	}, func(r Repositories, a repoArgs) (string, error) {
		edit, err := r.Remove(a.Repo, Args{BaseDir: a.BaseDir, Refresh: true})
		if err != nil {
			return "", err
		}
		if edit.Empty() {
			return "", fmt.Errorf("Repo %s doesn't exist", a.Repo)
		}
		var lines []string
		for _, file := range edit.Files {
			if file.Removed() {
				lines = append(lines, fmt.Sprintf("File %s containing repo '%s' has been removed.", file.Path, a.Repo))
			} else {
				lines = append(lines, fmt.Sprintf("Repo '%s' has been removed from %s.", a.Repo, file.Path))
			}
		}
		_, err = edit.Apply()
		return strings.Join(lines, "\n"), err
	})
}
