package schedule

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/schedule"
	"brine/internal/value"
	"brine/modules"
)

// Keeping is the arguments that say how long a change holds.
type Keeping struct {
	Persist bool `arg:"persist" default:"True" doc:"Keep the change when the minion starts again."`
	Offline bool `arg:"offline" doc:"Changes nothing: no daemon is needed."`
}

// Edit changes the schedule.
func Edit(h *modules.Host, change func(schedule.Book)) error {
	pillar, err := h.Pillar()
	if err != nil {
		return err
	}
	return schedule.Edit(h.Config, pillar.At(schedule.Setting), change)
}

type editArgs struct {
	Keeping
	Test bool `arg:"test" doc:"Say what would change, and change nothing."`
}

// edit reports changes with the comment for a real run, or else with the one for a test.
func (a editArgs) edit(h *modules.Host, done, would string, changes *value.Map, change func(schedule.Book)) (*value.Map, error) {
	if a.Test {
		return verdict(true, "%s", would), nil
	}
	return value.MapOf("result", true, "comment", done, "changes", changes), Edit(h, change)
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The job."`
	editArgs
}

type jobArgs struct {
	nameArgs
	Job *value.Map `arg:"kwargs,keywords" doc:"The job: function, job_args, job_kwargs, seconds, minutes, hours, days, cron, when, once, splay, maxrunning and so on."`
}

// Build returns a checked entry, from the keywords of schedule.add.
func Build(name string, keywords *value.Map) (*value.Map, error) {
	job := value.NewMap(keywords.Len())
	for key, v := range keywords.All() {
		if key == value.String("job_args") || key == value.String("job_kwargs") {
			key = key.(value.String)[len("job_"):]
		}
		job.SetKey(key, v)
	}
	if name == "" || name == schedule.Switch {
		return nil, fmt.Errorf("a job cannot have the name '%s'", name)
	}
	_, err := schedule.Parse(name, job, nil)
	return withDefaults(value.MapOf(name, job)).At(name).(*value.Map), err
}

func add(h *modules.Host, a jobArgs) (*value.Map, error) {
	jobs, err := Jobs(h)
	if err != nil || jobs.Has(a.Name) {
		return verdict(false, "Job %s already exists in schedule.", a.Name), err
	}
	job, err := Build(a.Name, a.Job)
	if err != nil {
		return verdict(false, "%s", err), nil
	}
	return a.edit(h, "Added job: "+a.Name+" to schedule.", "Job: "+a.Name+" would be added to schedule.",
		value.MapOf(a.Name, "added"), func(b schedule.Book) { b.Put(a.Name, job, a.Persist) })
}

func modify(h *modules.Host, a jobArgs) (*value.Map, error) {
	jobs, err := Jobs(h)
	old, exists := jobs.At(a.Name).(*value.Map)
	if err != nil || !exists {
		return verdict(false, "Job %s does not exist in schedule.", a.Name), err
	}
	if !a.Job.Has("function") {
		a.Job.Set("function", old.At("function"))
	}
	job, err := Build(a.Name, a.Job)
	if err != nil {
		return verdict(false, "%s", err), nil
	}
	if value.Equal(job, old) {
		return verdict(true, "Job %s in correct state", a.Name), nil
	}
	return a.edit(h, "Modified job: "+a.Name+" in schedule.", "Job: "+a.Name+" would be modified in schedule.",
		value.MapOf(a.Name, value.MapOf("old", old, "new", job)), func(b schedule.Book) { b.Put(a.Name, job, a.Persist && !b.Pillar.Has(a.Name)) })
}

func remove(h *modules.Host, a nameArgs) (*value.Map, error) {
	if jobs, err := Jobs(h); err != nil || !jobs.Has(a.Name) {
		return verdict(false, "Job %s does not exist.", a.Name), err
	}
	return a.edit(h, "Deleted Job "+a.Name+" from schedule.", "Job: "+a.Name+" would be deleted from schedule.",
		value.MapOf(a.Name, "removed"), func(b schedule.Book) { b.Delete(a.Name, a.Persist) })
}

func purge(h *modules.Host, a editArgs) (*value.Map, error) {
	jobs, err := Jobs(h)
	if err != nil {
		return nil, err
	}
	jobs.Delete(schedule.Switch)
	changes := value.NewMap(jobs.Len())
	for _, name := range jobs.Names() {
		changes.Set(name, value.String("removed"))
	}
	return a.edit(h, "Deleted every job from schedule.", "Every job would be deleted from schedule.", changes, func(b schedule.Book) {
		for _, name := range jobs.Names() {
			b.Delete(name, a.Persist)
		}
	})
}

func save(h *modules.Host, a editArgs) (*value.Map, error) {
	return a.edit(h, "Schedule (non-pillar items) saved.", "Schedule would be saved.", nil, func(b schedule.Book) {
		for _, name := range b.Passing.Names() {
			if entry := b.Passing.At(name); entry == nil {
				b.Delete(name, true)
			} else if !b.Pillar.Has(name) {
				b.Put(name, entry, true)
			}
		}
	})
}

func declareJobSwitch(verb, done string, on bool) *modules.Func {
	info := function.Info{Name: "schedule." + verb + "_job", Example: "tidy", Doc: "Switch a job: " + verb + " it."}
	return modules.Declare(info, func(h *modules.Host, a nameArgs) (*value.Map, error) {
		if jobs, err := Jobs(h); err != nil || !jobs.Has(a.Name) {
			return verdict(false, "Job %s does not exist.", a.Name), err
		}
		return a.edit(h, done+" Job "+a.Name+" in schedule.", "Job: "+a.Name+" would be "+verb+"d in schedule.",
			value.MapOf(a.Name, verb+"d"), func(b schedule.Book) { b.Put(a.Name, value.MapOf("enabled", on), a.Persist) })
	})
}

func declareSwitch(verb, done string, on bool) *modules.Func {
	info := function.Info{Name: "schedule." + verb, Doc: "Switch the whole schedule: " + verb + " it."}
	return modules.Declare(info, func(h *modules.Host, a editArgs) (*value.Map, error) {
		return a.edit(h, done+" schedule on minion.", "Schedule would be "+verb+"d.",
			value.MapOf("schedule", verb+"d"), func(b schedule.Book) { b.Put(schedule.Switch, value.Bool(on), a.Persist) })
	})
}
