package master

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"brine/internal/control"
	"brine/internal/master/api"
	"brine/internal/pack"
	"brine/internal/store"
	"brine/internal/value"
)

// gateway is the master as the REST API sees it. Its jobs take the same way as ctl's.
type gateway struct {
	*master
	calls atomic.Int32 // under way
}

func (g *gateway) Rights(caller control.Caller) ([]value.Value, error) {
	return g.rules.ForLogin(caller)
}

func (g *gateway) Audit(caller control.Caller, action, subject string) {
	g.logFailure(g.store.Audit(store.Entry{At: time.Now(), Who: caller.Who, Action: action, Subject: fmt.Sprintf("%.200s", subject)}))
}

func (g *gateway) Publish(caller control.Caller, request control.Publication) (control.Receipt, error) {
	receipt, err := g.publish(caller, request, nil)
	return receipt, blame(err)
}

func (g *gateway) Gather(ctx context.Context, caller control.Caller, request control.Publication) ([]control.Event, error) {
	results, err := (&operator{master: g.master, caller: caller}).follow(ctx, request, request.Timeout)
	return results, blame(err)
}

// blame marks publish's error for a job that the store has not taken, which is not the request's fault.
func blame(err error) error {
	if errors.Is(err, errNotSent) {
		return fmt.Errorf("%w: %w", api.ErrUnavailable, err)
	}
	return err
}

func (g *gateway) Hook(tag string, data *value.Map, secrets []string) error {
	if err := pack.Of(data).Check(levelsAround); err != nil {
		return err
	}
	secrets = append(g.secretsIn(data), secrets...)
	if len(secrets) > maxEventSecrets {
		return fmt.Errorf("the body holds more than %d values that look like secrets, which is the limit", maxEventSecrets)
	}
	return g.offer(tag, func() news { return news{data: data, secrets: secrets} })
}
