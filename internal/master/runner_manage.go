package master

import (
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"time"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/value"
	"brine/internal/version"
	"brine/keys"
	"brine/pubsub"
)

func manageRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "manage.status", Effect: function.Reads, Example: "tgt='web*'", Lacks: []string{"output"},
			Doc: "Ping minions, and list those that answer and those that do not."}, pingStatus),
		declare(function.Info{Name: "manage.up", Effect: function.Reads, Doc: "List the minions that answer a ping."}, listUp),
		declare(function.Info{Name: "manage.down", Doc: "List the minions that do not answer a ping."}, listDown),
		declare(function.Info{Name: "manage.present", Aliases: []string{"manage.alived", "manage.joined", "manage.allowed", "manage.list_state"},
			Effect: function.Reads, Doc: "List the minions that are connected, without asking them."},
			func(o *operator, args presenceArgs) (value.Value, error) { return o.presence(args, true), nil }),
		declare(function.Info{Name: "manage.not_present", Aliases: []string{"manage.not_alived", "manage.not_joined", "manage.not_allowed", "manage.list_not_state"},
			Effect: function.Reads, Doc: "List the accepted minions that are not connected."},
			func(o *operator, args presenceArgs) (value.Value, error) { return o.presence(args, false), nil }),
		declare(function.Info{Name: "manage.versions", Effect: function.Reads, Doc: "Compare the minions' releases of Brine with the master's."}, versions),
		moveInRunner(),
	}
}

type targetArgs struct {
	Target string `arg:"tgt" default:"*" doc:"The minions."`
	Kind   string `arg:"tgt_type" alias:"expr_form" default:"glob" doc:"The kind of target, such as grain or compound."`
}

type pingArgs struct {
	targetArgs
	Timeout float64 `arg:"timeout" doc:"Seconds to wait for a connected minion; by default the setting timeout."`
	Gather  float64 `arg:"gather_job_timeout" doc:"Makes no difference: nobody polls."`
}

type upAndDown struct {
	Up   []string `value:"up"`
	Down []string `value:"down"`
}

func pingStatus(o *operator, args pingArgs) (status upAndDown, err error) {
	timeout := cmp.Or(time.Duration(args.Timeout*float64(time.Second)), o.config.Seconds("timeout"))
	ctx, cancel := context.WithTimeout(o.lifetime(), timeout)
	defer cancel()
	ping := pubsub.Job{Target: args.Target, TargetKind: args.Kind, Calls: []pubsub.Invocation{{Function: "test.ping"}}}
	answers, err := o.gather(ctx, control.Publication{Job: ping, Timeout: timeout})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return status, err
	}
	for _, answer := range answers {
		if answer.Result.Status == pubsub.Returned {
			status.Up = append(status.Up, answer.Minion)
		} else {
			status.Down = append(status.Down, answer.Minion)
		}
	}
	return status, nil
}

func listUp(o *operator, args pingArgs) ([]string, error) {
	status, err := pingStatus(o, args)
	return status.Up, err
}

type downArgs struct {
	RemoveKeys bool `arg:"removekeys" doc:"Delete their keys too."`
	pingArgs
}

func listDown(o *operator, args downArgs) ([]string, error) {
	status, err := pingStatus(o, args.pingArgs)
	if err == nil && args.RemoveKeys {
		changes := make([]control.KeyChange, len(status.Down))
		for i, id := range status.Down {
			changes[i] = control.KeyChange{ID: id, From: keys.Accepted}
		}
		_, err = o.changeKeys(changes)
	}
	return status.Down, err
}

type presenceArgs struct {
	Subset []string `arg:"subset" doc:"Look at these ids only."`
	ShowIP bool     `arg:"show_ip" doc:"Map each connected minion to its address."`
}

func (o *operator) presence(args presenceArgs, connected bool) value.Value {
	ids := o.keys.Accepted()
	if args.Subset != nil {
		ids = slices.Sorted(slices.Values(args.Subset))
	}
	minions, addresses := o.lookUp(ids), value.NewMap(0)
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, mn := range minions {
		if mn.session != nil && connected {
			_, address := mn.session.origin()
			host, _, _ := net.SplitHostPort(address)
			addresses.Set(mn.id, value.String(host))
		} else if mn.session == nil && !connected {
			addresses.Set(mn.id, nil)
		}
	}
	if args.ShowIP {
		return addresses
	}
	return value.NewList(addresses.Keys()...)
}

// helloOf returns what a minion's daemon said of itself, if it is connected.
func (m *master) helloOf(id string) pubsub.Hello {
	m.mu.Lock()
	defer m.mu.Unlock()
	if mn := m.minions[id]; mn != nil && mn.session != nil {
		hello, _ := mn.session.origin()
		return hello
	}
	return pubsub.Hello{}
}

func versions(o *operator, _ noArgs) (*value.Map, error) {
	groups := value.NewMap(0)
	for _, id := range o.keys.Accepted() {
		group, release := "Another release", value.Of(o.helloOf(id).Version)
		switch release {
		case value.String(version.Brine):
			group = "Up to date"
		case value.String(""):
			group, release = "Minion offline", value.Bool(false)
		}
		groups.Merge(value.MapOf(group, value.MapOf(id, release)), false)
	}
	groups.Set("Master", value.String(version.Brine))
	return groups, nil
}
