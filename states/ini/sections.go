package ini

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ini"
	"brine/states"
)

type sectionsArgs struct {
	fileArgs
	Sections value.Value `arg:"sections" doc:"The names of the sections."`
}

func (a sectionsArgs) names() []string {
	if byName, isMap := a.Sections.(*value.Map); isMap {
		return value.Strs(byName.Keys())
	}
	return value.Strs(value.Listed(a.Sections))
}

func sectionsPresent() *states.Func {
	return states.Declare(function.Info{
		Name:    "ini.sections_present",
		Doc:     "Add to an INI file the sections that it lacks, without options.",
		Example: "/etc/app.ini:\n  ini.sections_present:\n    - sections: [main, cache]",
	}, func(c *states.Context, a sectionsArgs) (*states.Change, error) {
		return a.observe(c, func(f *ini.File, r *report) (err error) {
			wanted := value.NewMap(0)
			for _, name := range a.names() {
				if f.HasSection(name) {
					r.note("Section unchanged %s", name)
					continue
				}
				r.note("Created new section %s", name)
				wanted.Set(name, value.NewMap(0))
			}
			r.changes, err = f.Set(wanted)
			return err
		})
	})
}

func sectionsAbsent() *states.Func {
	return states.Declare(function.Info{
		Name:    "ini.sections_absent",
		Doc:     "Remove sections from an INI file, with their options.",
		Example: "/etc/app.ini:\n  ini.sections_absent:\n    - sections: [legacy]",
	}, func(c *states.Context, a sectionsArgs) (*states.Change, error) {
		return a.observe(c, func(f *ini.File, r *report) error {
			for _, name := range a.names() {
				if options := f.RemoveSection(name); options != nil {
					r.note("Deleted section %s", name)
					r.changes.Set(name, options)
				} else {
					r.note("Section %s does not exist", name)
				}
			}
			return nil
		})
	})
}
