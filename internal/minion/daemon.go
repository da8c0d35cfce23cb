package minion

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"brine/internal/beacon"
	"brine/internal/config"
)

// daemon keeps a session with a master, and runs its jobs.
type daemon struct {
	*agent
	dialer     *dialer
	remote     *remote
	journal    *journal
	intake     intake
	automation automation
	life       context.Context // outlasts the request to stop, so that results still go out
	end        context.CancelFunc
}

// Serve runs a minion until ctx ends, and then lets its jobs finish for a while.
func Serve(ctx context.Context, c *config.Config, log *slog.Logger) error {
	d, err := newDaemon(c, log)
	if err != nil {
		return err
	}
	return d.run(ctx)
}

func newDaemon(c *config.Config, log *slog.Logger) (*daemon, error) {
	a, err := newAgent(c, log)
	if err != nil {
		return nil, err
	}
	d := &daemon{agent: a, remote: newRemote(a), automation: automation{arrived: make(chan struct{})}}
	a.sawPillar = d.followPillar
	if a.upstream = d.remote; a.isLocal() {
		if a.upstream, err = newLocal(a); err != nil {
			return nil, err
		}
	}
	if d.dialer, err = newDialer(a.config); err != nil {
		return nil, err
	}
	d.journal, err = openJournal(a.config.DataPath("jobs"), d.dialer.pair)
	return d, err
}

func (d *daemon) run(ctx context.Context) error {
	d.life, d.end = context.WithCancel(context.Background())
	defer d.end()
	if err := d.resume(); err != nil {
		return err
	}
	beacon.Forget(d.config)
	go d.stayConnected(ctx)
	<-ctx.Done()
	d.leave()
	return nil
}

// Pauses between attempts to connect. The first is short, because a restarted master is back at once.
const (
	firstPause   = 20 * time.Millisecond
	longestPause = 3 * time.Second
)

func (d *daemon) stayConnected(ctx context.Context) {
	pause := firstPause
	complaints := map[string]string{} // the last one about each master, which is not repeated
	for attempt := 0; ctx.Err() == nil; attempt++ {
		address := d.dialer.masters[attempt%len(d.dialer.masters)]
		began := time.Now()
		connected, err := d.serve(ctx, address)
		if connected {
			clear(complaints)
			if time.Since(began) > longestPause/3 {
				pause = firstPause
			}
		}
		if complaints[address] != err.Error() && ctx.Err() == nil {
			complaints[address] = err.Error()
			d.log.Warn(err.Error())
		}
		wait := pause/2 + rand.N(pause)
		if _, deleted := errors.AsType[*notAccepted](err); deleted {
			wait = d.config.Seconds("acceptance_wait_time")
		}
		pause = min(pause*3/2, longestPause)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// grainsWait is how long a new session waits for the grains, which may need DNS, before it takes jobs.
const grainsWait = 100 * time.Millisecond

// serve runs one session, and returns why it ended.
func (d *daemon) serve(ctx context.Context, address string) (connected bool, reason error) {
	s, err := d.dialer.greet(ctx, address, func(reason error) { d.log.Warn(reason.Error()) })
	if err != nil {
		return false, err
	}
	defer context.AfterFunc(d.life, s.requests.Close)()
	d.intake.beginSession()
	d.remote.attach(s)
	reported, done := context.WithTimeout(ctx, grainsWait)
	go func() {
		defer done()
		if err := d.remote.reportGrains(d.life, s); err != nil && s.requests.Context().Err() == nil {
			d.log.Error("cannot report grains: " + err.Error())
		}
	}()
	<-reported.Done()
	awaitEnd, err := d.dialer.subscribe(s, d.take)
	if err != nil {
		return false, s.requests.Fail(err)
	}
	d.log.Info("connected to the master " + address)
	go d.arrive(s)
	return true, fmt.Errorf("lost the master %s: %w", address, s.requests.Fail(awaitEnd()))
}
