package engine

import (
	"slices"
	"time"

	"brine/internal/highstate/compile"
	"brine/internal/value"
	"brine/states"
)

// Status is how a state ended.
type Status int

// The statuses. All but the first two are null in Salt's results.
const (
	Succeeded Status = iota
	Failed
	Pending  // a dry run found a step to take
	Unknown  // a dry run cannot tell: "known after apply"
	Withheld // by global_state_conditions
)

// Result is what became of one state.
type Result struct {
	Chunk    *compile.Chunk
	Name     value.Value
	Status   Status
	Comment  string
	Changes  *value.Map
	Warnings []string
	// Change is the step that was taken or is pending, if any.
	Change *states.Change
	// Err is why the state's own function or step has failed.
	Err error
	// Protects is set if the state begins or ends a protection.
	Protects *bool

	PassedOver bool // by onchanges or onfail
	Guarded    bool // onlyif, unless or creates kept it from running
	Parallel   bool
	Number     int
	Start      time.Time
	Duration   time.Duration

	done chan struct{} // of a state that runs in the background
}

func newResult(c *compile.Chunk, status Status, comment string) *Result {
	result := &Result{Chunk: c, Name: value.String(c.Name), Status: status, Comment: comment, Start: time.Now()}
	for _, warning := range c.Warnings {
		result.warn(warning.Error())
	}
	return result
}

func passOver(c *compile.Chunk, comment string) *Result {
	result := newResult(c, Succeeded, comment)
	result.PassedOver = true
	return result
}

func (r *Result) warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Result) wait() *Result {
	if r.done != nil {
		<-r.done
	}
	return r
}

// Changed says whether the state changed something or, in a dry run, may do so.
func (r *Result) Changed() bool {
	return r.Changes.Len() > 0 || r.Status == Pending || r.Status == Unknown
}

// Value returns the result in Salt's shape.
func (r *Result) Value() *value.Map {
	var result, sls value.Value
	if r.Status == Succeeded || r.Status == Failed {
		result = value.Bool(r.Status == Succeeded)
	}
	if r.Chunk.SLS != "" {
		sls = value.String(r.Chunk.SLS)
	}
	// Constant keys cost no allocation, which MapOf's would.
	out := value.NewMap(9)
	out.SetKey(value.String("name"), r.Name)
	out.SetKey(value.String("changes"), value.Of(r.Changes))
	out.SetKey(value.String("result"), result)
	out.SetKey(value.String("comment"), value.String(r.Comment))
	out.SetKey(value.String("__sls__"), sls)
	out.SetKey(value.String("__run_num__"), value.Int(r.Number))
	out.SetKey(value.String("start_time"), value.String(r.Start.Format("15:04:05.000000")))
	out.SetKey(value.String("duration"), value.Float(r.Duration.Microseconds())/1000)
	out.SetKey(value.String("__id__"), value.String(r.Chunk.ID))
	if r.PassedOver {
		out.Set("__state_ran__", value.Bool(false))
	}
	if r.Guarded {
		out.Set("skip_watch", value.Bool(true))
	}
	if r.Parallel {
		out.Set("__parallel__", value.Bool(true))
	}
	if r.Warnings != nil {
		out.Set("warnings", value.Of(r.Warnings))
	}
	return out
}
