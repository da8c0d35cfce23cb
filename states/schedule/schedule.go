// Package schedule has the states that keep jobs in a minion's schedule. It may
// import states, modules and the packages below them.
package schedule

import (
	"slices"

	"brine/internal/function"
	book "brine/internal/schedule"
	"brine/internal/value"
	"brine/modules/schedule"
	"brine/states"
)

// States returns the schedule.* states.
func States() []*states.Func {
	return []*states.Func{
		states.Declare(function.Info{Name: "schedule.present", Lacks: book.Lacks, Example: "- function: state.apply\n- hours: 1\n- splay: 600",
			Doc: "Keep a job in the schedule."}, present),
		states.Declare(function.Info{Name: "schedule.absent", Doc: "Keep a job out of the schedule."}, absent),
		declareSwitch("enabled", "Enabled", true), declareSwitch("disabled", "Disabled", false),
	}
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The job."`
	schedule.Keeping
}

type presentArgs struct {
	nameArgs
	book.Timing
	Args     []value.Value `arg:"job_args" doc:"The function's arguments."`
	Keywords *value.Map    `arg:"job_kwargs" doc:"The function's keywords."`
}

func edit(c *states.Context, would, done string, changes *value.Map, change func(book.Book)) *states.Change {
	return &states.Change{Comment: would, Predicted: changes, Apply: func() (states.Outcome, error) {
		if err := schedule.Edit(c.Host, change); err != nil {
			return states.Outcome{}, err
		}
		return states.Outcome{Comment: done, Changes: changes}, nil
	}}
}

// written returns the job as its author spelt it, which is how Salt saves it.
func written(c *states.Context) (*value.Map, error) {
	signature, err := c.States.Signature("schedule.present")
	if err != nil {
		return nil, err
	}
	job := value.NewMap(0)
	for _, name := range signature.ParamNames() {
		if v := c.Args.At(name); v != nil && !slices.Contains([]string{"name", "persist", "offline"}, name) {
			job.Set(name, value.Copy(v))
		}
	}
	return job, nil
}

func present(c *states.Context, args presentArgs) (*states.Change, error) {
	jobs, err := schedule.Jobs(c.Host)
	if err != nil {
		return nil, err
	}
	name := args.Name
	job, err := written(c)
	if err == nil {
		job, err = schedule.Build(name, job)
	}
	put := func(b book.Book) { b.Put(name, job, args.Persist) }
	switch old := jobs.At(name); {
	case err != nil:
		return nil, err
	case old == nil:
		return edit(c, "Job: "+name+" would be added to schedule.", "Adding new job "+name+" to schedule", value.MapOf(name, "added"), put), nil
	case !value.Equal(old, job):
		changes := value.MapOf(name, value.MapOf("old", old, "new", job))
		return edit(c, "Job: "+name+" would be modified in schedule.", "Modifying job "+name+" in schedule", changes, put), nil
	}
	return states.Unchanged("Job %s in correct state", name), nil
}

func absent(c *states.Context, args nameArgs) (*states.Change, error) {
	if jobs, err := schedule.Jobs(c.Host); err != nil || !jobs.Has(args.Name) {
		return states.Unchanged("Job %s not present in schedule", args.Name), err
	}
	return edit(c, "Job: "+args.Name+" would be deleted from schedule.", "Removed job "+args.Name+" from schedule",
		value.MapOf(args.Name, "removed"), func(b book.Book) { b.Delete(args.Name, args.Persist) }), nil
}

func declareSwitch(word, done string, on bool) *states.Func {
	info := function.Info{Name: "schedule." + word, Doc: "Keep a scheduled job " + word + "."}
	return states.Declare(info, func(c *states.Context, args nameArgs) (*states.Change, error) {
		jobs, err := schedule.Jobs(c.Host)
		job, exists := jobs.At(args.Name).(*value.Map)
		if err != nil || !exists {
			return states.Unchanged("Job %s not present in schedule", args.Name), err
		}
		if value.Truth(job.At("enabled")) == on {
			return states.Unchanged("Job %s in correct state", args.Name), nil
		}
		return edit(c, "Job: "+args.Name+" would be "+word+" in schedule.", done+" job "+args.Name+" from schedule",
			value.MapOf(args.Name, word), func(b book.Book) { b.Put(args.Name, value.MapOf("enabled", on), args.Persist) }), nil
	})
}
