package highstate

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/memory"
	"brine/internal/pack"
	"brine/internal/plan"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

type planArgs struct {
	Mods   []string `arg:"mods" doc:"SLS files, with commas between them. Without any, the top file chooses."`
	Ticket string   `arg:"ticket" doc:"A name under which the plan waits on the minion, for state.apply_plan to use once."`
	excludeArg
	runOptions
	Whitelist []string `arg:"whitelist" doc:"Of what the top file gives, apply only these SLS files."`
}

func (a planArgs) request(function string) request {
	return applyArgs{a.Mods, highstateArgs{excludeArg: a.excludeArg, runOptions: a.runOptions, Whitelist: a.Whitelist}}.request(function)
}

func (r runner) planFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "state.plan", Example: "nginx", Lacks: lacks, Masked: true,
			Doc: "Describe what state.apply would do, and change nothing.\n'ctl plan' shows it for people."}, r.plan),
		modules.Declare(runInfo("state.apply_plan", "Apply what state.plan has described under a ticket, unless anything that it rests on has changed.\n"+
			"It takes the same arguments as that call. 'ctl apply' makes both.", "nginx ticket=t1"), r.applyPlan),
	}
}

func (r runner) plan(h *modules.Host, a planArgs) (plan.Report, error) {
	return withVault(h, "state.plan", func(h *modules.Host, vault *memory.Vault) (none plan.Report, err error) {
		req := a.request("state.plan")
		j, err := req.job(h)
		if err != nil {
			return none, err
		}
		results, evidence, err := r.rehearse(j, req, vault)
		if err == nil && a.Ticket != "" {
			err = vault.Hold(a.Ticket, evidence)
		}
		if err != nil {
			return none, err
		}
		d := newDescriber()
		if j.Config.Bool("test") {
			d.warn("Warning: " + errOnlyTests.Error())
		}
		for _, result := range results {
			d.add(result)
		}
		d.Evidence = evidence
		return d.Report, nil
	})
}

var errOnlyTests = errors.New("this minion has test: True in its settings, grains or pillar, so it applies no plan")

func (r runner) applyPlan(h *modules.Host, a planArgs) (value.Value, error) {
	return withVault(h, "state.apply_plan", func(h *modules.Host, vault *memory.Vault) (value.Value, error) {
		reviewed, err := vault.Redeem(a.Ticket)
		if err != nil {
			return nil, err
		}
		req := a.request("state.apply_plan")
		j, err := req.job(h)
		if err != nil {
			return nil, err
		}
		if j.Config.Bool("test") {
			return nil, errOnlyTests
		}
		// The rehearsal pins the pillar and each file, so the run sees what was checked.
		_, now, err := r.rehearse(j, req, vault)
		if err != nil {
			return nil, err
		}
		if changed := reviewed.Changed(now); changed != nil {
			return nil, errors.New("Nothing was applied, because this has changed since the plan:\n  " + strings.Join(changed, "\n  "))
		}
		chunks, err := req.chunks(j)
		if err != nil {
			return nil, err
		}
		if digestOfChunks(vault, chunks) != reviewed[renderedStates] {
			return nil, errors.New("Nothing was applied, because the states render differently in a real run, as when they read opts['test']; use state.apply")
		}
		return r.execute(j, req, chunks)
	})
}

const renderedStates = "the states as rendered"

// rehearse makes a dry run that leaves no trace in j, and notes all that it rests on.
func (r runner) rehearse(j *Job, req request, vault *memory.Vault) ([]*engine.Result, plan.Evidence, error) {
	evidence := plan.Evidence{}
	pillar, _ := j.Pillar() // a job with a broken pillar does not begin
	for key, v := range pillar.All() {
		evidence["the pillar key "+value.Str(key)] = digest(vault, pack.Of(v))
	}
	dry := &Job{Host: j.Rehearsal(), loadPillar: j.loadPillar}
	dry.Config = dry.Config.With("test", true)
	chunks, err := req.chunks(dry)
	if err != nil {
		return nil, nil, err
	}
	evidence[renderedStates] = digestOfChunks(vault, chunks)
	results := r.runChunks(dry, req, chunks)
	for _, file := range j.filesRead() {
		name := file.String()
		if file.Env != j.Saltenv {
			name += "?saltenv=" + file.Env
		}
		evidence[name] = digest(vault, file.Hash[:])
	}
	for _, result := range results {
		if hasStep(result) {
			name := fmt.Sprintf("what %s %s would do", result.Chunk.FullName(), result.Chunk.Name)
			evidence[name] = digest(vault, appendStep([]byte(evidence[name]), result))
		}
	}
	return results, evidence, nil
}

func digest(vault *memory.Vault, data []byte) string {
	return hex.EncodeToString(vault.Digest(data)[:12])
}

func digestOfChunks(vault *memory.Vault, chunks []*compile.Chunk) string {
	var data []byte
	for _, chunk := range chunks {
		data = appendChunk(data, chunk)
	}
	return digest(vault, data)
}

// appendStep also covers what a plan does not show, such as a hidden diff.
func appendStep(to []byte, r *engine.Result) []byte {
	to = append(to, pack.Of(value.Of([]any{int(r.Status), r.Comment, r.Changes, r.Protects}))...)
	for _, effect := range effectsOf(r) {
		to = fmt.Appendln(to, effect.Action, effect.Kind, effect.Name)
		if effect.Kind == states.Path {
			to = append(to, observed(effect)...)
		}
		if f := effect.File; f != nil {
			to = fmt.Appendln(to, f.Mode, f.User, f.Group, f.Target)
			if f.Written != nil {
				content, err := f.Written.Digest()
				to = fmt.Appendln(to, content, err)
			}
		}
	}
	return to
}
