// Package gitfs serves state trees and pillar from git repositories, as Salt's
// settings gitfs_* and git_pillar_* describe them. It may import fileserver,
// mirror, config, logging and the packages below them.
package gitfs

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"brine/internal/config"
	"brine/internal/logging"
	"brine/internal/mirror"
)

// Limits of fetching.
const (
	maxFetches = 8 // at once
	// A daemon that has just started holds jobs back for its first fetches: briefly if it has older commits to serve.
	startWait, firstFetchWait = 5 * time.Second, 30 * time.Second
)

// Remotes are all the repositories that one configuration names. Goroutines may share them.
type Remotes struct {
	config  *config.Config
	log     *slog.Logger
	cache   string
	mirrors map[string]*mirror.Mirror // by name; remotes with one URL share one, and so agree on its commits
	origins []*origin
	states  *states
	pillars []*Pillar
	slots   chan struct{}
	started time.Time // of Follow; zero without it
	pins    pins
}

// origin is a repository with one way to get in, and so one fetch.
type origin struct {
	url      mirror.URL
	mirror   *mirror.Mirror
	access   mirror.Access
	interval time.Duration
	tried    chan struct{} // closed when the first fetch has ended

	mu      sync.Mutex
	last    time.Time // when a fetch last ended
	failure error     // of that fetch
}

// New returns no remotes yet, whose copies will lie in the folder cache. States and AddPillar add them, before any is used.
func New(c *config.Config, log *slog.Logger, cache string) *Remotes {
	return &Remotes{config: c, log: log, cache: cache, mirrors: map[string]*mirror.Mirror{}, slots: make(chan struct{}, maxFetches)}
}

func (r *Remotes) add(url mirror.URL, o options) (*origin, error) {
	access, err := o.access(url)
	if err != nil {
		return nil, err
	}
	logging.Hide(r.log, access.Secrets())
	copied := mirror.New(r.cache, url, commaSeparated(o.Refspecs))
	if r.mirrors[copied.Name()] == nil {
		r.mirrors[copied.Name()] = copied
	}
	added := &origin{
		url: url, mirror: r.mirrors[copied.Name()], access: access,
		interval: max(time.Duration(o.Interval*float64(time.Second)), time.Second), tried: make(chan struct{}),
	}
	for _, known := range r.origins {
		if known.mirror == added.mirror && known.access == access {
			known.interval = min(known.interval, added.interval)
			return known, nil
		}
	}
	r.origins = append(r.origins, added)
	return added, nil
}

// Follow fetches each remote now and after each of its intervals, until ctx ends. Without
// it, a job first fetches those that this process has not fetched within their interval.
func (r *Remotes) Follow(ctx context.Context) {
	r.started = time.Now()
	for _, o := range r.origins {
		go func() {
			for ctx.Err() == nil {
				r.fetch(ctx, o)
				select {
				case <-ctx.Done():
				case <-time.After(o.interval):
				}
			}
		}()
	}
}

// catchUp does what must come before a job's commits are chosen.
func (r *Remotes) catchUp(ctx context.Context) {
	if r.started.IsZero() {
		r.fetchAll(ctx, slices.DeleteFunc(slices.Clone(r.origins), func(o *origin) bool {
			last, failure := o.outcome()
			return time.Since(last) < o.interval && (failure == nil || o.mirror.Refs() != "")
		}))
		return
	}
	for _, o := range r.origins {
		wait := startWait
		if o.mirror.Refs() == "" {
			wait = firstFetchWait
		}
		if left := time.Until(r.started.Add(wait)); left > 0 {
			select {
			case <-o.tried:
			case <-ctx.Done():
			case <-time.After(left):
			}
		}
	}
}

// Outcome is how a fetch went.
type Outcome struct {
	Changed bool
	Err     error
}

func (r *Remotes) fetchAll(ctx context.Context, origins []*origin) map[*origin]Outcome {
	fetches := map[*origin]func() Outcome{}
	for _, o := range origins {
		if fetches[o] == nil {
			fetches[o] = sync.OnceValue(func() Outcome { return r.fetch(ctx, o) })
			go fetches[o]()
		}
	}
	outcomes := map[*origin]Outcome{}
	for o, fetch := range fetches {
		outcomes[o] = fetch()
	}
	return outcomes
}

func (r *Remotes) fetch(ctx context.Context, o *origin) Outcome {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	limit := r.config.Seconds("git_fetch_timeout")
	limited, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took longer than git_fetch_timeout, %s", limit))
	defer cancel()
	changed, err := o.mirror.Fetch(limited, o.access)
	if err != nil {
		err = fmt.Errorf("cannot fetch %s: %w", o.url, err)
	}
	if ctx.Err() != nil { // which says nothing of the remote
		return Outcome{changed, err}
	}
	if err != nil && o.mirror.Refs() != "" {
		r.log.Warn("serving the commits of the last good fetch: " + err.Error())
	} else if err != nil {
		r.log.Error(err.Error())
	} else if changed {
		r.log.Info("fetched new commits from " + o.url.String())
		r.states.warnOfMissingBase(o)
	}
	o.record(err)
	return Outcome{changed, err}
}

func (o *origin) record(failure error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.last.IsZero() {
		close(o.tried)
	}
	o.last, o.failure = time.Now(), failure
}

func (o *origin) outcome() (last time.Time, failure error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.last, o.failure
}
