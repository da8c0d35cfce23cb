package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/argv"
	"brine/internal/value"
	"brine/modules/git"
	"brine/states"
)

// cloneArgs are the parameters of every state that clones.
type cloneArgs struct {
	Name   string `arg:"name,required" doc:"The remote's URL."`
	Target string `arg:"target,required" doc:"The clone's absolute path."`
	User   string `arg:"user" doc:"The user to run as."`
	git.Auth
}

// origin is a remote, and the clone of it that is wanted.
type origin struct {
	c      *states.Context
	repo   git.Repo
	url    string // without credentials
	remote string // its name in the clone
	refs   git.Refs
}

func (a cloneArgs) open(c *states.Context, remote string, names ...string) (*origin, error) {
	location, auth, err := a.For(a.Name)
	repo := git.Repo{Host: c.Host, Dir: filepath.Clean(a.Target), User: a.User, Auth: auth}
	return &origin{c: c, repo: repo, url: location, remote: remote}, cmp.Or(err, checkTarget(a.Target), argv.CheckOperands(append(names, remote)...))
}

// change returns the Change of some steps, under a name without credentials.
func (o *origin) change(steps []step, idle string) *states.Change {
	change := changeOf(steps, idle)
	change.Name = value.String(o.url)
	return change
}

func (o *origin) listRefs() (err error) {
	if o.refs, err = o.repo.In("/").RemoteRefs(nil, o.url); err != nil {
		return missingIfRefused(fmt.Errorf("Failed to check remote refs: %w", err))
	}
	return nil
}

// revision is what a rev means at the remote.
type revision struct {
	id    string // of the commit, perhaps shortened; "" in an empty repository
	ref   string // its full name; "" for a commit's id
	label string
}

func (r revision) is(id string) bool { return strings.HasPrefix(id, r.id) }
func (r revision) isBranch() bool    { return strings.HasPrefix(r.ref, "refs/heads/") }
func (r revision) isTag() bool       { return strings.HasPrefix(r.ref, "refs/tags/") }

func (o *origin) resolve(rev string) (revision, error) {
	branch, tag := "refs/heads/"+rev, "refs/tags/"+rev
	named := func(name, ref string) revision {
		id := cmp.Or(o.refs[ref+"^{}"], o.refs[ref])
		return revision{id, ref, fmt.Sprintf("%s (%s)", name, short(id))}
	}
	switch {
	case rev == "HEAD":
		return named("remote HEAD", rev), nil
	case o.refs[branch] != "":
		return named(o.remote+"/"+rev, branch), nil
	case o.refs[tag] != "":
		return named(rev, tag), nil
	case isID(rev):
		return revision{id: strings.ToLower(rev), label: short(rev)}, nil
	}
	return revision{}, fmt.Errorf("No revision matching '%s' exists in the remote repository", rev)
}

func isID(rev string) bool {
	return len(rev) >= 4 && strings.Trim(strings.ToLower(rev), "0123456789abcdef") == ""
}

// cloneSteps ends with the step that clones. How is what its comment ends with.
func (o *origin) cloneSteps(force bool, how string, options ...string) ([]step, error) {
	steps, err := makeRoom(o.c, o.repo.Dir, force, "force_clone", "forced clone")
	if o.remote != "origin" {
		options = append(options, "--origin="+o.remote)
	}
	return append(steps, step{
		would: fmt.Sprintf("Repository %s would be cloned to %s", o.url, o.repo.Dir), did: fmt.Sprintf("%s cloned to %s%s", o.url, o.repo.Dir, how),
		changes: value.MapOf("new", o.url+" => "+o.repo.Dir), run: func() error { return o.repo.Clone(o.url, options...) },
	}), err
}

// remoteSteps point the clone's remote at the URL. Stored credentials stay, unless other ones are given.
func (o *origin) remoteSteps() ([]step, error) {
	stored, err := o.repo.Config().Last("remote." + o.remote + ".url")
	if err != nil {
		return nil, err
	}
	location, old, err := git.Auth{}.For(stored)
	given := o.repo.Auth
	if err == nil && location == o.url && (stored == location || given.HTTPSUser == "" || old.HTTPSUser == given.HTTPSUser && old.HTTPSPass == given.HTTPSPass) {
		return nil, nil
	}
	action, what := "set-url", fmt.Sprintf("changed from %s to %s", git.Redact(stored), o.url)
	if stored == "" {
		action, what = "add", "set to "+o.url
	}
	return []step{{
		would: fmt.Sprintf("Remote '%s' would be %s", o.remote, what), did: fmt.Sprintf("Remote '%s' %s", o.remote, what),
		changes: moved("remotes/"+o.remote, git.Redact(stored), o.url), run: func() error { return o.repo.Do("remote", action, "--", o.remote, o.url) },
	}}, nil
}

func (o *origin) fetchStep(force bool, refspecs ...string) step {
	// Without an empty refmap, git would also force the refs of the clone's own refspecs.
	args := argv.List{"fetch", "--no-tags", "--refmap="}
	args.AddIf(force, "--force")
	args.Add(o.remote)
	return step{
		would: fmt.Sprintf("Remote '%s' would be fetched", o.remote), did: o.url + " was fetched, resulting in updated refs",
		run: func() error {
			result, err := o.repo.Contact(append(args, refspecs...)...)
			if strings.Contains(result.Stderr, "[rejected]") && !force {
				return fmt.Errorf("Fetch failed. Set 'force_fetch' to True to force the fetch of what is not a fast-forward: %w", err)
			}
			return err
		},
	}
}

func (o *origin) do(args ...string) func() error {
	return func() error { return o.repo.Do(args...) }
}

// submoduleSteps update the submodules if the commit moves, or if one was never checked out.
func (o *origin) submoduleSteps(moving bool, options ...string) ([]step, error) {
	update := step{would: "Submodules would be updated", did: "Submodules were updated", run: func() error {
		_, err := o.repo.Contact(append([]string{"submodule", "update", "--init", "--recursive"}, options...)...)
		return err
	}}
	if !moving {
		status, err := o.repo.Run("submodule", "status", "--recursive")
		if !strings.Contains("\n"+status, "\n-") {
			return nil, err
		}
		update.changes = value.MapOf("submodules", "updated")
	}
	return []step{update}, nil
}

// checkNotStranded fails if leaving a detached HEAD would leave commits that nothing names.
func (o *origin) checkNotStranded(head string) error {
	stranded, err := o.repo.HasOwnCommits(head, "--branches", "--remotes", "--tags")
	if stranded {
		return fmt.Errorf("HEAD (%s) has commits that are on no branch. Set 'force_checkout' to True to leave them behind.", short(head))
	}
	return err
}
