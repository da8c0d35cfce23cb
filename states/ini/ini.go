// Package ini has the states for the options and sections of INI files. It may
// import states, fileplan, modules and the packages below them.
package ini

import (
	"fmt"
	"strings"

	"brine/internal/value"
	"brine/modules/file"
	"brine/modules/ini"
	"brine/states"
	"brine/states/fileplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{optionsPresent(), optionsAbsent(), sectionsPresent(), sectionsAbsent()}
}

type fileArgs struct {
	Name file.Path `arg:"name,required" doc:"The absolute path of the file."`
	ini.Syntax
}

// report is what a state does to a file.
type report struct {
	changes *value.Map
	would   strings.Builder
}

func (r *report) note(format string, args ...any) { fmt.Fprintf(&r.would, format+".\n", args...) }

// noteKey notes what happens to an option.
func (r *report) noteKey(what, section, key string) {
	r.note("%s key %s", what, keyIn(section, key))
}

func keyIn(section, key string) string {
	if section == "" {
		return key
	}
	return key + " in section " + section
}

// set reports the change of an option.
func (r *report) set(section, key string, change value.Value) {
	if section == "" {
		r.changes.Set(key, change)
		return
	}
	options, found := r.changes.At(section).(*value.Map)
	if !found {
		options = value.NewMap(1)
		r.changes.Set(section, options)
	}
	options.Set(key, change)
}

func (a fileArgs) observe(c *states.Context, change func(*ini.File, *report) error) (*states.Change, error) {
	plan, r := fileplan.New(c), &report{changes: value.NewMap(0)}
	edit := a.Editing(func(f *ini.File) error { return change(f, r) })
	if _, err := plan.Edit(fileplan.Edit{File: fileplan.File{Path: string(a.Name)}, Create: true, Apply: edit}); err != nil || plan.Empty() {
		return states.Unchanged("No anomaly detected"), err
	}
	plan.ReportAll(r.changes)
	return plan.Change(r.would.String(), "Changes take effect"), nil
}
