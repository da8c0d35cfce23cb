package ps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules"
)

type infoArgs struct {
	PID   int      `arg:"pid,required" doc:"The process's id."`
	Attrs []string `arg:"attrs" doc:"Only these attributes."`
}

type topArgs struct {
	Count    int     `arg:"num_processes" default:"5" doc:"How many processes."`
	Interval float64 `arg:"interval" default:"3" doc:"Seconds to measure for."`
}

// procInfo leaves out the process's environment, which holds secrets.
func procInfo(_ *modules.Host, a infoArgs) (*value.Map, error) {
	p, running := readProcess(a.PID)
	if !running {
		return nil, fmt.Errorf("process PID not found (pid=%d)", a.PID)
	}
	boot, err := bootTime()
	values := func(m *value.Map) (all []value.Value) {
		for _, v := range m.All() {
			all = append(all, v)
		}
		return all
	}
	info := value.MapOf("pid", p.pid, "ppid", p.number(parentField), "name", p.fullName(), "cmdline", p.commandLine(), "status", p.status(),
		"username", p.user(), "uids", p.numbers("Uid:"), "gids", p.numbers("Gid:"), "exe", p.link("exe"), "cwd", p.link("cwd"),
		"nice", p.number(niceField), "num_threads", p.number(threadsField), "create_time", float64(boot)+p.seconds(startField),
		"cpu_times", values(p.times()), "memory_info", values(p.memory()))
	if len(a.Attrs) == 0 {
		return info, err
	}
	chosen := value.NewMap(len(a.Attrs))
	for _, name := range a.Attrs {
		if !info.Has(name) {
			return nil, fmt.Errorf("invalid attr name '%s'; use %s", name, strings.Join(info.Names(), ", "))
		}
		chosen.Set(name, info.At(name))
	}
	return chosen, err
}

func top(h *modules.Host, a topArgs) (busiest []*value.Map, err error) {
	earlier, err := processes()
	before := map[int]int64{}
	for _, p := range earlier {
		before[p.pid] = p.busy()
	}
	if err := errors.Join(err, pause(h, a.Interval)); err != nil {
		return nil, err
	}
	all, err := processes()
	boot, bootErr := bootTime()
	slices.SortStableFunc(all, func(a, b process) int { return cmp.Compare(b.busy()-before[b.pid], a.busy()-before[a.pid]) })
	for _, p := range all[:max(0, min(a.Count, len(all)))] {
		var command value.Value = value.String(p.name)
		if words := p.commandLine(); words != nil {
			command = value.Of(words)
		}
		busiest = append(busiest, value.MapOf("cmd", command, "user", p.user(), "status", p.status(), "pid", p.pid,
			"create_time", float64(boot)+p.seconds(startField), "cpu", p.times(), "mem", p.memory()))
	}
	return busiest, errors.Join(err, bootErr)
}
