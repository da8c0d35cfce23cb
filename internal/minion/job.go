package minion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"brine/internal/catalog"
	"brine/internal/config"
	"brine/internal/extension"
	"brine/internal/fileserver"
	"brine/internal/logging"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	"brine/pubsub"
)

// job is one job under way. It is the modules.Minion that the job's functions see.
type job struct {
	pubsub.Job
	agent    *agent
	live     io.Writer
	progress func(step string)

	restricted bool // by a blackout in the pillar, as a daemon's jobs are and a call on the host is not

	judged   sync.Once
	mayWrite bool

	mu      sync.Mutex
	secrets []string
	masker  *secret.Masker // of secrets; made when it is needed
}

// Outcome is what a job gave.
type Outcome struct {
	Value     value.Value
	Code      int
	Outputter string
	Check     string // why the job's check failed
	Err       error  // why the function gave no result; Value then says so too
}

func (j *job) run(ctx context.Context) Outcome {
	host, done := j.newHost(ctx)
	defer done()
	if !j.EndsInCheck {
		return j.callAll(host, j.Calls)
	}
	last := len(j.Calls) - 1
	outcome := j.callAll(host, j.Calls[:last])
	if outcome.Code == 0 {
		if check := j.call(host, j.Calls[last]); check.Code != 0 || check.Value == value.Bool(false) {
			outcome.Code, outcome.Check = 1, fmt.Sprintf("%s gave %.2000s", j.Calls[last].Function, j.mask().Text(value.Repr(check.Value)))
		}
	}
	return outcome
}

// callAll gives, for several calls, a map from each function to its result.
func (j *job) callAll(host *modules.Host, calls []pubsub.Invocation) Outcome {
	if len(calls) == 1 {
		return j.call(host, calls[0])
	}
	results, code := value.NewMap(len(calls)), 0
	for _, invocation := range calls {
		outcome := j.call(host, invocation)
		if code == 0 {
			code = outcome.Code
		}
		// A function that is named twice keeps both results.
		name := invocation.Function
		for n := 2; results.Has(name); n++ {
			name = fmt.Sprintf("%s(%d)", invocation.Function, n)
		}
		results.Set(name, outcome.Value)
	}
	return Outcome{Value: results, Code: code}
}

func (j *job) call(host *modules.Host, invocation pubsub.Invocation) Outcome {
	f, err := host.Functions.Lookup(invocation.Function)
	if err != nil {
		return failed(err)
	}
	args := words.Args(&f.Signature, invocation, j.Verbatim)
	if invocation.HasArguments() {
		j.learn(secret.Keys(j.agent.config.Texts("secret_keys")).InArgs(&f.Signature, args))
	}
	result, err := f.Call(host, args)
	outcome := Outcome{Value: result, Outputter: f.Output}
	if status, exited := err.(modules.Exit); exited { //nolint:errorlint // as in modules.Declare
		outcome.Code = int(status)
	} else if err != nil {
		outcome = failed(err)
	} else if reportsFailure(result) {
		outcome.Code = 1
	}
	if (runsStates(f) || f.Masked) && !j.ShowSecrets {
		return j.masked(outcome)
	}
	return outcome
}

func runsStates(f *modules.Func) bool { return f.Output == "highstate" }

func failed(err error) Outcome {
	return Outcome{Value: value.String("ERROR: " + err.Error()), Code: 1, Err: err}
}

// reportsFailure follows Salt's convention for a function that returns a verdict.
func reportsFailure(result value.Value) bool {
	verdict, _ := result.(*value.Map)
	return verdict.At("result") == value.Bool(false) || verdict.At("success") == value.Bool(false)
}

func (j *job) masked(outcome Outcome) (masked Outcome) {
	var err error
	defer func() {
		if err != nil {
			masked = failed(err)
		}
	}()
	defer value.Catch(&err)
	if outcome.Err != nil {
		return failed(errors.New(j.mask().Text(outcome.Err.Error())))
	}
	outcome.Value = j.mask().Value(outcome.Value)
	return outcome
}

// learn notes secrets that the job has seen.
func (j *job) learn(secrets []string) {
	if len(secrets) == 0 {
		return
	}
	logging.Hide(j.agent.log, secrets)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.secrets, j.masker = append(j.secrets, secrets...), nil
}

func (j *job) knownSecrets() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(j.secrets)))
}

func (j *job) mask() *secret.Masker {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.masker == nil {
		j.masker = secret.NewMasker(j.secrets)
	}
	return j.masker
}

func (j *job) Grains() *value.Map { return j.agent.currentGrains().Copy() }

func (j *job) ReloadGrains(ctx context.Context) error {
	if err := j.agent.loadGrains(); err != nil {
		return err
	}
	return j.agent.upstream.grainsChanged(ctx)
}

// Pillar keeps overrides on this host, so that they cannot steer what the master renders.
func (j *job) Pillar(ctx context.Context, env string, overrides *value.Map) (*value.Map, error) {
	c := j.agent.config
	if env == "" && c.Bool("pillarenv_from_saltenv") {
		env = c.Text("saltenv")
	}
	data, secrets, err := j.agent.upstream.pillar(ctx, cmp.Or(env, c.Text("pillarenv")), j.JID)
	if err != nil {
		return nil, err
	}
	j.learn(secrets)
	if err := j.showPillar(env, data); err != nil {
		return nil, err
	}
	if overrides.Len() > 0 {
		j.learn(secret.Keys(c.Texts("secret_keys")).Find(overrides))
		data.Merge(overrides.Copy(), c.Bool("pillar_merge_lists"))
	}
	return data, nil
}

func (j *job) MasterSettings(c *config.Config) *config.Config {
	var pairs []any
	for name, setting := range j.agent.upstream.settings().All() {
		pairs = append(pairs, name, setting)
	}
	if len(pairs) == 0 {
		return c
	}
	return c.With(pairs...)
}

// newHost returns what the job's functions work with, and what to call when they have ended.
func (j *job) newHost(ctx context.Context) (*modules.Host, func()) {
	ctx = fileserver.WithPin(ctx)
	source, done := j.agent.upstream.files()
	host := modules.NewHost(modules.Host{
		Ctx: ctx, Config: j.agent.config, Log: j.agent.log, Minion: j, Live: j.live, Progress: j.progress, Secrets: j.knownSecrets,
		Learn: j.learn,
		Files: fileserver.NewView(ctx, source), Functions: Functions(), States: catalog.States(),
	})
	detach := extension.Attach(host)
	return host, func() {
		detach()
		done(host.Files)
	}
}
