// Package beacon watches a host, and reports what it sees as events. It may
// import modules, schedule and the packages below them.
package beacon

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/highstate/turn"
	"brine/internal/value"
	"brine/modules"
)

// Setting holds the beacons, in the settings and in the pillar.
const Setting = "beacons"

// Emit sends an event, whose tag ends in suffix.
type Emit func(suffix string, data *value.Map)

// beacon is one that runs.
type beacon struct {
	*modules.Host
	emit     Emit
	interval time.Duration
	once     bool
}

type commonArgs struct {
	Kind     string     `arg:"beacon_module"`
	Enabled  bool       `arg:"enabled" default:"True"`
	Interval float64    `arg:"interval"`
	Once     bool       `arg:"run_once"`
	Pauses   bool       `arg:"disable_during_state_run"`
	Own      *value.Map `arg:"kwargs,keywords"`
}

// bind calls run with the keys of a map as its arguments.
func bind[A any](name string, keys value.Value, run func(A) error) error {
	keywords := value.NewMap(0)
	for _, item := range value.Listed(keys) {
		part, isMap := item.(*value.Map)
		if !isMap {
			return fmt.Errorf(`%s takes items of the form "NAME: VALUE", and not %s`, name, value.Repr(item))
		}
		keywords.Update(part)
	}
	_, err := function.Declare(function.Info{Name: name}, func(_ bool, args A) (bool, error) { return true, run(args) }).Call(true, function.Args{Keywords: keywords})
	return err
}

// Run runs one beacon until the host's context ends, or the beacon fails.
func Run(h *modules.Host, name string, settings value.Value, emit Emit) error {
	return bind(name, settings, func(args commonArgs) error {
		seconds := max(cmp.Or(args.Interval, h.Config.Seconds("loop_interval").Seconds()), 0.1)
		b := &beacon{Host: h, emit: emit, interval: time.Duration(seconds * float64(time.Second)), once: args.Once}
		if args.Pauses {
			b.emit = func(suffix string, data *value.Map) {
				if _, running, _ := turn.Holder(h); !running {
					emit(suffix, data)
				}
			}
		}
		switch kind := cmp.Or(args.Kind, name); {
		case !args.Enabled:
			return nil
		case kind == "inotify":
			return bind(kind, args.Own, b.inotify)
		case kind == "service":
			return bind(kind, args.Own, b.service)
		case kind == "load":
			return bind(kind, args.Own, b.load)
		case kind == "diskusage":
			return b.diskUsage(args.Own)
		default:
			return fmt.Errorf("Brine has the beacons %s, and not %s", strings.Join(Kinds, ", "), kind)
		}
	})
}

// poll looks at intervals. A look that fails is logged, unless the last one failed alike.
func (b *beacon) poll(look func() error) error {
	for last := ""; b.Ctx.Err() == nil; sleep(b.Ctx, b.interval) {
		err := look()
		if b.once {
			return err
		}
		if err != nil && err.Error() != last {
			b.Log.Error("a beacon: " + err.Error())
		}
		last = fmt.Sprint(err)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
