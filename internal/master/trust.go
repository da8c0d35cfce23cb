package master

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	modulegrains "brine/modules/grains"
	"brine/pillar"

	agent "brine/internal/minion"
	"brine/internal/pack"
	"brine/internal/program"
	"brine/internal/standin"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
)

// maxGrainItems bounds what one report may cost the master in memory.
const maxGrainItems = 20_000

// trust makes grains the ones that targets and pillar see. The caller holds facts.
func (mn *minion) trust(grains *value.Map) {
	grains.Set("id", value.String(mn.id))
	if mn.record.Trusted = pack.Of(grains); bytes.Equal(mn.record.Trusted, mn.record.Reported) {
		mn.record.Trusted = mn.record.Reported
	}
	mn.setGrains(mn.record.Trusted)
}

func (mn *minion) setGrains(packed pack.Value) {
	if mn.grains.Swap(&packed) == nil {
		close(mn.reported)
		mn.inherited.Store(nil)
	}
}

// trusted returns a copy of the trusted grains that pack.Value.Pick gives for names, or nil if there are none yet.
func (mn *minion) trusted(names []string) *value.Map {
	packed := mn.grains.Load()
	if packed == nil {
		return nil
	}
	grains, _ := packed.Pick(names) // the master has packed them itself
	return grains
}

func (m *master) takeGrains(mn *minion, report pack.Value) (pubsub.Nothing, error) {
	grains, err := readReport(report)
	if err != nil {
		return pubsub.Nothing{}, err
	}
	mn.facts.Lock()
	defer mn.facts.Unlock()
	mn.record.Reported = report
	if mn.grains.Load() == nil {
		mn.trust(grains)
	} else {
		mn.record.Disputed = true
		err := m.settleDispute(mn)
		if err == nil {
			return pubsub.Nothing{}, nil
		}
		m.log.Warn(err.Error(), "minion", mn.id)
	}
	m.logFailure(m.saveRecord(mn))
	return pubsub.Nothing{}, nil
}

func readReport(report pack.Value) (*value.Map, error) {
	grains, err := report.UnpackMap()
	if err == nil && countItems(grains) > maxGrainItems {
		return nil, fmt.Errorf("the grains have more than %d items, which is the limit", maxGrainItems)
	}
	return grains, err
}

func countItems(v value.Value) int {
	n := 0
	eachScalar(v, func(value.Value) { n++ })
	return n
}

// trustReport makes the last report the trusted grains. The caller holds facts.
func (m *master) trustReport(mn *minion) error {
	reported, err := mn.record.Reported.UnpackMap()
	if err != nil || !mn.record.Disputed {
		return err
	}
	mn.record.Disputed = false
	mn.trust(reported)
	return m.saveRecord(mn)
}

// settleDispute trusts a minion's new grains, unless they would unlock pillar. The caller holds facts.
func (m *master) settleDispute(mn *minion) error {
	if !mn.record.Disputed {
		return nil
	}
	reported, err := mn.record.Reported.UnpackMap()
	if err != nil {
		return err
	}
	reported.Set("id", value.String(mn.id))
	culprits, err := m.disputed(mn.id, mn.trusted(nil), reported)
	if err != nil {
		return err
	}
	if culprits == nil {
		m.logFailure(m.trustReport(mn))
		return nil
	}
	return fmt.Errorf("%s changed its grain %s, which would give it pillar that it did not have. If that is right, run on the master: "+
		"%s --trust-grains %[1]s; to let every minion set that grain, list it in the master's self_reported_grains",
		mn.id, strings.Join(culprits, ", "), program.Command("ctl key"))
}

// disputed returns the reported grains that would unlock pillar, or nil if the report can be trusted.
func (m *master) disputed(id string, trusted, reported *value.Map) ([]string, error) {
	before := withGrains(trusted, reported, m.config.Texts("self_reported_grains"))
	changed := changedGrains(before, reported)
	if unlocks, err := m.unlocks(id, before, reported, changed); !unlocks {
		return nil, err
	}
	return m.culprits(id, before, reported, changed), nil
}

// withGrains returns base with the named grains as from has them.
func withGrains(base, from *value.Map, names []string) *value.Map {
	grains := base.Clone()
	for _, name := range names {
		if grain, found := from.Get(name); found {
			grains.Set(name, grain)
		} else {
			grains.Delete(name)
		}
	}
	return grains
}

// changedGrains compares how grains print, because templates can tell 1 from True and see the order of keys.
func changedGrains(before, after *value.Map) (names []string) {
	all := before.Clone()
	all.Update(after)
	for _, key := range all.Keys() {
		old, had := before.GetKey(key)
		now, has := after.GetKey(key)
		if had != has || value.Repr(old) != value.Repr(now) {
			names = append(names, value.Str(key))
		}
	}
	return names
}

// unlocks says whether a change of grains adds to the pillar of any environment that the minion can ask for.
func (m *master) unlocks(id string, before, after *value.Map, changed []string) (bool, error) {
	if len(changed) == 0 {
		return false, nil
	}
	view := m.pillarView()
	envs, err := view.Envs()
	if err != nil {
		return false, err
	}
	if len(envs) == 1 {
		envs = nil
	}
	for _, env := range append(envs, "") {
		gained, err := m.render(id, after, view, pillar.Request{Env: env})
		if err != nil {
			return false, err
		}
		had, err := m.render(id, before, view, pillar.Request{Env: env})
		if err != nil {
			had = standin.Pillar{} // what does not render, the minion did not have
		}
		if gains(had, gained, before, after, changed) {
			return true, nil
		}
	}
	return false, nil
}

// culprits narrows the changed grains to those that unlock pillar alone, if there are any.
func (m *master) culprits(id string, before, after *value.Map, changed []string) []string {
	const maxTries = 10
	changed = changed[:min(len(changed), maxTries)]
	guilty := slices.DeleteFunc(slices.Clone(changed), func(name string) bool {
		unlocks, _ := m.unlocks(id, before, withGrains(before, after, []string{name}), []string{name})
		return !unlocks
	})
	if len(guilty) == 0 {
		return changed
	}
	return guilty
}

// replaySetters applies what an operator's job does to grains, so that the minion's word is not needed.
func (m *master) replaySetters(mn *minion, job pubsub.Job) {
	mn.facts.Lock()
	defer mn.facts.Unlock()
	if mn.grains.Load() != nil {
		mn.trust(afterSetters(mn.trusted(nil), job))
		m.logFailure(m.saveRecord(mn))
	}
}

func afterSetters(grains *value.Map, job pubsub.Job) *value.Map {
	for _, call := range job.Calls {
		if !modulegrains.IsSetter(call.Function) {
			continue
		}
		args := words.Args(words.SignatureOf(agent.Functions(), call.Function), call, job.Verbatim)
		// A call that fails here fails on the minion too, which says why.
		if changed, err := modulegrains.Replay(grains.Copy(), call.Function, args); err == nil {
			grains = changed
		}
	}
	return grains
}

func setsGrains(job pubsub.Job) bool {
	return slices.ContainsFunc(job.Calls, func(call pubsub.Invocation) bool { return modulegrains.IsSetter(call.Function) })
}
