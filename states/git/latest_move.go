package git

import (
	"cmp"
	"fmt"
	"strings"

	"brine/internal/argv"
	"brine/internal/value"
	"brine/modules/git"
)

// checkout is where a work tree stands.
type checkout struct {
	local  git.Refs
	head   string // "" before the first commit
	branch string // "" if detached
}

func (o *origin) look() (now checkout, err error) {
	if now.local, err = o.repo.LocalRefs(); err != nil {
		return now, err
	}
	now.head = now.local["HEAD"]
	now.branch, err = o.repo.Branch()
	return now, err
}

// move is a work tree's way to the wanted commit.
type move struct {
	*latest
	checkout
	id        string // of that commit; "" until it is fetched
	base      string // where the wanted branch stands
	switching bool
	edited    bool
}

// moveSteps check out the branch, move it and set its upstream. Before the commit is fetched they are a guess.
func (l *latest) moveSteps(now checkout, id string) ([]step, error) {
	m := move{latest: l, checkout: now, id: id, base: now.head, switching: l.Branch != "" && l.Branch != now.branch}
	if !l.UpdateHead && !m.switching && now.head != id && now.head != "" {
		return nil, nil
	}
	if m.switching {
		m.base = cmp.Or(now.local["refs/heads/"+l.Branch], m.goal())
	}
	steps, err := m.steps()
	if err != nil {
		return nil, err
	}
	moving := len(steps) > 0
	tracking, err := l.upstreamSteps(cmp.Or(l.Branch, now.branch))
	if steps = append(steps, tracking...); err != nil || !l.Submodules {
		return steps, err
	}
	var options argv.List
	options.AddIf(m.edited && l.ForceReset.allowed, "--force")
	submodules, err := l.submoduleSteps(moving, options...)
	return append(steps, submodules...), err
}

func (m *move) goal() string { return cmp.Or(m.id, m.want.id) }

func (m *move) steps() (steps []step, err error) {
	if m.edited, err = m.repo.Edited(); err != nil {
		return nil, err
	}
	if steps, err = m.switchSteps(); err != nil {
		return nil, err
	}
	advance, err := m.advanceSteps()
	if steps = append(steps, advance...); err == nil && m.head != m.goal() {
		steps[len(steps)-1].changes.Update(moved("revision", m.head, m.goal()))
	}
	return steps, err
}

func (m *move) switchSteps() ([]step, error) {
	if !m.switching {
		return nil, nil
	}
	if !m.ForceCheckout && m.edited {
		return nil, fmt.Errorf("Local branch '%s' has uncommitted changes. Set 'force_checkout' to True to discard them and proceed.", cmp.Or(m.branch, "HEAD"))
	}
	if !m.ForceCheckout && m.branch == "" {
		if err := m.checkNotStranded(m.head); err != nil {
			return nil, err
		}
	}
	m.edited = false
	args := argv.List{"checkout", checkoutMode(m.ForceCheckout)}
	s := step{changes: moved("local branch", m.branch, m.Branch)}
	if m.local["refs/heads/"+m.Branch] != "" {
		args.Add(m.Branch, "--")
		s.would, s.did = fmt.Sprintf("Branch '%s' would be checked out", m.Branch), fmt.Sprintf("'%s' was checked out", m.Branch)
	} else {
		const created = "New branch '%s' %s checked out, with %s as a starting point"
		args.Add("-b", m.Branch, m.goal(), "--")
		s.would, s.did = fmt.Sprintf(created, m.Branch, "would be", m.want.label), fmt.Sprintf(created, m.Branch, "was", m.want.label)
	}
	s.run = m.do(args...)
	return []step{s}, nil
}

// checkoutMode keeps git from writing over ignored files, which it otherwise does unasked.
func checkoutMode(force bool) string {
	if force {
		return "--force"
	}
	return "--no-overwrite-ignore"
}

func (m *move) advanceSteps() ([]step, error) {
	if m.base == m.goal() && (!m.edited || !m.ForceReset.always) {
		return nil, nil
	}
	diverged := false
	if m.id != "" && m.base != "" {
		var err error
		if diverged, err = m.repo.HasOwnCommits(m.base, m.id); err != nil {
			return nil, err
		}
	}
	s := step{changes: value.NewMap(0), run: m.do("reset", "--hard", m.goal(), "--")}
	verb := "fast-forwarded"
	switch {
	case (m.edited || diverged) && !m.ForceReset.allowed:
		return nil, m.notFastForward()
	case m.edited || diverged:
		verb, s.changes = "hard-reset", value.MapOf("forced update", true)
	case !m.ForceReset.allowed:
		s.run = m.do("merge", "--ff-only", "--no-overwrite-ignore", m.goal())
	}
	if s.did = fmt.Sprintf("Repository was %s to %s", verb, m.want.label); m.edited {
		s.did = "Uncommitted changes were discarded. " + s.did
	}
	if m.id == "" {
		verb = "updated"
	}
	s.would = fmt.Sprintf("Repository would be %s from %s to %s", verb, cmp.Or(short(m.base), "nothing"), short(m.goal()))
	return []step{s}, nil
}

func (m *move) notFastForward() error {
	if m.edited {
		return fmt.Errorf("Repository would be updated from %s to %s, but there are uncommitted changes. "+
			"Set 'force_reset' to True (or 'remote-changes') to force this update and discard these changes.", short(m.base), short(m.goal()))
	}
	hint := ""
	if m.Branch == "" && m.want.isBranch() && m.branch != m.Rev {
		hint = fmt.Sprintf(" To leave the local branch as it is, set 'branch' to '%s' instead.", m.Rev)
	}
	return fmt.Errorf("Repository would be updated to %s, but this is not a fast-forward merge. Set 'force_reset' to True to force this update.%s", short(m.goal()), hint)
}

// upstreamSteps make a branch track the remote's branch, or nothing if a tag or a commit is wanted.
func (l *latest) upstreamSteps(branch string) ([]step, error) {
	if branch == "" || l.want.ref == "HEAD" {
		return nil, nil
	}
	config, section := l.repo.Config(), "branch."+branch
	remote, err := config.Last(section + ".remote")
	merge, mergeErr := config.Last(section + ".merge")
	old, wanted := "", ""
	if merge != "" {
		old = remote + "/" + strings.TrimPrefix(merge, "refs/heads/")
	}
	what, run := "unset", l.do("branch", "--unset-upstream", branch)
	if l.want.isBranch() {
		wanted, what = l.remote+"/"+l.Rev, "set to "
		if old != "" {
			what = "updated to "
		}
		run = func() error {
			return cmp.Or(config.Set(section+".remote", l.remote), config.Set(section+".merge", l.want.ref))
		}
	}
	if err = cmp.Or(err, mergeErr); err != nil || old == wanted {
		return nil, err
	}
	return []step{{
		would: "Tracking branch would be " + what + wanted, did: "Tracking branch was " + what + wanted, changes: moved("upstream", old, wanted), run: run,
	}}, nil
}
