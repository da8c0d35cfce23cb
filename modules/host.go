package modules

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/render"
	"brine/internal/value"
)

// Minion is the program that a job runs in, or the master standing in for it while it renders pillar.
type Minion interface {
	// Grains returns a copy of the minion's grains.
	Grains() *value.Map
	// ReloadGrains looks at the host and the grains file again.
	ReloadGrains(ctx context.Context) error
	// Pillar returns a copy of the minion's pillar as it is now. Env "" is the configured pillarenv.
	// Overrides, which may be nil, win over the pillar files, which do not see them.
	Pillar(ctx context.Context, env string, overrides *value.Map) (*value.Map, error)
	// MasterSettings returns c with the master's settings for state runs, such as state_top and nodegroups.
	MasterSettings(c *config.Config) *config.Config
}

// Host is all that a function has to work with during one job. To change a
// field for some calls only, make them on a copy.
type Host struct {
	Ctx       context.Context // ends when the job is killed
	Config    *config.Config
	Log       *slog.Logger
	Minion    Minion
	Files     *fileserver.View
	Functions *Registry
	States    function.Catalog
	Process   process.Scope
	Saltenv   string            // of the state that is running, else the configured one, else base
	Live      io.Writer         // if not nil, takes the output of the user's commands as it comes
	Progress  func(step string) // if not nil, is told what the job is doing
	Secrets   func() []string   // the secrets that the job has seen so far
	Learn     func([]string)    // if not nil, is told of what was decrypted or came from a secret store
	// Intercept, if not nil, makes every call of a function by name, or answers in its place.
	Intercept func(h *Host, f *Func, args function.Args) (value.Value, error)
	// Python, if not nil, runs a template or an SLS file that is written in Python.
	Python func(*Host, render.Template) (value.Value, error)

	job        *job
	facts      *facts
	inTemplate bool
}

// job is what all copies of a Host share.
type job struct {
	shared sync.Map
	impure atomic.Bool
}

// facts are loaded on first use, and are the job's own: a template may change them.
type facts struct {
	grains func() *value.Map
	pillar func() (*value.Map, error)
}

// NewHost starts a job on the fields of h.
func NewHost(h Host) *Host {
	h.job, h.Process.Env = &job{}, &process.Environment{}
	if h.Saltenv = h.Config.Text("saltenv"); h.Saltenv == "" {
		h.Saltenv = "base"
	}
	if h.Secrets == nil {
		h.Secrets = func() []string { return nil }
	}
	h.facts = &facts{
		grains: sync.OnceValue(h.Minion.Grains),
		pillar: sync.OnceValues(func() (*value.Map, error) { return h.Minion.Pillar(h.Ctx, "", nil) }),
	}
	return &h
}

// Grains returns the job's grains.
func (h *Host) Grains() *value.Map { return h.facts.grains() }

// Grain returns one grain as text, or "".
func (h *Host) Grain(name string) string {
	if grain := h.Grains().At(name); grain != nil {
		return value.Str(grain)
	}
	return ""
}

// Pillar returns the job's pillar. An error must fail whatever needs it.
func (h *Host) Pillar() (*value.Map, error) { return h.facts.pillar() }

// WithPillar returns a copy of h whose pillar is what load gives when it is first needed.
func (h *Host) WithPillar(load func() (*value.Map, error)) *Host {
	other := *h
	other.facts = &facts{grains: h.facts.grains, pillar: sync.OnceValues(load)}
	return &other
}

// WithGrains returns a copy of h with other grains.
func (h *Host) WithGrains(grains *value.Map) *Host {
	other := *h
	other.facts = &facts{grains: func() *value.Map { return grains }, pillar: h.facts.pillar}
	return &other
}

// Rehearsal returns a job that starts from h's grains, pillar and files, and leaves no trace in h.
func (h *Host) Rehearsal() *Host {
	pillar, err := h.Pillar()
	other := *h
	other.job = &job{}
	return other.WithGrains(h.Grains().Copy()).WithPillar(func() (*value.Map, error) { return pillar.Copy(), err })
}

// Has says whether an execution function exists.
func (h *Host) Has(name string) bool { return h.Functions.Has(name) }

// Call runs an execution function. With an Exit error there is a result too.
func (h *Host) Call(name string, args function.Args) (value.Value, error) {
	f, err := h.Functions.Lookup(name)
	if err != nil {
		return nil, err
	}
	if f.Effect != function.Pure {
		h.MarkImpure()
	}
	if h.Intercept != nil {
		return h.Intercept(h, f, args)
	}
	return f.Call(h, args)
}

// Evaluate is Call for a template, to which a result with an Exit is a result like any other.
func (h *Host) Evaluate(name string, args function.Args) (value.Value, error) {
	inner := *h
	inner.inTemplate = true
	result, err := inner.Call(name, args)
	if _, exited := err.(Exit); exited { //nolint:errorlint // as in Declare
		return result, nil
	}
	return result, err
}

// InTemplate says whether the function was called through Evaluate.
func (h *Host) InTemplate() bool { return h.inTemplate }

// MarkImpure notes that the job has read more than a Pure function may.
func (h *Host) MarkImpure() { h.job.impure.Store(true) }

// Pure says whether every function that the job has called was Pure.
func (h *Host) Pure() bool { return !h.job.impure.Load() }

// MarkSecret notes texts that must be masked from now on.
func (h *Host) MarkSecret(secrets ...string) {
	if h.Learn != nil {
		h.Learn(secrets)
	}
}

// Renderer returns a renderer whose templates see h.
func (h *Host) Renderer() *render.Renderer {
	r := &render.Renderer{
		Ctx: h.Ctx, Config: h.Config, Files: h.Files, Host: h,
		Functions: h.Functions, Log: h.Log, MarkImpure: h.MarkImpure, MarkSecret: h.MarkSecret,
	}
	if h.Python != nil {
		r.Python = func(t render.Template) (value.Value, error) { return h.Python(h, t) }
	}
	return r
}

// Shared returns the job's one T, which starts as the zero value. Parallel
// states may use it at the same time.
func Shared[T any](h *Host) *T {
	key := (*T)(nil)
	shared, found := h.job.shared.Load(key)
	if !found {
		shared, _ = h.job.shared.LoadOrStore(key, new(T))
	}
	return shared.(*T)
}
