package output

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/jinja/python"
	"brine/internal/layout"
	"brine/internal/value"
)

// valueColumn is where the values of a state's block start.
const valueColumn = 14

// StateOutputs lists the values of --state-output.
func StateOutputs() []string {
	return []string{"full", "terse", "mixed", "changes", "filter", "full_id", "terse_id", "mixed_id", "changes_id", "filter_id"}
}

func checkStateOutput(mode string) error {
	if !slices.Contains(StateOutputs(), mode) {
		return unknown("state output", mode, StateOutputs())
	}
	return nil
}

func (p *page) highstate(data value.Value) {
	if hosts := hostsOf(data); hosts != nil {
		p.hosts(hosts)
	} else {
		p.nested(data)
	}
}

func (p *page) hosts(results *value.Map) {
	p.walk.Enter(results.Len())
	defer p.walk.Leave()
	for id, result := range results.All() {
		host := oneLine(value.Str(id))
		if states, ok := p.statesOf(result); ok {
			p.run(host, states)
		} else if faults, _ := value.Items(result); len(faults) > 0 && !slices.ContainsFunc(faults, isNotText) {
			p.compileErrors(host, faults)
		} else if isAnswer(result) {
			p.row(0, cyan, host, ":")
			for line := range python.Lines(value.Str(result)) {
				p.row(0, green, "    ", line)
			}
		} else {
			p.branch(id, result, 0)
		}
	}
}

func isNotText(v value.Value) bool {
	_, ok := v.(value.String)
	return !ok
}

func (p *page) compileErrors(host string, faults []value.Value) {
	p.row(0, lightRed, host, ":")
	p.row(4, lightRed, "Data failed to compile:")
	for _, fault := range faults {
		p.row(0, lightRed, rule, "\n    ", value.Str(fault))
	}
}

func (p *page) run(host string, states []state) {
	hostColor := green
	for _, s := range states {
		if s.failed() || s.pending() {
			hostColor = s.color()
		}
	}
	p.row(0, hostColor, host, ":")
	var totals summary
	for _, s := range states {
		totals.count(s)
	}
	if p.CompressIDs {
		states = compress(states)
	}
	for _, s := range states {
		mode, byID := strings.CutSuffix(p.StateOutput, "_id")
		if byID {
			s.name = s.id
		}
		switch {
		case p.HideUnchanged && s.clean():
		case p.isTerse(mode, s):
			p.terse(s)
		case mode == "filter" && slices.Contains(p.Exclude, s.field("result")):
		default:
			p.full(s)
			if s.Has("warnings") {
				totals.warned++
			}
		}
	}
	p.summary(host, totals)
}

func (p *page) isTerse(mode string, s state) bool {
	return mode == "terse" || mode == "mixed" && !s.failed() || mode == "changes" && s.clean() ||
		mode == "filter" && slices.Contains(p.Terse, s.field("result"))
}

func (p *page) showsTimes(s state) bool { return !p.HideTimes && s.Has("start_time") }

func (p *page) terse(s state) {
	p.line(0)
	if s.Has("warnings") {
		p.colored(lightRed, "Warnings:\n", s.warnings())
		if p.Tabular {
			p.line(0)
		}
	}
	times := ""
	if p.Tabular {
		if p.showsTimes(s) {
			times = fmt.Sprintf("%s [%7s ms] ", s.field("start_time"), s.field("duration"))
		}
		p.colored(s.color(), times, fmt.Sprintf("%10s.%-10s %-7s   Name: ", s.module, s.function, s.verdict()), s.name)
		return
	}
	if p.showsTimes(s) {
		times = " - Started: " + s.field("start_time") + " - Duration: " + s.field("duration") + " ms"
	}
	p.text(" ")
	p.colored(s.color(), " Name: ", s.name, " - Function: ", s.module, ".", s.function, " - Result: ", s.verdict(), times)
}

func (p *page) full(s state) {
	c := s.color()
	p.row(0, c, rule)
	p.row(4, c, "      ID: ", s.id)
	p.row(4, c, "Function: ", s.module, ".", s.function)
	if s.name != s.id {
		p.row(4, c, "    Name: ", s.name)
	}
	p.row(4, c, "  Result: ", s.field("result"))
	p.comment(s)
	if p.showsTimes(s) {
		duration := s.field("duration")
		if duration != "" {
			duration += " ms"
		}
		p.row(4, c, " Started: ", s.field("start_time"))
		p.row(4, c, "Duration: ", duration)
	}
	p.changes(s)
	if s.Has("warnings") {
		p.row(3, lightRed, " Warnings: ", strings.Join(layout.Wrap(strings.TrimSpace(s.warnings()), layout.PageWidth-valueColumn), "\n"+strings.Repeat(" ", valueColumn)))
	}
}

func (p *page) comment(s state) {
	p.line(4)
	p.paint(s.color())
	p.margin += valueColumn
	p.text(" Comment: ", strings.TrimSpace(s.field("comment")))
	p.margin -= valueColumn
	if pairs, ok := s.At("data").(*value.Map); ok {
		for key, v := range pairs.All() {
			p.text("\n\t\t", value.Str(key), ": ", value.Str(v))
		}
	} else {
		for _, item := range value.Listed(s.At("data")) {
			p.text(" ", value.Str(item))
		}
	}
	p.paint(reset)
}

func (p *page) changes(s state) {
	p.line(0)
	p.paint(s.color())
	p.text("     Changes:   ")
	switch changes, _ := s.At("changes").(*value.Map); {
	case s.hosts != nil:
		p.margin += valueColumn
		p.hosts(s.hosts)
		p.margin -= valueColumn
	case changes.Len() > 0:
		failed := p.failed
		p.failed = false
		p.tree(changes, valueColumn, "")
		p.failed = failed
		p.trim()
	case s.changed:
		p.text("Invalid Changes data: ", s.field("changes"))
	}
	p.paint(reset)
}
