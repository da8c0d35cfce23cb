package host

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/hosts"
	"brine/states"
)

type presentArgs struct {
	pairArgs
	Comment string `arg:"comment" doc:"A comment for the line of each address."`
	Clean   bool   `arg:"clean" doc:"Take the name from other addresses."`
}

func present() *states.Func {
	return states.Declare(function.Info{
		Name:    "host.present",
		Doc:     "Keep a name for some addresses in the hosts file.",
		Example: "web:\n  host.present:\n    - ip: 192.0.2.5",
	}, func(c *states.Context, a presentArgs) (*states.Change, error) {
		return observe(c, func(t hosts.Table, r *report) error {
			for _, address := range a.Addresses {
				if err := a.add(t, r, address); err != nil {
					return err
				}
			}
			for _, other := range t.Addresses(a.Name) {
				switch {
				case slices.Contains(a.Addresses, other):
				case a.Clean:
					t.Remove(other, a.Name)
					r.note("Host %s (%s) would be removed", "Removed host %s (%s)", a.Name, other)
					r.list("removed", other, a.Name)
				default:
					c.Warn(fmt.Sprintf("Host %[1]s present for IP address %[2]s. Set 'clean: True' to remove it there, or add %[2]s to 'ip'.", a.Name, other))
				}
			}
			return nil
		})
	})
}

func (a presentArgs) add(t hosts.Table, r *report, address string) error {
	added, err := t.Add(address, a.Name)
	if added {
		r.note("Host %s (%s) would be added", "Added host %s (%s)", a.Name, address)
		r.list("added", address, a.Name)
	}
	var commented bool
	if err == nil && a.Comment != "" {
		commented, err = t.SetComment(address, a.Comment)
	}
	if commented {
		r.note("Comment for %s (%s) would be added", "Set comment for host %s (%s)", address, a.Comment)
		r.list("comment_added", address, a.Comment)
	} else if !added {
		r.holds("Host %s (%s) already present", a.Name, address)
	}
	return err
}

// list reports one kind of change for an address.
func (r *report) list(kind, address, item string) {
	if !r.changes.Has(kind) {
		r.changes.Set(kind, value.NewMap(1))
	}
	r.changes.At(kind).(*value.Map).Set(address, value.NewList(value.String(item)))
}
