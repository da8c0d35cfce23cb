// Package ini reads and edits INI files, and keeps their comments and layout.
// It may import modules, modules/file and the packages below them.
package ini

import (
	"brine/internal/function"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Functions returns the execution functions of this package.
func Functions() []*modules.Func {
	return []*modules.Func{getIni(), getSection(), getOption(), setOption(), removeOption(), removeSection()}
}

// Syntax is the parameter separator. A function's parameters embed it.
type Syntax struct {
	Separator string `arg:"separator" default:"=" doc:"What stands between a key and its value."`
}

// Editing returns the edit that change makes to a File.
func (s Syntax) Editing(change func(*File) error) textedit.Edit {
	return func(content string) (string, error) {
		f, err := Parse(content, s.Separator)
		if err != nil {
			return "", err
		}
		err = change(f)
		return f.String(), err
	}
}

type nameArgs struct {
	Name file.Path `arg:"file_name,required" doc:"The file. A missing one counts as empty."`
}

func (a nameArgs) edit(h *modules.Host, s Syntax, change func(*File) (value.Value, error)) (result value.Value, err error) {
	_, err = file.Editor{Path: string(a.Name), Create: true}.Run(h, s.Editing(func(f *File) (err error) {
		result, err = change(f)
		return err
	}))
	return result, err
}

func (a nameArgs) read(s Syntax, look func(*File) value.Value) (value.Value, error) {
	content, err := file.Editable(string(a.Name), true)
	if err != nil {
		return nil, err
	}
	f, err := Parse(content, s.Separator)
	if err != nil {
		return nil, err
	}
	return look(f), nil
}

type fileArgs struct {
	nameArgs
	Syntax
}

type sectionArgs struct {
	nameArgs
	Section string `arg:"section,required" doc:"The section."`
	Syntax
}

type optionArgs struct {
	nameArgs
	Section string `arg:"section,required" doc:"The section; None or '' for an option before any."`
	Option  string `arg:"option,required" doc:"The key."`
	Syntax
}

// sectionIn also takes the None of a command line, which arrives as text.
func (a optionArgs) sectionIn(f *File) string {
	if a.Section == "None" && !f.HasSection(a.Section) {
		return ""
	}
	return a.Section
}

type setArgs struct {
	nameArgs
	Sections *value.Map `arg:"sections" doc:"A map of options for each section, and options that stand before any."`
	Syntax
}

func getIni() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.get_ini", Effect: function.Reads, Doc: "Return all sections and options.", Example: "/etc/app.ini",
	}, func(_ *modules.Host, a fileArgs) (value.Value, error) {
		return a.read(a.Syntax, func(f *File) value.Value { return f.All() })
	})
}

func getSection() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.get_section", Effect: function.Reads, Doc: "Return the options of a section.", Example: "/etc/app.ini main",
	}, func(_ *modules.Host, a sectionArgs) (value.Value, error) {
		return a.read(a.Syntax, func(f *File) value.Value { return f.Section(a.Section) })
	})
}

func getOption() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.get_option", Effect: function.Reads, Doc: "Return the value of an option, or None.", Example: "/etc/app.ini main level",
	}, func(_ *modules.Host, a optionArgs) (value.Value, error) {
		return a.read(a.Syntax, func(f *File) value.Value { return f.Section(a.sectionIn(f)).At(a.Option) })
	})
}

func setOption() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.set_option", Doc: "Set options, and return the changes.", Example: "/etc/app.ini '{main: {level: info}}'",
	}, func(h *modules.Host, a setArgs) (value.Value, error) {
		return a.edit(h, a.Syntax, func(f *File) (value.Value, error) { return f.Set(a.Sections) })
	})
}

func removeOption() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.remove_option", Doc: "Remove an option, and return its value or None.", Example: "/etc/app.ini main level",
	}, func(h *modules.Host, a optionArgs) (value.Value, error) {
		return a.edit(h, a.Syntax, func(f *File) (value.Value, error) { return f.RemoveOption(a.sectionIn(f), a.Option), nil })
	})
}

func removeSection() *modules.Func {
	return modules.Declare(function.Info{
		Name: "ini.remove_section", Doc: "Remove a section, and return its options or None.", Example: "/etc/app.ini legacy",
	}, func(h *modules.Host, a sectionArgs) (value.Value, error) {
		return a.edit(h, a.Syntax, func(f *File) (value.Value, error) {
			if options := f.RemoveSection(a.Section); options != nil {
				return options, nil
			}
			return nil, nil
		})
	})
}
