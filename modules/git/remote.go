package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/fetch"
)

// Clone makes r a clone of a remote, whose URL has passed Auth.For.
func (r Repo) Clone(location string, options ...string) error {
	_, err := r.In("/").Contact(slices.Concat([]string{"clone"}, options, []string{"--", location, r.Dir})...)
	return err
}

type contactArgs struct {
	optionArgs
	Auth
	fetch.EnvArgs
}

// reach returns the repository with the credentials for a remote, given by URL or by name, and how git is to be told that remote.
func (a contactArgs) reach(h *modules.Host, dir, remote string) (r Repo, shown string, err error) {
	r = a.repo(a.On(h), dir)
	if a.HTTPSUser+a.HTTPSPass == "" || strings.Contains(remote, ":") {
		shown, r.Auth, err = a.For(remote)
		return r, shown, err
	}
	location, err := r.Config().Last("remote." + cmp.Or(remote, "origin") + ".url")
	if err == nil {
		_, r.Auth, err = a.For(location)
	}
	return r, remote, err
}

// contact runs a command on a remote, or on the default one for "".
func (a contactArgs) contact(h *modules.Host, dir, command, remote string, operands ...string) (process.Result, error) {
	r, remote, err := a.reach(h, dir, remote)
	if err != nil {
		return process.Result{}, err
	}
	args, err := a.command(command, append([]string{remote}, operands...)...)
	if err != nil {
		return process.Result{}, err
	}
	return r.Contact(args...)
}

type cloneArgs struct {
	folderArg
	URL  string `arg:"url,required" doc:"The remote."`
	Name string `arg:"name" doc:"A folder below cwd to clone into, instead of cwd itself."`
	contactArgs
}

func clone(h *modules.Host, a cloneArgs) (bool, error) {
	if !filepath.IsAbs(a.Cwd) {
		return false, fmt.Errorf("Path '%s' is not absolute", a.Cwd)
	}
	r, location, err := a.reach(h, filepath.Join(a.Cwd, a.Name), a.URL)
	if err != nil {
		return false, err
	}
	return true, r.Clone(location, a.Opts...)
}

type pullArgs struct {
	folderArg
	contactArgs
}

func pull(h *modules.Host, a pullArgs) (string, error) {
	result, err := a.contact(h, a.Cwd, "pull", "")
	return strings.TrimSpace(result.Stdout), err
}

type lsRemoteArgs struct {
	Cwd    string `arg:"cwd" default:"/" doc:"The repository, if remote is a name."`
	Remote string `arg:"remote" default:"origin" doc:"A remote's name or URL."`
	Ref    string `arg:"ref" doc:"Only the refs that match this."`
	contactArgs
}

func lsRemote(h *modules.Host, a lsRemoteArgs) (Refs, error) {
	result, err := a.contact(h, a.Cwd, "ls-remote", a.Remote, a.Ref)
	return parseRefs(result.Stdout), err
}

type fetchArgs struct {
	folderArg
	Remote   string    `arg:"remote" doc:"A remote's name or URL."`
	Force    bool      `arg:"force" doc:"Take updates that are not fast-forwards."`
	Refspecs cmd.Items `arg:"refspecs" doc:"What to fetch."`
	contactArgs
}

var fetchedSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^ . (?:\[(new tag|new branch|tag update)\]|(\w+)\.\.\.?(\w+)) +(\S+) +->`)
})

func fetchRefs(h *modules.Host, a fetchArgs) (*value.Map, error) {
	if a.Force {
		a.Opts = append(a.Opts, "--force")
	}
	if len(a.Refspecs) > 0 {
		a.Remote = cmp.Or(a.Remote, "origin")
	}
	result, err := a.contact(h, a.Cwd, "fetch", a.Remote, a.Refspecs...)
	fetched := value.NewMap(0)
	for _, found := range fetchedSyntax().FindAllStringSubmatch(result.Stderr, -1) {
		name := found[4]
		if key := map[string]string{"new tag": "new tags", "new branch": "new branches", "tag update": "updated tags"}[found[1]]; key != "" {
			fetched.Merge(value.MapOf(key, []string{name}), true)
		} else {
			fetched.Merge(value.MapOf("updated branches", value.MapOf(name, value.MapOf("old", found[2], "new", found[3]))), true)
		}
	}
	return fetched, err
}
