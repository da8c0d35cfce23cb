// Package schedule knows when jobs are due, and keeps the changes that functions
// make to a schedule. It may import config, function, yaml and the packages below them.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"
	"github.com/robfig/cron/v3"

	"brine/internal/function"
	"brine/internal/value"
)

// Timing is the part of a job that is spelt alike in a schedule and in schedule.add.
type Timing struct {
	Function   string      `arg:"function" doc:"The function to run."`
	Seconds    float64     `arg:"seconds" doc:"Run at an interval, which is the sum of seconds, minutes, hours and days."`
	Minutes    float64     `arg:"minutes" doc:"See seconds."`
	Hours      float64     `arg:"hours" doc:"See seconds."`
	Days       float64     `arg:"days" doc:"See seconds."`
	Cron       string      `arg:"cron" doc:"Run at the times of a crontab line, such as '*/15 * * * *'."`
	When       []string    `arg:"when" doc:"Run at these times, such as 17:00, 'Monday 5:00pm' or '2027-03-01 17:00'."`
	Once       string      `arg:"once" doc:"Run at this time."`
	OnceFormat string      `arg:"once_fmt" doc:"The format of once; by default %Y-%m-%dT%H:%M:%S."`
	Splay      value.Value `arg:"splay" doc:"Delay each run by up to this many seconds, or by {start: N, end: N}."`
	Range      *value.Map  `arg:"range" doc:"Run only from {start: TIME, end: TIME}, or with invert: True only outside."`
	Skip       *value.Map  `arg:"skip_during_range" doc:"Do not run from {start: TIME, end: TIME}."`
	After      string      `arg:"after" doc:"Do not run before this time."`
	Until      string      `arg:"until" doc:"Do not run after this time."`
	OnStart    bool        `arg:"run_on_start" doc:"Also run when the job is first seen."`
	MaxRunning int         `arg:"maxrunning" default:"1" doc:"Skip a run while this many are under way."`
	Enabled    bool        `arg:"enabled" default:"True" doc:"Whether the job runs."`
	Return     bool        `arg:"return_job" default:"True" doc:"Put each run in the master's job store."`
	Metadata   *value.Map  `arg:"metadata" doc:"Goes into the event of each run."`
	JIDInclude bool        `arg:"jid_include" doc:"Changes nothing: every run has an id."`
}

// Lacks are the parts of Salt's jobs that Brine refuses.
var Lacks = []string{"returner", "return_config", "return_kwargs", "run_after_skip_range", "skip_function", "skip_explicit", "run_explicit"}

type definition struct {
	Timing
	Name     string        `arg:"name"`
	Args     []value.Value `arg:"args" alias:"job_args"`
	Keywords *value.Map    `arg:"kwargs" alias:"job_kwargs"`
}

// Job is one entry of a schedule.
type Job struct {
	definition
	interval     time.Duration
	times        []cron.Schedule
	least, most  time.Duration // of the splay
	restrictions []func(time.Time) bool
}

// Parse reads and checks an entry. It tells warn of a key that it does not know.
func Parse(name string, entry value.Value, warn func(error)) (*Job, error) {
	keys, isMap := entry.(*value.Map)
	if !isMap {
		return nil, fmt.Errorf("the scheduled job %s must be a map with a function", name)
	}
	info := function.Info{Name: "the scheduled job " + name, Lacks: Lacks}
	return function.Declare(info, func(name string, d definition) (*Job, error) {
		j := &Job{definition: d}
		j.Name = name
		if err := cmp.Or(j.readTimes(), j.readSplay(), j.readRestrictions()); err != nil {
			return nil, fmt.Errorf("%s: %w", info.Name, err)
		}
		return j, nil
	}).Call(name, function.Args{Keywords: keys, Warn: warn})
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func (j *Job) readTimes() error {
	j.interval = seconds(j.Seconds + 60*j.Minutes + 3600*j.Hours + 86400*j.Days)
	kinds := slices.DeleteFunc([]bool{j.interval != 0, j.Cron != "", len(j.When) > 0, j.Once != ""}, func(given bool) bool { return !given })
	switch {
	case j.Function == "":
		return errors.New("it names no function")
	case len(kinds) > 1:
		return errors.New("give only one of an interval, cron, when and once")
	case j.interval != 0 && j.interval < time.Second:
		return errors.New("the shortest interval is one second")
	case j.Cron != "":
		times, err := cron.ParseStandard(sundayAsZero(j.Cron))
		if j.times = append(j.times, times); err != nil {
			return fmt.Errorf("cron: %w", err)
		}
	case j.Once != "":
		layout, layoutErr := strftime.Layout(cmp.Or(j.OnceFormat, "%Y-%m-%dT%H:%M:%S"))
		at, err := time.ParseInLocation(layout, j.Once, time.Local)
		j.times = append(j.times, moment{at: at})
		return cmp.Or(layoutErr, err)
	}
	for _, text := range j.When {
		m, err := parseMoment(text)
		if j.times = append(j.times, m); err != nil {
			return err
		}
	}
	return nil
}

// sundayAsZero respells the weekday 7, which cron has and the library lacks.
func sundayAsZero(line string) string {
	fields := strings.Fields(line)
	if len(fields) == 5 && !strings.Contains(fields[4], "/") {
		fields[4] = strings.NewReplacer("-7", "-6,0", "7", "0").Replace(fields[4])
	}
	return strings.Join(fields, " ")
}

func (j *Job) readSplay() error {
	var least, most float64
	err := function.Convert(&most, cmp.Or(j.Splay, value.Of(0)))
	if span, isMap := j.Splay.(*value.Map); isMap {
		err = cmp.Or(function.Convert(&least, span.At("start")), function.Convert(&most, span.At("end")))
	}
	if j.least, j.most = seconds(least), seconds(most); err != nil || j.least < 0 || j.most < j.least {
		return errors.New("splay is a number of seconds, or {start: N, end: N} with the smaller one first")
	}
	return nil
}

// Next returns the first time after one at which the job is due, without its splay, or the zero time.
func (j *Job) Next(after time.Time) (next time.Time) {
	if j.interval > 0 {
		return after.Add(j.interval)
	}
	for _, times := range j.times {
		if at := times.Next(after); !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next
}

func (j *Job) splay() time.Duration { return j.least + rand.N(j.most-j.least+1) }

// Call returns a copy of the function's arguments.
func (j *Job) Call() function.Args {
	return function.Args{Positional: value.Listed(value.Copy(value.NewList(j.Args...))), Keywords: j.Keywords.Copy()}
}
