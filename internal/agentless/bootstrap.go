package agentless

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"brine/internal/bootstrap"
	"brine/internal/control"
	"brine/internal/ctl"
	"brine/internal/master"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// Bootstrap makes each host a minion of the master whose settings ctl reads.
type Bootstrap struct {
	Master string // its address; "" for the roster's, or else the one that the host is reached from
}

func (b Bootstrap) run(v *visit) (pubsub.Result, error) {
	if err := v.startMinion(); err != nil {
		return pubsub.Result{}, err
	}
	answer, err := b.install(v)
	if err == nil {
		err = awaitMinion(v)
		answer.Set("connected", value.Bool(err == nil))
	}
	if err != nil && !errors.Is(err, control.ErrNoMaster) {
		return returned(value.String("ERROR: "+err.Error()), 1), nil
	}
	return returned(answer, 0), nil
}

func (b Bootstrap) install(v *visit) (*value.Map, error) {
	c := v.job.config
	own, err := keys.LoadPair(c.Text("pki_dir"), "master")
	if err != nil {
		return nil, err
	}
	settings := b.settings(v)
	offered, err := ask(v, pubsub.Install, pubsub.Installation{Settings: pack.Of(settings), Master: own.Public})
	if err != nil {
		return nil, err
	}
	if offered, err = keys.ParsePublic(offered.PEM()); err != nil {
		return nil, fmt.Errorf("the host's key cannot be read: %w", err)
	}
	finger, err := keys.Fingerprint(offered.PEM(), c.Text("hash_type"))
	if err != nil {
		return nil, err
	}
	if err := admit(v, offered); err != nil {
		return nil, err
	}
	for _, function := range []string{"service.enable", "service.restart"} {
		result, err := v.runJob(pubsub.Job{Calls: []pubsub.Invocation{{Function: function, Words: []string{bootstrap.Service}}}})
		if err != nil {
			return nil, err
		} else if answer := control.Answer(result); result.Code != 0 || answer == value.Bool(false) {
			return nil, fmt.Errorf("the minion is installed, but %s gave: %s", function, value.Str(answer))
		}
	}
	return value.MapOf("master", settings.At("master"), "key", finger), nil
}

func admit(v *visit, key keys.Public) error {
	keeper, done, err := master.OpenKeys(v.job.config)
	if err != nil {
		return err
	}
	defer done()
	return ctl.Keys{Config: v.job.config, Keeper: keeper}.Admit(v.job.ctx, v.host.ID, key)
}

// settings are the roster's for the minion, with the way to the master.
func (b Bootstrap) settings(v *visit) *value.Map {
	c, address := v.job.config, v.shell.Origin
	if bound, err := netip.ParseAddr(c.Text("interface")); err == nil && !bound.IsUnspecified() {
		address = bound.String()
	}
	settings := value.MapOf("master", address, "master_port", c.Int("ret_port"))
	if settings.Update(v.host.Settings); b.Master != "" {
		settings.Set("master", value.String(b.Master))
	}
	return settings
}

// awaitMinion returns once the new minion answers the master, if that runs.
func awaitMinion(v *visit) error {
	client, err := ctl.Connect(v.job.config)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(v.job.ctx, v.host.Login.Timeout)
	defer cancel()
	ping := control.Publication{Job: pubsub.Job{Calls: []pubsub.Invocation{{Function: "test.ping"}}}, Timeout: v.job.config.Seconds("timeout")}
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		if _, err := client.Ask(ctx, v.host.ID, ping); err == nil {
			return nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return errors.New("the minion has started, but does not reach the master; see /var/log/salt/minion there, and name the master's address with --master")
		}
	}
}
