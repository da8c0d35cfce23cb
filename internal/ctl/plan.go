package ctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/plan"
	"brine/internal/program"
	"brine/internal/value"
	"brine/pubsub"
)

// Differs is the exit status for a plan or a drift that is not empty, with --detailed-exitcode.
const Differs cli.Status = 2

// Review is a plan, or a look for drift.
type Review struct {
	Request  control.Publication
	Words    []string // the arguments of state.plan
	Detailed bool     // the exit status says whether something differs
	Save     string
	Display  *cli.Display
}

// PlanWords turns "SLS... KEY=VALUE..." into the arguments of state.plan.
func PlanWords(args []string) (words []string) {
	var names []string
	for _, arg := range args {
		if strings.Contains(arg, "=") {
			words = append(words, arg)
		} else {
			names = append(names, arg)
		}
	}
	if names != nil {
		words = append(words, "mods="+strings.Join(names, ","))
	}
	return words
}

func isPillar(word string) bool { return strings.HasPrefix(word, "pillar=") }

// Plan prints what an apply would do, and saves that if it could be applied.
func (c *Client) Plan(ctx context.Context, r Review) error {
	fleet, err := c.reports(ctx, r.Request, "state.plan", r.Words)
	if err == nil {
		err = r.print(fleet, plan.Printer.Plan)
	}
	switch {
	case err != nil:
		return r.explain(err)
	case !isSound(fleet) && r.Save != "":
		return errors.New("The plan was not saved, because it has failures.")
	case !isSound(fleet):
		return cli.Failed
	case r.Save != "":
		if err := r.save(fleet, c.applyCommand()); err != nil {
			return err
		}
	}
	return r.status(fleet)
}

// Drift prints what has changed on minions since their last applies.
func (c *Client) Drift(ctx context.Context, r Review) error {
	fleet, err := c.reports(ctx, r.Request, "state.drift", nil)
	if err == nil {
		err = r.print(fleet, plan.Printer.Drift)
	}
	switch {
	case err != nil:
		return r.explain(err)
	case len(fleet.Errors) > 0:
		return cli.Failed
	}
	return r.status(fleet)
}

func isSound(fleet plan.Fleet) bool { return len(fleet.Errors) == 0 && fleet.Count(plan.Fail) == 0 }

// reports calls a function whose answer is a plan.Report.
func (c *Client) reports(ctx context.Context, request control.Publication, function string, words []string) (plan.Fleet, error) {
	request.Job.Calls = []pubsub.Invocation{{Function: function, Words: words}}
	results, err := c.Collect(ctx, request)
	fleet := plan.Fleet{Reports: map[string]plan.Report{}, Errors: map[string]string{}}
	for minion, result := range results {
		answer := control.Answer(result)
		if result.Status != pubsub.Returned || result.Code != 0 {
			fleet.Errors[minion] = strings.Join(value.Strs(value.Listed(answer)), "\n")
		} else if report, err := plan.Read(answer); err != nil {
			fleet.Errors[minion] = "ERROR: " + err.Error()
		} else {
			fleet.Reports[minion] = report
		}
	}
	return fleet, err
}

func isForPeople(display *cli.Display) bool {
	return slices.Contains([]string{"", "highstate"}, display.Format)
}

func (r Review) print(fleet plan.Fleet, forPeople func(plan.Printer, plan.Fleet)) error {
	if !isForPeople(r.Display) {
		return r.Display.Print(fleet.Value(), "", false)
	}
	forPeople(plan.Printer{To: r.Display, Color: r.Display.Color()}, fleet)
	return r.Display.Flush()
}

// explain keeps the status for no match from passing for the one that says that something differs.
func (r Review) explain(err error) error {
	if errors.Is(err, ErrNoMatch) && !r.Detailed {
		return NoMatch(r.Display)
	}
	return err
}

func (r Review) status(fleet plan.Fleet) error {
	if r.Detailed && len(fleet.Differing()) > 0 {
		return Differs
	}
	return nil
}

func (c *Client) applyCommand() string {
	if c.standIn != nil {
		return program.Command("ctl ssh") + " apply"
	}
	return program.Command("ctl") + " apply"
}

func (r Review) save(fleet plan.Fleet, applyCommand string) error {
	file := fileOf(fleet)
	file.Words, file.NeedsPillar = slices.DeleteFunc(slices.Clone(r.Words), isPillar), slices.ContainsFunc(r.Words, isPillar)
	if err := file.Save(r.Save); err != nil {
		return fmt.Errorf("the plan was not saved: %w", err)
	}
	if isForPeople(r.Display) {
		fmt.Fprintf(r.Display, "To do exactly this: %s --plan %s\n", applyCommand, r.Save)
	}
	return nil
}

func fileOf(fleet plan.Fleet) plan.File {
	file := plan.File{Minions: map[string]plan.Evidence{}}
	for minion, report := range fleet.Reports {
		file.Minions[minion] = report.Evidence
	}
	return file
}
