package master

import (
	"brine/internal/function"
	"brine/internal/health"
)

func healthRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "manage.health", Effect: function.Reads,
			Doc: "Count the master's goroutines, open files, memory, connections and open jobs."}, measureHealth),
	}
}

type masterHealth struct {
	Process     health.Process `value:"process"`
	Minions     int            `value:"connected_minions"`
	Connections int            `value:"accepted_connections"` // of daemons and calls
	Guests      int            `value:"unaccepted_connections"`
	OpenJobs    int            `value:"open_jobs"`
}

func measureHealth(o *operator, _ noArgs) (h masterHealth, err error) {
	h.Process, err = health.Measure()
	o.mu.Lock()
	defer o.mu.Unlock()
	h.Minions, h.Guests, h.OpenJobs = o.countSessions()-len(o.topics), o.guests.Len(), len(o.jobs)
	for _, peers := range o.peers {
		for p := range peers {
			if !p.guest {
				h.Connections++
			}
		}
	}
	return h, err
}
