package minion

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"brine/internal/beacon"
	"brine/internal/pack"
	"brine/internal/schedule"
	"brine/internal/value"
	"brine/modules/mine"
	"brine/pubsub"
)

// automation is what a daemon does by itself. It holds no timer while nothing is asked for.
type automation struct {
	mu          sync.Mutex
	arrived     chan struct{} // closes with the first session's arrival
	pillar      *value.Map    // the pubsub.StandingKeys of the last pillar
	mine        *time.Timer
	clock       *schedule.Clock
	beacons     *value.Map // those that run
	stopBeacons context.CancelFunc
	lastRun     int64 // Unix microseconds
	unrecorded  atomic.Int32
}

func (a *automation) started() bool {
	select {
	case <-a.arrived:
		return true
	default:
		return false
	}
}

// arrive follows each subscription.
func (d *daemon) arrive(s *session) {
	grains := value.NewMap(0)
	for _, name := range d.config.Texts("start_event_grains") {
		if grain, found := d.currentGrains().Get(name); found {
			grains.Set(name, grain)
		}
	}
	pillarMayHoldWork, err := pubsub.Arrive.Ask(d.life, s.requests, pubsub.Arrival{Grains: pack.Of(grains)})
	if _, refused := errors.AsType[pubsub.Refusal](err); refused {
		d.log.Warn("the master has not announced this minion's start: " + err.Error())
		pillarMayHoldWork = true
	} else if err != nil {
		return // the next session tries again
	}
	d.automation.mu.Lock()
	hadWork := d.automation.pillar.Len() > 0
	d.automation.mu.Unlock()
	if pillarMayHoldWork || hadWork {
		if pillar, err := (&job{agent: d.agent}).Pillar(d.life, "", nil); err != nil {
			d.log.Error("cannot look for a schedule, beacons, mine_functions and restrictions in the pillar: " + err.Error())
		} else {
			d.followPillar(pillar)
		}
	}
	d.automation.mu.Lock()
	defer d.automation.mu.Unlock()
	if !d.automation.started() {
		close(d.automation.arrived)
		d.startSchedule()
		d.planBeacons()
	}
	d.planMine(0)
}

// showPillar lets a daemon follow the pillar at no cost. Its own chores have no
// id and are left out, or a pillar that differs on each render would set them off for ever.
// It fails if the pillar forbids the job.
func (j *job) showPillar(env string, pillar *value.Map) error {
	c := j.agent.config
	usual := env == "" || env == c.Text("pillarenv") || c.Bool("pillarenv_from_saltenv") && env == c.Text("saltenv")
	if usual && j.JID != "" && j.agent.sawPillar != nil {
		j.agent.sawPillar(pillar)
	}
	if usual && j.restricted {
		return checkRestrictions(pillar, "pillar", j.Calls)
	}
	return nil
}

func (d *daemon) followPillar(pillar *value.Map) {
	work := value.NewMap(0)
	for _, key := range pubsub.StandingKeys {
		if v := pillar.At(key); value.Truth(v) {
			work.Set(key, value.Copy(v))
		}
	}
	a := &d.automation
	a.mu.Lock()
	defer a.mu.Unlock()
	old := a.pillar
	if a.pillar = work; !a.started() {
		return
	}
	changed := func(key string) bool { return !value.Equal(old.At(key), work.At(key)) }
	if changed(mine.Setting) {
		d.planMine(0)
	}
	if changed(schedule.Setting) {
		d.planSchedule()
	}
	if changed(beacon.Setting) {
		d.planBeacons()
	}
}

// planMine sets the time of the next mine.update. The caller holds automation.mu.
func (d *daemon) planMine(wait time.Duration) {
	a := &d.automation
	if a.mine != nil {
		a.mine.Stop()
	}
	if !d.config.Bool("mine_enabled") || d.config.Map(mine.Setting).Len() == 0 && a.pillar.At(mine.Setting) == nil {
		return
	}
	a.mine = time.AfterFunc(wait, func() {
		update := &job{agent: d.agent, Job: pubsub.Job{Calls: []pubsub.Invocation{{Function: "mine.update"}}}}
		if err := d.runIfAllowed(d.life, update).Err; err != nil {
			d.log.Error(err.Error())
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		if interval := 60 * d.config.Seconds("mine_interval"); interval > 0 {
			d.planMine(interval)
		}
	})
}

// ChangeMine implements mine.Store.
func (j *job) ChangeMine(ctx context.Context, change pubsub.MineChange) error {
	_, err := ask(ctx, j.agent.upstream.(*remote), pubsub.ChangeMine, change)
	return err
}

// ReadMine implements mine.Store.
func (j *job) ReadMine(ctx context.Context, query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
	return ask(ctx, j.agent.upstream.(*remote), pubsub.ReadMine, query)
}
