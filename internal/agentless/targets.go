package agentless

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"brine/internal/agentless/roster"
	"brine/internal/control"
	"brine/internal/value"
	"brine/targeting"
)

// candidate is a host that the target matches, or may match.
type candidate struct {
	*roster.Host
	undecided bool // only its grains or its pillar can tell
}

// findHosts leaves a host undecided until its own turn if it can, so that one which is down delays no other.
func (j *job) findHosts() error {
	hosts, err := j.rosterAndTarget()
	if err != nil {
		return err
	}
	var faults []error
	for _, id := range hosts.IDs() {
		if matches, undecided := matchID(j.target, id); matches || undecided {
			host, err := hosts.Host(id)
			j.hosts, faults = append(j.hosts, &candidate{host, undecided}), append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	if r := j.request; r.Preview || r.Subset > 0 || r.Pace != (control.Pace{}) {
		j.decideAll()
	}
	if n := j.request.Subset; n > 0 {
		j.hosts = subset(j.hosts, n)
	}
	return context.Cause(j.ctx)
}

func (j *job) rosterAndTarget() (hosts *roster.Roster, err error) {
	request := j.request
	if request.Job.TargetKind == targeting.Glob && strings.Contains(request.Job.Target, "@") {
		j.roster = roster.OfAddress(j.config, request.Job.Target)
		request.Minions = j.roster.IDs()
	}
	if hosts, err = j.Roster(); err != nil {
		return nil, err
	}
	j.target, err = j.depot.ParseTarget(request)
	return hosts, err
}

func matchID(target *targeting.Target, id string) (matches, undecided bool) {
	matches, err := target.Match(targeting.Minion{
		ID:     id,
		Grains: func() *value.Map { undecided = true; return nil },
		Pillar: func() (*value.Map, error) { undecided = true; return nil, nil },
	})
	return matches, undecided || err != nil
}

// decideAll asks the undecided hosts. One that cannot tell stays undecided, and its turn reports why.
func (j *job) decideAll() {
	var asking sync.WaitGroup
	for i, host := range j.hosts {
		if !host.undecided {
			continue
		}
		asking.Go(func() {
			v := j.newVisit(host)
			defer v.end()
			if matches, err := v.matches(); err == nil && !matches {
				j.hosts[i] = nil
			}
		})
	}
	asking.Wait()
	j.hosts = slices.DeleteFunc(j.hosts, func(host *candidate) bool { return host == nil })
}

// subset picks n hosts at random, decided ones first.
func subset(hosts []*candidate, n int) []*candidate {
	rand.Shuffle(len(hosts), func(i, j int) { hosts[i], hosts[j] = hosts[j], hosts[i] })
	undecided := slices.DeleteFunc(slices.Clone(hosts), func(host *candidate) bool { return !host.undecided })
	hosts = append(slices.DeleteFunc(hosts, func(host *candidate) bool { return host.undecided }), undecided...)
	return slices.SortedFunc(slices.Values(hosts[:min(n, len(hosts))]), func(a, b *candidate) int { return cmp.Compare(a.ID, b.ID) })
}
