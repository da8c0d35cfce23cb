package master

import (
	"slices"

	"brine/internal/control"
	"brine/internal/event"
	agent "brine/internal/minion"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

func (m *master) announceJob(j *job, targets []string) {
	m.fire("salt/job/"+j.JID+"/new", func() news {
		functions, arguments := words.Describe(agent.Functions(), j.Calls, j.Verbatim)
		n := news{secrets: m.argumentSecrets(j), data: value.MapOf("jid", j.JID, "tgt_type", j.TargetKind, "tgt", j.Target,
			"user", j.User, "fun", functions, "arg", arguments, "minions", targets, "missing", []string{})}
		if mayHoldSecrets(j.Job) {
			n.minions = targets
		}
		return n
	})
}

// announceResult takes the further fields of a scheduled run in extra.
func (m *master) announceResult(mn *minion, j *job, result pubsub.Result, extra *value.Map) {
	if m.events.Idle() || result.Status != pubsub.Returned {
		return
	}
	m.fire("salt/job/"+result.JID+"/ret/"+mn.id, func() news {
		var answer value.Value = event.Trimmed
		if len(result.Value) <= m.config.Int("max_event_size") {
			answer = control.Answer(result)
		}
		functions, arguments := words.Describe(agent.Functions(), j.Calls, j.Verbatim)
		secrets := append(m.argumentSecrets(j), pubsub.LimitSecrets(result.Secrets)...)
		n := news{secrets: secrets, data: value.MapOf("cmd", "_return", "id", mn.id, "success", result.Code == 0,
			"return", answer, "retcode", result.Code, "jid", result.JID, "fun", functions, "fun_args", arguments, "user", j.User)}
		if n.data.Update(extra); result.Outputter != "" {
			n.data.Set("out", value.String(result.Outputter))
		}
		if !result.Value.Trivial() || mayHoldSecrets(j.Job) {
			n.minions = []string{mn.id}
		}
		return n
	})
}

// announceLate tells of a result that the master had given up on, unless it is a copy of a stored one.
func (m *master) announceLate(mn *minion, record *store.Job, sent pubsub.Job, result pubsub.Result) {
	if !m.events.Wants("salt/job/" + result.JID + "/ret/" + mn.id) {
		return
	}
	stored, err := m.store.Results(record)
	if m.logFailure(err); slices.ContainsFunc(stored, func(r store.Result) bool { return r.Minion == mn.id && r.Status == pubsub.Returned }) {
		return
	}
	if sent.User = record.Request.User; sent.Calls == nil { // a closed job keeps only the names
		for _, name := range record.Request.Functions {
			sent.Calls = append(sent.Calls, pubsub.Invocation{Function: name})
		}
	}
	m.announceResult(mn, &job{pending: pending{Job: sent}}, result, nil)
}
