package ini

import (
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/ini"
	"brine/states"
)

type optionsPresentArgs struct {
	fileArgs
	Sections *value.Map `arg:"sections" doc:"A map of options for each section, and options that stand before any."`
	Strict   bool       `arg:"strict" doc:"Remove the other options of these sections, and the others before any section."`
}

func optionsPresent() *states.Func {
	return states.Declare(function.Info{
		Name:    "ini.options_present",
		Doc:     "Keep the values of options in an INI file. A missing file or section is made.",
		Example: "/etc/app.ini:\n  ini.options_present:\n    - sections:\n        main:\n          level: info",
	}, func(c *states.Context, a optionsPresentArgs) (*states.Change, error) {
		return a.observe(c, func(f *ini.File, r *report) (err error) {
			before := f.All()
			if r.changes, err = f.Set(a.Sections); err != nil || a.Sections.Len() == 0 {
				return err
			}
			a.review(f, r, "", before, a.Sections)
			return nil
		})
	})
}

// review notes what became of a section's options, and removes those that strict forbids.
func (a optionsPresentArgs) review(f *ini.File, r *report, section string, before, wanted *value.Map) {
	after := f.Section(section)
	for key, v := range wanted.All() {
		name := value.Str(key)
		if options, isSection := v.(*value.Map); isSection {
			old, _ := before.At(name).(*value.Map)
			a.review(f, r, name, old, options)
		} else if value.Equal(before.At(name), after.At(name)) {
			r.noteKey("Unchanged", section, name)
		} else {
			r.noteKey("Changed", section, name)
		}
	}
	keys := value.Strs(wanted.Keys())
	for _, key := range after.Names() {
		if a.Strict && !slices.Contains(keys, key) {
			r.noteKey("Deleted", section, key)
			r.set(section, key, ini.Changed(f.RemoveOption(section, key), nil))
		}
	}
}

type optionsAbsentArgs struct {
	fileArgs
	Sections *value.Map `arg:"sections" doc:"The keys to remove from each section. A name that is no section's is that of an option before any."`
}

func optionsAbsent() *states.Func {
	return states.Declare(function.Info{
		Name:    "ini.options_absent",
		Doc:     "Remove options from an INI file.",
		Example: "/etc/app.ini:\n  ini.options_absent:\n    - sections:\n        main: [stale]",
	}, func(c *states.Context, a optionsAbsentArgs) (*states.Change, error) {
		return a.observe(c, func(f *ini.File, r *report) error {
			for name, listed := range a.Sections.All() {
				section, keys := keysToRemove(f, value.Str(name), listed)
				for _, key := range keys {
					if old := f.RemoveOption(section, key); old != nil {
						r.noteKey("Deleted", section, key)
						r.set(section, key, old)
					} else {
						r.note("Key %s does not exist", keyIn(section, key))
					}
				}
			}
			return nil
		})
	})
}

func keysToRemove(f *ini.File, name string, listed value.Value) (section string, keys []string) {
	if options, isMap := listed.(*value.Map); isMap {
		return name, value.Strs(options.Keys())
	}
	if _, isList := listed.(*value.List); isList || f.HasSection(name) {
		return name, value.Strs(value.Listed(listed))
	}
	return "", []string{name}
}
