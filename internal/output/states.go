package output

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"brine/internal/value"
)

const tagSeparator = "_|-"

// state is one entry of a state run's result.
type state struct {
	*value.Map
	module, id, name, function string
	changed                    bool
	hosts                      *value.Map // the runs that an orchestration step started
}

// statesOf reads a state run's result, in the order of the run.
func (p *page) statesOf(result value.Value) ([]state, bool) {
	byTag, ok := result.(*value.Map)
	p.walk.Enter(byTag.Len())
	defer p.walk.Leave()
	states := make([]state, 0, byTag.Len())
	for tag, v := range byTag.All() {
		fields, _ := v.(*value.Map)
		parts := strings.Split(value.Str(tag), tagSeparator)
		if _, isBool := fields.At("result").(value.Bool); len(parts) < 4 || !fields.Has("result") || !isBool && fields.At("result") != nil {
			return nil, false
		}
		last := len(parts) - 1
		s := state{Map: fields, module: parts[0], id: parts[1], name: strings.Join(parts[2:last], tagSeparator), function: parts[last]}
		s.hosts, s.changed = p.changesOf(fields.At("changes"))
		states = append(states, s)
	}
	slices.SortStableFunc(states, func(a, b state) int { return cmp.Compare(a.number("__run_num__"), b.number("__run_num__")) })
	return states, ok
}

// changesOf counts an orchestration step as a change only if a run that it started made one.
func (p *page) changesOf(v value.Value) (hosts *value.Map, changed bool) {
	changes, _ := v.(*value.Map)
	if hosts = orchestrated(changes.At("return")); hosts != nil {
		return hosts, true
	}
	hosts, _ = changes.At("ret").(*value.Map)
	if hosts == nil || changes.At("out") != value.String("highstate") {
		return nil, value.Truth(v)
	}
	p.walk.Enter(hosts.Len())
	defer p.walk.Leave()
	for _, result := range hosts.All() {
		states, _ := p.statesOf(result)
		changed = changed || isAnswer(result) || slices.ContainsFunc(states, func(s state) bool { return s.changed })
	}
	return hosts, changed
}

// hostsOf returns the results by host, of a job or an orchestration, or nil.
func hostsOf(data value.Value) *value.Map {
	hosts, _ := data.(*value.Map)
	return cmp.Or(orchestrated(data), hosts)
}

// orchestrated returns the runs in the result of state.orchestrate, or nil for any other value.
func orchestrated(v value.Value) *value.Map {
	envelope, _ := v.(*value.Map)
	if envelope.At("outputter") != value.String("highstate") {
		return nil
	}
	hosts, _ := envelope.At("data").(*value.Map)
	return hosts
}

// isAnswer says whether a result is the plain answer of a function.
func isAnswer(result value.Value) bool {
	switch result.(type) {
	case value.String, value.Bool, value.Int:
		return true
	}
	return false
}

func (s state) field(name string) string {
	if !s.Has(name) {
		return ""
	}
	return value.Str(s.At(name))
}

// number is 0 for what is not a number.
func (s state) number(name string) float64 {
	switch v := s.At(name).(type) {
	case value.Int:
		return float64(v)
	case value.Float:
		return float64(v)
	case value.String:
		f, _ := strconv.ParseFloat(strings.TrimSuffix(string(v), " ms"), 64)
		return f
	}
	return 0
}

func (s state) failed() bool  { return s.At("result") == value.Bool(false) }
func (s state) pending() bool { return s.At("result") == nil }
func (s state) clean() bool   { return !s.failed() && !s.pending() && !s.changed }

func (s state) color() color {
	switch {
	case s.failed():
		return red
	case s.pending():
		return lightYellow
	case s.changed:
		return cyan
	}
	return green
}

func (s state) verdict() string {
	switch {
	case s.failed():
		return "Failed"
	case s.pending():
		return "Differs"
	case value.Truth(s.At("changes")):
		return "Changed"
	}
	return "Clean"
}

func (s state) warnings() string {
	return strings.Join(value.Strs(value.Listed(s.At("warnings"))), "\n")
}
