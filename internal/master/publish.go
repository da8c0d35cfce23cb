package master

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	agent "brine/internal/minion"
	"brine/internal/pack"
	"brine/internal/rollout"
	"brine/internal/store"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/targeting"
)

// maxJob is the size of the largest job, with its arguments.
const maxJob = 32 << 20

// errNotSent is the master's own fault, and not the request's.
var errNotSent = errors.New("the job was not sent")

// publish checks a request, stores its job, and only then sends it.
func (m *master) publish(caller control.Caller, request control.Publication, w *watcher) (receipt control.Receipt, err error) {
	if request.Minions != nil { // the records must name the real target
		request.Job.Target, request.Job.TargetKind = strings.Join(request.Minions, ","), targeting.List
	}
	target, matches, err := m.permittedTargets(caller, request)
	if errors.Is(err, store.ErrUnreachable) {
		return receipt, fmt.Errorf("%w, and none can be until the database is back: %w", errNotSent, err)
	}
	if err != nil {
		return receipt, err
	}
	if request.Subset > 0 {
		matches = m.subset(matches, request.Subset)
	}
	for _, found := range matches {
		receipt.Minions = append(receipt.Minions, found.id)
	}
	if request.Preview || len(matches) == 0 {
		return receipt, nil
	}
	j, err := m.newJob(caller, request, target, len(matches))
	if err != nil {
		return receipt, err
	}
	record, masked := m.record(j, matches)
	entry := store.Entry{At: record.Started, Who: caller.Who, Action: "run " + strings.Join(record.Request.Functions, ","), Subject: record.Request.Target, JID: j.JID}
	if err := m.store.AddJob(record, entry); err != nil {
		if errors.Is(err, store.ErrUnreachable) {
			go m.closeJob(j.JID) // it may be stored all the same, and no master may take it up
		}
		return receipt, fmt.Errorf("%w: %w", errNotSent, err)
	}
	m.announceJob(j, receipt.Minions)
	m.launch(j, matches, record.Targets, w)
	if !masked {
		m.afterStoring(j, func() error { return m.store.SetRequest(j.JID, m.requestOf(j, matches, true)) })
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wrote(j)
	receipt.JID = j.JID
	return receipt, nil
}

// permittedTargets resolves a request's target, and passes it through the one check of who may do what.
func (m *master) permittedTargets(caller control.Caller, request control.Publication) (*targeting.Target, []match, error) {
	job := request.Job
	if len(job.Calls) == 0 || job.EndsInCheck && len(job.Calls) == 1 {
		return nil, nil, errors.New("the job names no function")
	}
	target, err := m.targetOf(request)
	if err != nil {
		return nil, nil, err
	}
	permit, err := m.rules.ForJob(caller, job, target.UsesPillar(), agent.Functions())
	if err != nil {
		return nil, nil, m.refuse(caller, job, err)
	}
	matches, err := m.resolve(target)
	view := m.pillarView()
	for i := 0; i < len(matches) && err == nil; i++ {
		err = m.refuse(caller, job, permit.On(m.subject(matches[i].minion, view, nil)))
	}
	return target, matches, err
}

func (m *master) refuse(caller control.Caller, job pubsub.Job, reason error) error {
	if reason != nil {
		action := fmt.Sprintf("was refused %.100s", job.Calls[0].Function)
		m.logFailure(m.store.Audit(store.Entry{At: time.Now(), Who: caller.Who, Action: action, Subject: fmt.Sprintf("%.200s", job.Target)}))
	}
	return reason
}

// subset picks n minions at random, connected ones first.
func (m *master) subset(matches []match, n int) []match {
	rand.Shuffle(len(matches), func(i, j int) { matches[i], matches[j] = matches[j], matches[i] })
	m.mu.Lock()
	absent := func(found match) int {
		if found.session == nil || found.undecided != nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(matches, func(a, b match) int { return absent(a) - absent(b) })
	m.mu.Unlock()
	matches = matches[:min(n, len(matches))]
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(a.id, b.id) })
	return matches
}

func (m *master) newJob(caller control.Caller, request control.Publication, target *targeting.Target, count int) (*job, error) {
	if err := checkArguments(agent.Functions(), request.Job.Calls...); err != nil {
		return nil, err
	}
	r, err := rollout.New(request, count, &m.mu)
	if err != nil {
		return nil, err
	}
	j := &job{pending: pending{Job: request.Job, Batched: r != nil}, started: time.Now(), timeout: request.Timeout, rollout: r}
	j.JID, j.User, j.Check, j.Probe = m.nextJID(j.started), caller.Name, target.Resolved(), false
	if _, listed := target.IDs(); listed {
		// A list of thousands of ids is not sent to each of them.
		j.Check = targeting.Expr{Kind: targeting.Glob, Pattern: "*"}
	}
	if request.Queue > 0 {
		j.Expires = j.started.Add(request.Queue)
	}
	if j.message = j.encode(false); len(j.message) > maxJob {
		return nil, fmt.Errorf("the job is larger than %d MiB, which is the limit", maxJob>>20)
	}
	return j, nil
}

// levelsAround leaves room for the lists and maps in which jobs and events are shown.
const levelsAround = 20

// checkArguments refuses those that would make every list of jobs too deep to show.
func checkArguments(catalog function.Catalog, calls ...pubsub.Invocation) (err error) {
	defer value.Catch(&err)
	_, arguments := words.Describe(catalog, calls, nil)
	return pack.Of(arguments).Check(levelsAround)
}

// nextJID returns Salt's form of the time, or a later id if the clock has gone back.
func (m *master) nextJID(now time.Time) string {
	const layout = "20060102150405.000000"
	m.mu.Lock()
	defer m.mu.Unlock()
	format := func(at time.Time) string {
		return strings.Replace(m.partners.ownMoment(at).UTC().Format(layout), ".", "", 1)
	}
	jid := format(now)
	if jid <= m.lastJID {
		last, _ := time.Parse(layout, m.lastJID[:14]+"."+m.lastJID[14:]) // this function made it
		jid = format(last.Add(time.Microsecond))
	}
	m.lastJID = jid
	return jid
}

// record returns a job's stored form, and whether its arguments are in it. They
// are left out until the secrets of every target are known.
func (m *master) record(j *job, matches []match) (store.Job, bool) {
	record := store.Job{
		JID: j.JID, Started: j.started, Request: m.requestOf(j, matches, false), Targets: map[pubsub.Status][]string{},
		Pending: m.sealer.Seal(j.JID, pack.Marshal(nil, j.pending)),
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, found := range matches {
		status := m.firstStatus(j, found)
		record.Targets[status] = append(record.Targets[status], found.id)
	}
	return record, record.Request.Arguments != nil
}
