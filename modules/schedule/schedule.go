// Package schedule has the functions that show and change a minion's schedule.
// It may import modules, internal/schedule and the packages below them.
package schedule

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/schedule"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules"
)

// Functions returns the schedule.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "schedule.list", Effect: function.Reads, Example: "return_yaml=False", Doc: "List the scheduled jobs."}, list),
		modules.Declare(function.Info{Name: "schedule.is_enabled", Effect: function.Reads, Doc: "Return a job, or without a name, whether the schedule is on."}, isEnabled),
		modules.Declare(function.Info{Name: "schedule.add", Lacks: schedule.Lacks, Example: "tidy function=state.apply hours=1 splay=600", Doc: "Add a job."}, add),
		modules.Declare(function.Info{Name: "schedule.modify", Lacks: schedule.Lacks, Example: "tidy hours=2", Doc: "Replace a job, which keeps only its function."}, modify),
		modules.Declare(function.Info{Name: "schedule.delete", Example: "tidy",
			Doc: "Delete a job.\nOne of the settings or the pillar is back when the minion starts again."}, remove),
		modules.Declare(function.Info{Name: "schedule.purge", Doc: "Delete every job."}, purge),
		modules.Declare(function.Info{Name: "schedule.run_job", Example: "tidy", Doc: "Start a job now."}, runJob),
		modules.Declare(function.Info{Name: "schedule.save", Doc: "Keep the changes that were made with persist=False."}, save),
		modules.Declare(function.Info{Name: "schedule.reload", Doc: "Have the daemon read the saved schedule again."}, reload),
		declareJobSwitch("enable", "Enabled", true), declareJobSwitch("disable", "Disabled", false),
		declareSwitch("enable", "Enabled", true), declareSwitch("disable", "Disabled", false),
	}
}

func open(h *modules.Host) (schedule.Book, error) {
	pillar, err := h.Pillar()
	if err != nil {
		return schedule.Book{}, err
	}
	return schedule.Open(h.Config, pillar.At(schedule.Setting))
}

// Jobs returns the schedule that holds, with Salt's defaults filled in.
func Jobs(h *modules.Host) (*value.Map, error) {
	b, err := open(h)
	return withDefaults(b.Jobs()), err
}

func withDefaults(jobs *value.Map) *value.Map {
	for _, name := range jobs.Keys() {
		entry, _ := jobs.GetKey(name)
		if job, isMap := entry.(*value.Map); isMap {
			full := value.MapOf("name", name, "enabled", true, "maxrunning", 1, "jid_include", true)
			full.Update(job)
			jobs.SetKey(name, full)
		}
	}
	return jobs
}

type listArgs struct {
	All      bool   `arg:"show_all" doc:"Changes nothing: no job is hidden."`
	Disabled bool   `arg:"show_disabled" default:"True" doc:"List disabled jobs too."`
	Where    string `arg:"where" doc:"List only the jobs of 'pillar', or those of 'opts'."`
	YAML     bool   `arg:"return_yaml" default:"True" doc:"Return text."`
	Offline  bool   `arg:"offline" doc:"Changes nothing: no daemon is needed."`
}

func list(h *modules.Host, args listArgs) (value.Value, error) {
	b, err := open(h)
	if err != nil {
		return nil, err
	}
	jobs := withDefaults(b.Jobs())
	for _, name := range jobs.Names() {
		job, isJob := jobs.At(name).(*value.Map)
		if isJob && (!args.Disabled && !value.Truth(job.At("enabled")) || args.Where != "" && b.Pillar.Has(name) != (args.Where == "pillar")) {
			jobs.Delete(name)
		} else if isJob && args.YAML {
			job.Set("saved", value.Bool(b.Saved.Has(name)))
		}
	}
	if !args.YAML {
		return jobs, nil
	}
	text, err := yaml.Dump(value.MapOf(schedule.Setting, jobs), yaml.Style{Layout: yaml.LayoutOf(value.Bool(false)), SortKeys: true})
	return value.String(text), err
}

type isEnabledArgs struct {
	Name string `arg:"name" doc:"A job."`
}

func isEnabled(h *modules.Host, args isEnabledArgs) (value.Value, error) {
	jobs, err := Jobs(h)
	if args.Name == "" {
		return value.Bool(!jobs.Has(schedule.Switch) || value.Truth(jobs.At(schedule.Switch))), err
	}
	job, _ := jobs.At(args.Name).(*value.Map)
	return value.Of(job), err
}

type runArgs struct {
	Name  string `arg:"name,required" doc:"The job."`
	Force bool   `arg:"force" doc:"Start it even if it is disabled."`
}

func runJob(h *modules.Host, args runArgs) (*value.Map, error) {
	jobs, err := Jobs(h)
	job, exists := jobs.At(args.Name).(*value.Map)
	switch {
	case !exists:
		return verdict(false, "Job %s does not exist.", args.Name), err
	case !args.Force && !value.Truth(job.At("enabled")):
		return verdict(true, "Job %s is disabled.", args.Name), err
	}
	return verdict(true, "Scheduling Job %s on minion.", args.Name), schedule.Ring(h.Config, args.Name)
}

func reload(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	return verdict(true, "Reloaded schedule on minion."), schedule.Ring(h.Config, "")
}

func verdict(result bool, format string, args ...any) *value.Map {
	return value.MapOf("result", result, "comment", fmt.Sprintf(format, args...), "changes", value.NewMap(0))
}
