package highstate

import (
	"errors"
	"strings"

	"brine/internal/highstate/compile"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
)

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
// As in Salt, that environment becomes the job's setting saltenv, which a top file leaves unset.
func (j *Job) Select(names []string) top.Selection {
	j.Config = j.Config.With("saltenv", j.Saltenv)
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
