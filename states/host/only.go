package host

import (
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/hosts"
	"brine/states"
)

type onlyArgs struct {
	Address string   `arg:"name,required" doc:"The IP address."`
	Names   []string `arg:"hostnames,required" doc:"All its names. With none, the address goes."`
}

func only() *states.Func {
	return states.Declare(function.Info{
		Name:    "host.only",
		Doc:     "Keep exactly these names for an address in the hosts file.",
		Example: "127.0.1.1:\n  host.only:\n    - hostnames: [web.example.com, web]",
	}, func(c *states.Context, a onlyArgs) (*states.Change, error) {
		return observe(c, func(t hosts.Table, r *report) error {
			names := strings.Fields(strings.Join(a.Names, " "))
			old, wanted := strings.Join(t.Names(a.Address), " "), strings.Join(names, " ")
			if old == wanted {
				r.holds(`IP address %s already set to "%s"`, a.Address, wanted)
				return nil
			}
			r.note(`Would change %s from "%s" to "%s"`, `successfully changed %s from "%s" to "%s"`, a.Address, old, wanted)
			r.changes.Set(a.Address, value.MapOf("old", old, "new", wanted))
			return t.Set(a.Address, names)
		})
	})
}
