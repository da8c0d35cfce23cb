package master

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/store"
	"brine/internal/value"
	"brine/pubsub"
)

const exampleJID = "20270104120000000000"

func jobRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "jobs.lookup_jid", Effect: function.Reads, Example: exampleJID, Lacks: []string{"ext_source", "display_progress"},
			Doc: "Return what each minion has returned for a job."}, lookUpJob),
		declare(function.Info{Name: "jobs.list_job", Effect: function.Reads, Example: exampleJID, Lacks: []string{"ext_source", "display_progress"},
			Doc: "Describe a job, with each target's status and result."}, describeJob),
		declare(function.Info{Name: "jobs.print_job", Effect: function.Reads, Example: exampleJID, Lacks: []string{"ext_source"},
			Doc: "Describe a job as jobs.list_job does, below its id."}, printJob),
		declare(function.Info{Name: "jobs.exit_success", Effect: function.Reads, Example: exampleJID, Lacks: []string{"ext_source"},
			Doc: "Say for each target whether a job has succeeded there."}, exitSuccess),
		declare(function.Info{Name: "jobs.list_jobs", Effect: function.Reads, Example: "search_function='state.*'",
			Lacks: []string{"ext_source", "outputter", "search_metadata", "display_progress"}, Doc: "List the stored jobs."}, listJobs),
		declare(function.Info{Name: "jobs.list_jobs_filter", Effect: function.Reads, Example: "10", Lacks: []string{"ext_source", "outputter", "display_progress"},
			Doc: "List the last jobs."}, listLastJobs),
		declare(function.Info{Name: "jobs.last_run", Effect: function.Reads, Example: "function=state.apply",
			Lacks: []string{"ext_source", "outputter", "metadata", "display_progress"}, Doc: "Describe the last job that fits, or return False."}, lastRun),
		declare(function.Info{Name: "jobs.active", Effect: function.Reads, Lacks: []string{"display_progress"},
			Doc: "List the jobs that some minion is running."}, activeJobs),
	}
}

type jobArgs struct {
	JID string `arg:"jid,required" doc:"The job's id."`
}

func (o *operator) storedJob(jid string) (*store.Job, []store.Result, error) {
	o.awaitStored(jid)
	record, err := o.store.Job(jid)
	if err != nil {
		return nil, nil, err
	}
	if record == nil {
		return nil, nil, fmt.Errorf("there is no job %s; jobs.list_jobs lists those that are kept", jid)
	}
	results, err := o.store.Results(record)
	return record, results, err
}

// answered says whether a result holds the minion's own word, or the master's reason for a failure.
func answered(r store.Result) bool {
	return r.Status == pubsub.Returned || len(r.Value) > 0 || r.Status == pubsub.Lost
}

type lookUpArgs struct {
	jobArgs
	Returned bool `arg:"returned" default:"True" doc:"Include the minions that have answered."`
	Missing  bool `arg:"missing" doc:"Include those that have not."`
}

func lookUpJob(o *operator, args lookUpArgs) (value.Value, error) {
	_, results, err := o.storedJob(args.JID)
	byMinion, outputter := value.NewMap(len(results)), ""
	for _, r := range results {
		if answered(r) && args.Returned || !answered(r) && args.Missing {
			byMinion.Set(r.Minion, control.Answer(r.Result))
			outputter = cmp.Or(outputter, r.Outputter)
		}
	}
	return printedAs{byMinion, outputter}, err
}

func summary(record *store.Job) *value.Map {
	r := record.Request
	var function value.Value = value.String(r.Functions[0])
	if len(r.Functions) > 1 {
		function = value.Of(r.Functions)
	}
	arguments, _ := r.Arguments.Unpack() // the store has checked it
	if arguments == nil {
		arguments = hiddenArguments
	}
	return value.MapOf("Function", function, "Arguments", arguments, "Target", r.Target, "Target-type", r.TargetKind,
		"User", r.User, "StartTime", record.Started.UTC().Format("2006, Jan 02 15:04:05.000000"))
}

func describeJob(o *operator, args jobArgs) (*value.Map, error) {
	record, results, err := o.storedJob(args.JID)
	if err != nil {
		return nil, err
	}
	statuses, answers := value.NewMap(len(results)), value.NewMap(len(results))
	for _, r := range results {
		statuses.Set(r.Minion, value.String(r.Status))
		if answered(r) {
			answer := value.MapOf("return", control.Answer(r.Result), "retcode", r.Code, "success", r.Code == 0)
			if r.Outputter != "" {
				answer.Set("out", value.String(r.Outputter))
			}
			answers.Set(r.Minion, answer)
		}
	}
	description := summary(record)
	description.Update(value.MapOf("jid", record.JID, "Minions", statuses.Names(), "Status", statuses, "Result", answers))
	return description, nil
}

func printJob(o *operator, args jobArgs) (*value.Map, error) {
	description, err := describeJob(o, args)
	return value.MapOf(args.JID, description), err
}

func exitSuccess(o *operator, args jobArgs) (map[string]bool, error) {
	_, results, err := o.storedJob(args.JID)
	succeeded := map[string]bool{}
	for _, r := range results {
		succeeded[r.Minion] = r.Status == pubsub.Returned && r.Code == 0
	}
	return succeeded, err
}

type searchArgs struct {
	Functions []string `arg:"search_function" alias:"function" doc:"Globs, one of which must match the function."`
	Targets   []string `arg:"search_target" alias:"target" doc:"Globs, one of which must match the target as it was written."`
	From      moment   `arg:"start_time" doc:"The earliest start, in UTC."`
	To        moment   `arg:"end_time" doc:"The latest start, in UTC."`
}

// moment is a time in one of the usual forms.
type moment struct{ time.Time }

func (*moment) Takes() string { return "time" }

func (m *moment) Bind(v value.Value) (err error) {
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", time.DateOnly, "2006, Jan 2 15:04:05", "2006, Jan 2 15:04"} {
		if m.Time, err = time.Parse(layout, value.Str(v)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("expected a time such as '%s'", time.DateTime)
}

func matchesAny(globs, texts []string) bool {
	return len(globs) == 0 || slices.ContainsFunc(strings.Split(strings.Join(globs, ","), ","), func(glob string) bool {
		return slices.ContainsFunc(texts, pattern.CompileGlob(glob).Match)
	})
}

func (o *operator) search(args searchArgs) ([]store.Job, error) {
	o.awaitStored("")
	records, err := o.store.Jobs()
	return slices.DeleteFunc(records, func(j store.Job) bool {
		return !matchesAny(args.Functions, j.Request.Functions) || !matchesAny(args.Targets, []string{j.Request.Target}) ||
			j.Started.Before(args.From.Time) || !args.To.IsZero() && j.Started.After(args.To.Time)
	}), err
}

func listJobs(o *operator, args searchArgs) (*value.Map, error) {
	records, err := o.search(args)
	byJID := value.NewMap(len(records))
	for i, record := range records {
		byJID.Set(record.JID, summary(&records[i]))
	}
	return byJID, err
}

type lastJobsArgs struct {
	Count         int  `arg:"count,required" doc:"How many to list."`
	FilterFindJob bool `arg:"filter_find_job" default:"True" doc:"Leave out calls of saltutil.find_job."`
}

func listLastJobs(o *operator, args lastJobsArgs) (listed []*value.Map, err error) {
	records, err := o.search(searchArgs{})
	records = slices.DeleteFunc(records, func(j store.Job) bool { return args.FilterFindJob && j.Request.Functions[0] == "saltutil.find_job" })
	for i := max(0, len(records)-args.Count); i < len(records); i++ {
		listed = append(listed, summary(&records[i]))
		listed[len(listed)-1].Set("JID", value.String(records[i].JID))
	}
	return listed, err
}

func lastRun(o *operator, args searchArgs) (value.Value, error) {
	records, err := o.search(args)
	if len(records) == 0 {
		return value.Bool(false), err
	}
	return printJob(o, jobArgs{records[len(records)-1].JID})
}

func activeJobs(o *operator, _ noArgs) (*value.Map, error) {
	o.awaitStored("")
	records, err := o.store.OpenJobs()
	active := value.NewMap(0)
	for _, record := range records {
		results, err := o.store.Results(&record)
		if err != nil {
			return nil, err
		}
		var running []*value.Map
		var returned []string
		for _, r := range results {
			if r.Status == pubsub.Sent || r.Status == pubsub.Running {
				running = append(running, value.MapOf(r.Minion, o.helloOf(r.Minion).PID))
			} else if answered(r) {
				returned = append(returned, r.Minion)
			}
		}
		if len(running) > 0 {
			description := summary(&record)
			description.Update(value.MapOf("Running", running, "Returned", returned))
			active.Set(record.JID, description)
		}
	}
	return active, err
}
