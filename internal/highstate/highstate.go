// Package highstate holds the state.* execution functions. They join the
// stages in its subpackages: compile makes chunks of SLS files, graph resolves
// their requisites, and engine runs them when turn allows. It may import
// states, modules and all below them.
package highstate

import (
	"errors"
	"slices"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// Functions returns the state.* functions, which find state functions in what registry gives.
func Functions(registry func() *states.Registry) []*modules.Func {
	r := runner{registry}
	return slices.Concat(r.treeFunctions(), r.directFunctions(), r.planFunctions(), r.driftFunctions(), showFunctions(), inspectFunctions(), switchFunctions())
}

// Options are the arguments that say which tree and pillar a function sees.
type Options struct {
	Saltenv    string      `arg:"saltenv" doc:"The environment of the SLS files."`
	Pillarenv  string      `arg:"pillarenv" doc:"The environment of the pillar."`
	Pillar     *value.Map  `arg:"pillar" doc:"Data to merge over the pillar, for this call alone."`
	Queue      value.Value `arg:"queue" doc:"Changes nothing: a state run always waits for its turn."`
	Concurrent bool        `arg:"concurrent" doc:"Changes nothing: a state run always waits for its turn."`
}

// testArg is apart from Options because Salt's functions take it by position.
type testArg struct {
	Test *bool `arg:"test" doc:"Report what would change, and change nothing. The default is the setting test."`
}

var lacks = []string{"pillar_enc", "localconfig", "cache", "cache_name", "force", "orchestration_jid"}

// Job is a host that is set up to compile and run states.
type Job struct {
	*modules.Host
	loadPillar func() (*value.Map, error)
}

// NewJob applies options and the master's settings to h. A nil test leaves
// the choice to the settings. If the pillar is broken, so is the job.
func NewJob(h *modules.Host, o Options, test *bool) (*Job, error) {
	c := h.Minion.MasterSettings(h.Config)
	if o.Saltenv != "" && c.Bool("lock_saltenv") && o.Saltenv != c.Text("saltenv") {
		return nil, errors.New("lock_saltenv is enabled, saltenv cannot be changed")
	}
	if o.Pillarenv == "" && c.Bool("pillarenv_from_saltenv") {
		o.Pillarenv = o.Saltenv
	}
	j := &Job{Host: new(*h), loadPillar: func() (*value.Map, error) { return h.Minion.Pillar(h.Ctx, o.Pillarenv, o.Pillar) }}
	if o.Pillarenv != "" || o.Pillar.Len() > 0 {
		j.Host = h.WithPillar(j.loadPillar)
	}
	pillar, err := j.Pillar()
	if err != nil {
		return nil, faults{errors.New("Pillar failed to render with the following messages:"), err}
	}
	if test == nil {
		test = new(c.Bool("test") || h.Grains().At("test") == value.Bool(true) || pillar.At("test") == value.Bool(true))
	}
	settings := []any{"test", *test}
	if o.Saltenv != "" {
		j.Saltenv, settings = o.Saltenv, append(settings, "saltenv", o.Saltenv)
	}
	if o.Pillarenv != "" {
		settings = append(settings, "pillarenv", o.Pillarenv)
	}
	j.Config = c.With(settings...)
	return j, nil
}

// Select names SLS files of the job's environment. A name may be several, with commas between.
func (j *Job) Select(names []string) top.Selection {
	env := top.Environment{Name: j.Saltenv}
	for _, name := range splitCommas(names) {
		env.Items = append(env.Items, top.Item{Name: name})
	}
	return top.Selection{env}
}

// Load renders SLS files and what they include.
func (j *Job) Load(selection top.Selection) *compile.High {
	loader := compile.NewLoader(j.Renderer())
	for _, env := range selection {
		loader.Load(env)
	}
	return loader.High
}

// Compile returns the chunks to run, or every fault that was found.
func (j *Job) Compile(high *compile.High) ([]*compile.Chunk, error) {
	// After a file has failed to load, what refers to it would only add false faults.
	if high.Faults != nil {
		return nil, faults(high.Faults)
	}
	chunks := high.Compile(j.Config.Texts("disabled_requisites"))
	if high.Faults != nil {
		return nil, faults(high.Faults)
	}
	return chunks, nil
}

func splitCommas(lists []string) []string {
	var names []string
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// faults keep a run from beginning. As in Salt, they are the function's result, as a list of texts.
type faults []error

func (f faults) Error() string   { return errors.Join(f...).Error() }
func (f faults) Unwrap() []error { return f }

// report makes a result of faults.
func report(result value.Value, err error) (value.Value, error) {
	list, isFaults := errors.AsType[faults](err)
	if !isFaults {
		return result, err
	}
	texts := value.NewList()
	for _, fault := range list {
		texts.Append(value.String(fault.Error()))
	}
	return texts, modules.Exit(1)
}
