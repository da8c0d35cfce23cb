package git

import (
	"cmp"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

type detachedArgs struct {
	cloneArgs
	Rev           string `arg:"rev,required" doc:"The remote's branch, tag or commit."`
	Remote        string `arg:"remote" default:"origin" doc:"The remote's name in the clone."`
	ForceClone    bool   `arg:"force_clone" doc:"Empty a target that is not a repository."`
	ForceCheckout bool   `arg:"force_checkout" doc:"Discard the local changes that are in the way."`
	FetchRemote   bool   `arg:"fetch_remote" default:"True" doc:"Ask the remote what rev means, and fetch it."`
	HardReset     bool   `arg:"hard_reset" doc:"Discard changes that are not committed."`
	Submodules    bool   `arg:"submodules" doc:"Update the submodules."`
}

// detached is a run of git.detached.
type detached struct {
	detachedArgs
	*origin
}

func detachedState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.detached", Doc: "Ensures that a clone exists and has a commit checked out, on no branch.", Lacks: git.Unsupported,
		Example: "- name: https://git.example/app.git\n- target: /srv/app\n- rev: v1.2",
	}, func(c *states.Context, a detachedArgs) (*states.Change, error) {
		o, err := a.open(c, a.Remote, a.Rev)
		if err != nil {
			return nil, err
		}
		d := detached{a, o}
		plan := d.updateSteps
		if !exists(c, o.repo, false) {
			plan = d.firstSteps
		}
		steps, err := plan()
		return o.change(steps, "Already checked out at correct revision"), err
	})
}

func (d detached) remoteID() (string, error) {
	if err := d.listRefs(); err != nil {
		return "", err
	}
	want, err := d.resolve(d.Rev)
	return want.id, err
}

func (d detached) firstSteps() ([]step, error) {
	id, err := d.remoteID()
	if err != nil {
		return nil, err
	}
	steps, err := d.cloneSteps(d.ForceClone, "")
	steps[len(steps)-1].then = func() ([]step, error) { return d.checkoutSteps(checkout{}, id) }
	return steps, err
}

func (d detached) updateSteps() ([]step, error) {
	now, err := d.look()
	if err != nil {
		return nil, err
	}
	id := cmp.Or(now.local["refs/remotes/"+d.remote+"/"+d.Rev], now.local["refs/tags/"+d.Rev], d.Rev)
	if d.FetchRemote && (id != d.Rev || !isID(id)) {
		if id, err = d.remoteID(); err != nil {
			return nil, err
		}
	}
	steps, err := d.remoteSteps()
	known, knownErr := d.repo.Commit(id)
	if err = cmp.Or(err, knownErr); err != nil {
		return nil, err
	}
	if known != "" || !d.FetchRemote {
		rest, err := d.checkoutSteps(now, id)
		return append(steps, rest...), err
	}
	fetch := d.fetchStep(true, "refs/heads/*:refs/remotes/"+d.remote+"/*", "refs/tags/*:refs/tags/*")
	fetch.then = func() ([]step, error) { return d.checkoutSteps(now, id) }
	return append(steps, fetch, d.checkoutStep(now, id)), nil
}

func (d detached) checkoutStep(now checkout, id string) step {
	return step{
		would: fmt.Sprintf("Commit ID %s would be checked out at %s", id, d.Target), did: fmt.Sprintf("Commit ID %s was checked out at %s", id, d.Target),
		changes: moved("HEAD", now.head, id), run: d.do("checkout", checkoutMode(d.ForceCheckout), "--detach", id, "--"),
	}
}

func (d detached) checkoutSteps(now checkout, rev string) ([]step, error) {
	id, err := d.repo.Commit(rev)
	if id == "" {
		return nil, cmp.Or(err, fmt.Errorf("Revision '%s' does not exist", d.Rev))
	}
	steps, err := d.resetSteps()
	if err == nil && now.head != id && now.head != "" && now.branch == "" && !d.ForceCheckout {
		err = d.checkNotStranded(now.head)
	}
	if now.head != id {
		steps = append(steps, d.checkoutStep(now, id))
	}
	if err != nil || !d.Submodules {
		return steps, err
	}
	submodules, err := d.submoduleSteps(len(steps) > 0)
	return append(steps, submodules...), err
}

func (d detached) resetSteps() ([]step, error) {
	if !d.HardReset {
		return nil, nil
	}
	if edited, err := d.repo.Edited(); !edited {
		return nil, err
	}
	return []step{{
		would: "Hard reset to HEAD would be performed on " + d.Target, did: "Repository was reset to HEAD before checking out revision",
		changes: value.MapOf("forced update", true), run: d.do("reset", "--hard"),
	}}, nil
}
