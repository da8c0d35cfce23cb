package schedule

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"brine/internal/value"
)

// Switch is the key of a schedule that turns all of its jobs on or off.
const Switch = "enabled"

// Clock starts jobs when they are due. With none, it has no goroutine and no timer.
type Clock struct {
	Ctx context.Context
	Log *slog.Logger
	Run func(*Job) // returns when the run has ended

	mu      sync.Mutex
	entries map[string]*entry
	running map[string]int
}

type entry struct {
	source value.Value
	job    *Job // nil if it is faulty
	on     bool
	stop   context.CancelFunc
}

// Set replaces the schedule. A job that stays as it is keeps its rhythm.
func (c *Clock) Set(schedule *value.Map) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switched, given := schedule.Get(Switch)
	on, old := !given || value.Truth(switched), c.entries
	c.entries = map[string]*entry{}
	for key, source := range schedule.All() {
		name := value.Str(key)
		if e := old[name]; e != nil && e.on == on && value.Equal(e.source, source) {
			c.entries[name] = e
			delete(old, name)
		} else if name != Switch && !strings.HasPrefix(name, "__") { // Salt saves its own chores under such names
			c.entries[name] = c.begin(name, source, on)
		}
	}
	for _, e := range old {
		e.stop()
	}
}

func (c *Clock) begin(name string, source value.Value, on bool) *entry {
	ctx, stop := context.WithCancel(c.Ctx)
	job, err := Parse(name, source, func(err error) { c.Log.Warn(err.Error()) })
	if err != nil {
		c.Log.Error(err.Error())
	} else if on && job.Enabled {
		go c.follow(ctx, job)
	}
	return &entry{source, job, on, stop}
}

// follow counts from the time that a run was due, unless it has fallen behind. Missed runs are not made up for.
func (c *Clock) follow(ctx context.Context, job *Job) {
	due := time.Now()
	if !job.OnStart {
		due = job.Next(due)
	}
	for !due.IsZero() && sleepUntil(ctx, due.Add(job.splay())) {
		now := time.Now()
		if job.mayRun(now) {
			c.start(job)
		}
		if due = job.Next(due); !due.IsZero() && due.Before(now) {
			due = job.Next(now)
		}
	}
}

// sleepUntil looks at the clock each minute, because it may be set, or the host suspended.
func sleepUntil(ctx context.Context, due time.Time) bool {
	for ctx.Err() == nil && time.Now().Before(due) {
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(due), time.Minute)):
		}
	}
	return ctx.Err() == nil
}

// RunNow starts a job, whatever its times.
func (c *Clock) RunNow(name string) {
	c.mu.Lock()
	e := c.entries[name]
	c.mu.Unlock()
	if e != nil && e.job != nil {
		c.start(e.job)
	}
}

func (c *Clock) start(job *Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running[job.Name] >= job.MaxRunning {
		c.Log.Info("skipping a scheduled run, because of maxrunning", "job", job.Name)
		return
	}
	if c.running == nil {
		c.running = map[string]int{}
	}
	c.running[job.Name]++
	go func() {
		c.Run(job)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.running[job.Name]--; c.running[job.Name] == 0 {
			delete(c.running, job.Name)
		}
	}()
}
