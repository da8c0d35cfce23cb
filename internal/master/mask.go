package master

import (
	"maps"
	"slices"
	"strings"

	agent "brine/internal/minion"
	"brine/internal/pack"
	"brine/internal/secret"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/targeting"
)

// argumentSecrets returns the secrets that a job's own arguments bring.
func (m *master) argumentSecrets(j *job) []string {
	own := &j.ownSecrets
	own.found.Do(func() {
		keys := secret.Keys(m.config.Texts("secret_keys"))
		for _, call := range j.Calls {
			if call.HasArguments() {
				signature := words.SignatureOf(agent.Functions(), call.Function)
				own.texts = append(own.texts, keys.InArgs(signature, words.Args(signature, call, j.Verbatim))...)
			}
		}
	})
	return slices.Clip(own.texts)
}

func aboutPillar(job pubsub.Job) bool {
	return strings.HasPrefix(job.TargetKind, targeting.Pillar) || job.TargetKind == targeting.Compound
}

// mayHoldSecrets says whether a job's target or arguments could quote a pillar.
func mayHoldSecrets(job pubsub.Job) bool {
	return aboutPillar(job) || slices.ContainsFunc(job.Calls, pubsub.Invocation.HasArguments)
}

// requestOf returns a job's request with its secrets masked. It has no
// Arguments if that would need a pillar to be rendered, unless mayRender.
func (m *master) requestOf(j *job, matches []match, mayRender bool) store.Request {
	request := store.Request{User: j.User, Target: j.Target, TargetKind: j.TargetKind}
	for _, call := range j.Calls {
		request.Functions = append(request.Functions, call.Function)
	}
	_, arguments := words.Describe(agent.Functions(), j.Calls, j.Verbatim)
	known, view := map[string]bool{}, m.pillarView()
	if mayHoldSecrets(j.Job) {
		for _, found := range matches {
			secrets, current := m.secretsOf(found.minion, view, mayRender)
			if !current && !mayRender {
				arguments = nil
			}
			for _, text := range secrets {
				known[text] = true
			}
		}
	}
	masker := secret.NewMasker(slices.Collect(maps.Keys(known)), m.argumentSecrets(j))
	if aboutPillar(j.Job) {
		request.Target = masker.Text(j.Target)
	}
	if arguments != nil {
		request.Arguments = pack.Of(masker.Value(arguments))
	}
	return request
}

// forStoring returns a result with its minion's secrets and its job's masked.
func (m *master) forStoring(mn *minion, j *job, result pubsub.Result) store.Result {
	if !result.Value.Trivial() {
		secrets, _ := m.secretsOf(mn, m.pillarView(), true)
		if j != nil {
			secrets = append(secrets, m.argumentSecrets(j)...)
		}
		result.Value = secret.NewMasker(secrets, pubsub.LimitSecrets(result.Secrets)).Packed(result.Value)
	}
	result.Secrets = nil
	return store.Result{Minion: mn.id, Result: result}
}

// hiddenArguments stands for those of a job whose master stopped before it had masked them.
var hiddenArguments = value.NewList(value.String(secret.Mask))
