package host

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/hosts"
	"brine/states"
)

func absent() *states.Func {
	return states.Declare(function.Info{
		Name:    "host.absent",
		Doc:     "Take a name from some addresses in the hosts file.",
		Example: "old:\n  host.absent:\n    - ip: 192.0.2.1",
	}, func(c *states.Context, a pairArgs) (*states.Change, error) {
		return observe(c, func(t hosts.Table, r *report) error {
			for _, address := range a.Addresses {
				if t.Remove(address, a.Name) {
					r.note("Host %s (%s) needs to be removed", "Removed host %s (%s)", a.Name, address)
					r.changes.Set("host", value.String(a.Name))
				} else {
					r.holds("Host %s (%s) already absent", a.Name, address)
				}
			}
			return nil
		})
	})
}
