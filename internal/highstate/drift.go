package highstate

import (
	"errors"
	"fmt"
	"slices"

	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/graph"
	"brine/internal/highstate/memory"
	"brine/internal/highstate/turn"
	"brine/internal/pattern"
	"brine/internal/plan"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/modules"
)

type forgetArgs struct {
	Mods []string `arg:"mods,required" doc:"SLS files, with commas between them. A name may be a glob; '*' is all."`
}

func (r runner) driftFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "state.drift", Masked: true,
			Doc: "Describe what has changed on the host since it was applied, whatever the tree says now.\n'ctl drift' shows it for people."}, r.drift),
		modules.Declare(function.Info{Name: "state.forget", Example: "old_app",
			Doc: "Stop watching the states of some SLS files for drift, and return how many there were."}, forget),
	}
}

func forget(h *modules.Host, a forgetArgs) (count int, err error) {
	return withVault(h, "state.forget", func(_ *modules.Host, vault *memory.Vault) (int, error) {
		globs := splitCommas(a.Mods)
		return vault.Forget(func(sls string) bool {
			return slices.ContainsFunc(globs, func(glob string) bool { return pattern.Match(glob, sls) })
		})
	})
}

// withVault takes the turn of a state run, without which the memory may change.
func withVault[R any](h *modules.Host, function string, work func(*modules.Host, *memory.Vault) (R, error)) (none R, err error) {
	h, release, err := turn.Take(h, function)
	if err != nil {
		return none, err
	}
	defer release()
	vault, err := memory.Open(h.Config)
	if err != nil {
		return none, err
	}
	return work(h, vault)
}

func (r runner) drift(h *modules.Host, _ modules.NoArgs) (value.Value, error) {
	return withVault(h, "state.drift", func(h *modules.Host, vault *memory.Vault) (value.Value, error) {
		runs, err := vault.Runs()
		if err != nil {
			return nil, fmt.Errorf("%w; the next apply starts afresh", err)
		}
		// The pillar of now tells which secrets to mask besides those of then.
		j, err := NewJob(h, Options{}, new(true))
		if err != nil {
			return nil, err
		}
		d, secrets := newDescriber(), j.Secrets()
		for _, run := range runs {
			results, err := r.replay(j, run)
			if err != nil {
				return nil, err
			}
			d.addDrift(results)
			secrets = append(secrets, run.Secrets...)
		}
		if d.Unchanged+len(d.Steps) == 0 {
			d.warn("No applied state is remembered, so there is nothing to compare.")
		}
		return secret.NewMasker(secrets).Value(value.Of(d.Report)), nil
	})
}

// replay makes a dry run of the states that a run has left holding, with its pillar and its tree.
func (r runner) replay(j *Job, run memory.Run) ([]*engine.Result, error) {
	loadPillar := func() (*value.Map, error) {
		data, err := run.Pillar.Unpack()
		pillar, _ := data.(*value.Map)
		return pillar, err
	}
	h := j.Rehearsal().WithPillar(loadPillar)
	h.Files, h.Saltenv = run.Tree.View(h.Ctx, h.Files), run.Env
	if run.Named {
		h.Config = h.Config.With("saltenv", run.Env)
	}
	chunks := make([]*compile.Chunk, len(run.States))
	for i, s := range run.States {
		var err error
		if chunks[i], err = chunkOf(s); err != nil {
			return nil, err
		}
	}
	disabled := j.Config.Texts("disabled_requisites")
	compile.RestoreBatches(chunks, disabled)
	results := engine.Run(h, graph.Resolve(chunks, disabled), engine.Options{
		States: extension.States(h, r.registry()), DryRun: true, LoadPillar: loadPillar,
		// An accumulator has no subject of its own, and feeds those that hold.
		Skip: func(n *graph.Node) bool { return !run.States[n.Index].Holds && n.FullName() != "file.accumulated" },
	})
	return slices.DeleteFunc(results, func(result *engine.Result) bool { return result.PassedOver }), nil
}

// chunkOf keeps the order that requisites give, and drops their reactions: a restart is no drift.
func chunkOf(s memory.State) (*compile.Chunk, error) {
	data, err := s.Args.Unpack()
	if err != nil {
		return nil, err
	}
	args, _ := data.(*value.Map)
	args.Delete("protect")
	c := compile.NewChunk(s.Module, s.Function, args)
	c.ID, c.SLS, c.Env = s.ID, s.SLS, s.Env
	var needs []compile.Requisite
	for _, requisite := range c.Requisites {
		switch requisite.Kind {
		case compile.Require, compile.Watch:
			requisite.Kind = compile.Require
		case compile.RequireAny, compile.WatchAny:
			requisite.Kind = compile.RequireAny
		default:
			continue
		}
		needs = append(needs, requisite)
	}
	c.Requisites = needs
	return c, nil
}

func (d *describer) addDrift(results []*engine.Result) {
	cancelled := cancelledOut(results)
	for _, result := range results {
		switch edited := errors.Is(result.Err, memory.ErrEdited); {
		case cancelled[result]:
			d.Unchanged++
		case edited && result.Chunk.Module == "file": // it opens a source only once the digests differ
			step := stepOf(result)
			step.Action, step.Comment = plan.Update, "The content differs. There is no diff, because of "+result.Comment
			d.Steps = append(d.Steps, step)
		case edited:
			d.warn(fmt.Sprintf("%s was not checked: %s", result.Chunk.ID, result.Comment))
		default:
			result.Warnings = nil // the apply has shown them
			d.add(result)
		}
	}
}
