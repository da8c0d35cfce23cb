package ctl

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/plan"
	"brine/pubsub"
	"brine/targeting"
)

// Application is the applying of a plan.
type Application struct {
	// Request has the pace and, if there is a check, that as its only call.
	Request control.Publication
	Words   []string // the arguments of state.plan
	Yes     bool
	Display *cli.Display
}

const nothingApplied = "Nothing was applied"

// Apply plans, asks, and applies.
func (c *Client) Apply(ctx context.Context, a Application) error {
	ticket := rand.Text()
	words := a.Words
	if a.Yes {
		words = withTicket(words, ticket)
	}
	fleet, err := c.reports(ctx, a.atOnce(), "state.plan", words)
	if errors.Is(err, ErrNoMatch) {
		return NoMatch(a.Display)
	} else if err != nil {
		return err
	}
	a.printer().Plan(fleet)
	if err := a.Display.Flush(); err != nil {
		return err
	}
	if !isSound(fleet) {
		return errors.New(nothingApplied + ", because the plan has failures.")
	}
	if a.Yes {
		return c.redeem(ctx, a.on(fleet.Minions()), ticket)
	}
	if len(fleet.Differing()) == 0 {
		return nil
	}
	if agreed, err := confirmUnlessEnded(ctx); err != nil {
		return err
	} else if !agreed {
		return errors.New(nothingApplied + ".")
	}
	return c.applyReviewed(ctx, a, fileOf(fleet))
}

// confirmUnlessEnded lets Ctrl-C answer no.
func confirmUnlessEnded(ctx context.Context) (bool, error) {
	type answer struct {
		agreed bool
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		agreed, err := confirm(os.Stderr, false)
		answered <- answer{agreed, err}
	}()
	select {
	case a := <-answered:
		return a.agreed, a.err
	case <-ctx.Done():
		return false, nil
	}
}

// ApplyFile applies a saved plan. Of the Words it takes only pillar=, which the file leaves out.
func (c *Client) ApplyFile(ctx context.Context, a Application, path string) error {
	if slices.ContainsFunc(a.Words, func(word string) bool { return !isPillar(word) }) {
		return cli.Usage("a saved plan has its own target and SLS files; only pillar= goes with --plan")
	}
	file, err := plan.Load(path)
	if err != nil {
		return err
	}
	if file.NeedsPillar && len(a.Words) == 0 {
		return cli.Usage("the plan was made with pillar=, which a plan file leaves out; give it again")
	}
	a.Words = slices.Concat(file.Words, a.Words)
	return c.applyReviewed(ctx, a, file)
}

// applyReviewed has every minion plan again, and goes on only if all would do what was reviewed.
func (c *Client) applyReviewed(ctx context.Context, a Application, reviewed plan.File) error {
	ticket := rand.Text()
	a = a.on(slices.Sorted(maps.Keys(reviewed.Minions)))
	now, err := c.reports(ctx, a.atOnce(), "state.plan", withTicket(a.Words, ticket))
	if err != nil && !errors.Is(err, ErrNoMatch) {
		return err
	}
	objections := objectionsTo(reviewed, now)
	if len(objections) == 0 {
		return c.redeem(ctx, a, ticket)
	}
	plan.Printer{To: os.Stderr}.Notes(objections)
	return fmt.Errorf("%s, because the plan no longer holds on %d of %d minions. Plan again.", nothingApplied, len(objections), len(reviewed.Minions))
}

func objectionsTo(reviewed plan.File, now plan.Fleet) map[string][]string {
	objections := map[string][]string{}
	for minion, evidence := range reviewed.Minions {
		if text, failed := now.Errors[minion]; failed {
			objections[minion] = []string{text}
		} else if report, answered := now.Reports[minion]; !answered {
			objections[minion] = []string{"its key is no longer accepted, or it has left the roster"}
		} else {
			for _, name := range evidence.Changed(report.Evidence) {
				objections[minion] = append(objections[minion], "changed: "+name)
			}
		}
	}
	return objections
}

func (c *Client) redeem(ctx context.Context, a Application, ticket string) error {
	job := &a.Request.Job
	apply := pubsub.Invocation{Function: "state.apply_plan", Words: append([]string{"terse=True"}, withTicket(a.Words, ticket)...)}
	job.Calls, job.Progress = append([]pubsub.Invocation{apply}, job.Calls...), cli.IsTerminal(os.Stderr)
	forPeople, paced := isForPeople(a.Display), a.Request.Pace != control.Pace{}
	return c.Show(ctx, a.Request, a.Display, Style{Static: !forPeople, Group: forPeople && !paced, Rollout: true})
}

func withTicket(words []string, ticket string) []string {
	return append(slices.Clone(words), "ticket="+ticket)
}

// on fixes the minions, so that one which the target has matched since is left alone.
func (a Application) on(minions []string) Application {
	a.Request.Minions, a.Request.Job.Target, a.Request.Job.TargetKind = minions, strings.Join(minions, ","), targeting.List
	return a
}

// atOnce returns the request without its pace and its check.
func (a Application) atOnce() control.Publication {
	a.Request.Pace, a.Request.Job.EndsInCheck = control.Pace{}, false
	return a.Request
}

// printer keeps standard output free for one document, if a program is to read it.
func (a Application) printer() plan.Printer {
	if isForPeople(a.Display) {
		return plan.Printer{To: a.Display, Color: a.Display.Color()}
	}
	return plan.Printer{To: os.Stderr}
}
