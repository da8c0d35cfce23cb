// Package host has the states for the hosts file. It may import states,
// fileplan, modules and the packages below them.
package host

import (
	"fmt"
	"strings"

	"brine/internal/value"
	"brine/modules/hosts"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{present(), absent(), only()}
}

type pairArgs struct {
	Name      string   `arg:"name,required" doc:"The host name."`
	Addresses []string `arg:"ip,required" doc:"Its IP address, or a list of them."`
}

// report is what a state does to the hosts file, with its comments before and after.
type report struct {
	changes    *value.Map
	would, did []string
}

// note adds a line to each comment.
func (r *report) note(would, did string, args ...any) {
	r.would, r.did = append(r.would, fmt.Sprintf(would, args...)), append(r.did, fmt.Sprintf(did, args...))
}

// holds adds the same line to both comments.
func (r *report) holds(format string, args ...any) { r.note(format, format, args...) }

func observe(c *states.Context, change func(hosts.Table, *report) error) (*states.Change, error) {
	path, err := hosts.Path(c.Host)
	if err != nil {
		return nil, err
	}
	plan, r := fileplan.New(c), &report{changes: value.NewMap(0)}
	edit := hosts.Editing(func(t hosts.Table) error { return change(t, r) })
	if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: path}, Create: true, Apply: edit}); err != nil || plan.Empty() {
		return states.Unchanged("%s", strings.Join(r.did, "\n")), err
	}
	plan.ReportAll(r.changes)
	return plan.Change(strings.Join(r.would, "\n"), strings.Join(r.did, "\n")), nil
}
