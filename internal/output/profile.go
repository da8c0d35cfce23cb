package output

import (
	"cmp"
	"fmt"
	"slices"

	"brine/internal/jinja/python"
	"brine/internal/value"
)

// longestName is how much of a state's name a profile shows.
const longestName = 60

// profile prints the states of all hosts as one table, the slowest last.
func (p *page) profile(data value.Value) {
	hosts := hostsOf(data)
	if hosts == nil {
		p.nested(data)
	}
	var all []state
	for id, result := range hosts.All() {
		states, ran := p.statesOf(result)
		if all = append(all, states...); !ran {
			p.branch(id, result, 0)
		}
	}
	if all == nil {
		return
	}
	slices.SortStableFunc(all, func(a, b state) int { return cmp.Compare(a.number("duration"), b.number("duration")) })
	const times = "duration (ms)"
	rows := []value.Value{value.Of([]string{"name", "mod.fun", times})}
	for _, s := range all {
		if python.Width(s.name) > longestName {
			s.name = python.Head(s.name, longestName-len("...")) + "..."
		}
		rows = append(rows, value.Of([]string{s.name, s.module + "." + s.function, fmt.Sprintf("%*.4f", len(times), s.number("duration"))}))
	}
	p.tables(value.NewList(rows...), 0)
}
