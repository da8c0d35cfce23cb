package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

type latestArgs struct {
	cloneArgs
	Rev           string     `arg:"rev" default:"HEAD" doc:"The remote's branch, tag or commit."`
	Branch        string     `arg:"branch" doc:"The local branch; by default, the one that is checked out."`
	UpdateHead    bool       `arg:"update_head" default:"True" doc:"Move the checkout too, and do not only fetch."`
	ForceCheckout bool       `arg:"force_checkout" doc:"Discard local changes in order to change the branch."`
	ForceClone    bool       `arg:"force_clone" doc:"Empty a target that is not a repository."`
	ForceFetch    bool       `arg:"force_fetch" doc:"Fetch a branch whose history was rewritten."`
	ForceReset    forceReset `arg:"force_reset" doc:"Discard local changes and commits: always, or with remote-changes only when the commit has to move."`
	Submodules    bool       `arg:"submodules" doc:"Update the submodules."`
	Bare          bool       `arg:"bare" doc:"Keep a clone without a work tree."`
	Mirror        bool       `arg:"mirror" doc:"Keep a bare clone of all refs."`
	Remote        string     `arg:"remote" default:"origin" doc:"The remote's name in the clone."`
	FetchTags     bool       `arg:"fetch_tags" default:"True" doc:"Fetch all tags."`
	SyncTags      bool       `arg:"sync_tags" default:"True" doc:"Delete the tags that the remote lacks, except those that mark local commits."`
	Depth         int        `arg:"depth" doc:"Clone only this many commits, of the branch or tag that rev names."`
	RefspecBranch string     `arg:"refspec_branch" default:"*" doc:"The branches to fetch."`
	RefspecTag    string     `arg:"refspec_tag" default:"*" doc:"The tags to fetch."`
}

type forceReset struct{ allowed, always bool }

func (*forceReset) Takes() string { return "bool, or remote-changes" }

func (f *forceReset) Bind(v value.Value) error {
	onlyToMove := v == value.String("remote-changes")
	if !onlyToMove && function.Convert(&f.always, v) != nil {
		return errors.New("'force_reset' must be one of True, False, or 'remote-changes'")
	}
	f.allowed = f.always || onlyToMove
	return nil
}

// latest is a run of git.latest.
type latest struct {
	latestArgs
	*origin
	want revision
}

func latestState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.latest", Doc: "Ensures that a clone exists and is at a remote's branch, tag or commit.", Lacks: git.Unsupported,
		Example: "- name: https://git.example/app.git\n- target: /srv/app\n- rev: main",
	}, func(c *states.Context, a latestArgs) (*states.Change, error) {
		if a.Bare = a.Bare || a.Mirror; a.Bare && a.Rev != "HEAD" {
			return nil, errors.New("'rev' is not compatible with the 'mirror' and 'bare' arguments")
		}
		o, err := a.open(c, a.Remote, a.Rev, a.Branch)
		if err != nil {
			return nil, err
		}
		l := &latest{latestArgs: a, origin: o}
		if err := l.lookAtRemote(); err != nil {
			return nil, err
		}
		plan := l.updateSteps
		if !exists(c, l.repo, a.Bare) {
			plan = l.firstSteps
		} else if a.Bare {
			plan = l.bareSteps
		}
		steps, err := plan()
		if err != nil || len(steps) > 0 {
			return l.change(steps, ""), err
		}
		idle, err := l.idleComment()
		return l.change(nil, idle), err
	})
}

func (l *latest) lookAtRemote() (err error) {
	if err = l.listRefs(); err != nil {
		return err
	}
	if l.want, err = l.resolve(l.Rev); err == nil && l.Depth > 0 && l.want.ref == "" {
		return errors.New("When 'depth' is used, 'rev' must be set to the name of a branch or tag on the remote repository")
	}
	return err
}

func (l *latest) idleComment() (string, error) {
	comment := fmt.Sprintf("Repository %s is up-to-date", l.repo.Dir)
	if l.Bare {
		return comment, nil
	}
	if !l.UpdateHead {
		if moving, err := l.isElsewhere(); moving || err != nil {
			return l.want.label + " is already present and local HEAD does not match, but update_head=False. HEAD has not been updated locally.", err
		}
	}
	edited, err := l.repo.Edited()
	if edited {
		comment += ", but with uncommitted changes. Set 'force_reset' to True to purge uncommitted changes."
	}
	return comment, err
}

func (l *latest) isElsewhere() (bool, error) {
	head, err := l.repo.Commit("HEAD")
	return !l.want.is(head), err
}

// firstSteps make the clone.
func (l *latest) firstSteps() ([]step, error) {
	var options argv.List
	how := ""
	switch {
	case l.Mirror:
		options, how = argv.List{"--mirror"}, " as mirror"
	case l.Bare:
		options, how = argv.List{"--bare"}, " as bare repository"
	}
	if l.Depth > 0 {
		options.Set("--depth", strconv.Itoa(l.Depth))
		options.AddIf(l.Rev != "HEAD", "--branch="+l.Rev)
	}
	steps, err := l.cloneSteps(l.ForceClone, how, options...)
	if l.want.id != "" {
		steps[len(steps)-1].then = l.settleSteps
	}
	return steps, err
}

// settleSteps bring a new clone, which holds no work of anyone's, to the revision.
func (l *latest) settleSteps() ([]step, error) {
	id, err := l.fetched()
	if err != nil {
		return nil, err
	}
	report := step{changes: moved("revision", "", id), run: func() error { return nil }}
	if l.Bare {
		return []step{report}, nil
	}
	now, err := l.look()
	if err != nil {
		return nil, err
	}
	var steps []step
	if branch := l.Branch; branch != "" && branch != now.branch {
		steps = append(steps, step{
			did: fmt.Sprintf("Branch '%s' checked out, with %s as a starting point", branch, l.want.label), run: l.do("checkout", "-B", branch, id, "--"),
		})
	} else if now.head != id {
		steps = append(steps, step{did: "Repository was reset to " + l.want.label, run: l.do("reset", "--hard", id, "--")})
	}
	tracking, err := l.upstreamSteps(cmp.Or(l.Branch, now.branch))
	for i := range tracking {
		tracking[i].changes = nil // a new clone had no upstream to change
	}
	if steps = slices.Concat(steps, tracking, []step{report}); err != nil || !l.Submodules {
		return steps, err
	}
	submodules, err := l.submoduleSteps(true)
	return append(steps, submodules...), err
}

// fetched returns the full id of the wanted commit, which must be in the clone by now.
func (l *latest) fetched() (string, error) {
	id, err := l.repo.Commit(l.want.id)
	if id == "" && err == nil {
		err = fmt.Errorf("Fetch did not successfully retrieve rev '%s' from %s", l.Rev, l.url)
	}
	return id, err
}
