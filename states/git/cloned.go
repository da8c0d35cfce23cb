package git

import (
	"cmp"
	"fmt"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

type clonedArgs struct {
	cloneArgs
	Branch string `arg:"branch" doc:"The branch to have checked out."`
}

func clonedState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "git.cloned", Doc: "Ensures that a clone exists, and never updates it.", Lacks: git.Unsupported,
		Example: "- name: https://git.example/app.git\n- target: /srv/app",
	}, func(c *states.Context, a clonedArgs) (*states.Change, error) {
		o, err := a.open(c, "origin", a.Branch)
		if err != nil {
			return nil, err
		}
		if !exists(c, o.repo, false) {
			return a.clone(o)
		}
		idle := "Repository already exists at " + a.Target
		if a.Branch == "" {
			return o.change(nil, idle), nil
		}
		now, err := o.look()
		if err != nil {
			return nil, err
		}
		// A clone of a tag is on no branch.
		if tag := "refs/tags/" + a.Branch; now.branch == a.Branch || now.branch == "" && now.head == cmp.Or(now.local[tag+"^{}"], now.local[tag]) {
			return o.change(nil, fmt.Sprintf("%s and is checked out to branch '%s'", idle, a.Branch)), nil
		}
		if now.branch == "" {
			err = o.checkNotStranded(now.head)
		}
		return o.change([]step{{
			would: fmt.Sprintf("Branch would be changed to '%s'", a.Branch), did: fmt.Sprintf("Branch changed to '%s'", a.Branch),
			changes: moved("branch", cmp.Or(now.branch, "HEAD"), a.Branch), run: o.do("checkout", checkoutMode(false), a.Branch, "--"),
		}}, ""), err
	})
}

func (a clonedArgs) clone(o *origin) (*states.Change, error) {
	if _, err := o.c.Which("git"); err != nil {
		return nil, err
	}
	var options argv.List
	how := ""
	if options.Set("--branch", a.Branch); a.Branch != "" {
		how = fmt.Sprintf(" with branch '%s'", a.Branch)
	}
	steps, err := o.cloneSteps(false, how, options...)
	if err != nil {
		return nil, fmt.Errorf("Target '%s' exists, and is neither an empty folder nor a git repository", a.Target)
	}
	steps[0].would = fmt.Sprintf("%s would be cloned to %s%s", o.url, a.Target, how)
	return o.change(steps, ""), nil
}
