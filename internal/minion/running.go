package minion

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
)

// runningJobs are the jobs that a daemon is working on.
type runningJobs struct {
	mu    sync.Mutex
	byJID map[string]*runningJob
}

type runningJob struct {
	*job
	cancel context.CancelCauseFunc
}

func (r *runningJobs) add(j *runningJob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byJID == nil {
		r.byJID = map[string]*runningJob{}
	}
	r.byJID[j.JID] = j
}

func (r *runningJobs) remove(jid string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byJID, jid)
}

func (r *runningJobs) find(jid string) *runningJob {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byJID[jid]
}

func (r *runningJobs) all() []*runningJob {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.byJID), func(a, b *runningJob) int { return cmp.Compare(a.JID, b.JID) })
}
