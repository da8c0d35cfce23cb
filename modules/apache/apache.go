// Package apache switches the modules, sites and configuration files of
// Debian's Apache on and off. It may import modules and the packages below it.
package apache

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// A Part is a kind of thing that a2enmod and its siblings switch.
type Part struct {
	Noun   string // as states call it
	word   string // as programs and functions call it
	folder string // before -available and -enabled
	suffix string
}

// The parts.
var (
	Module = Part{"module", "mod", "/etc/apache2/mods", ".load"}
	Site   = Part{"site", "site", "/etc/apache2/sites", ".conf"}
	Conf   = Part{"conf", "conf", "/etc/apache2/conf", ".conf"}
)

// Paths returns the file that a name stands for, and the link that enables it.
func (p Part) Paths(name string) (available, link string) {
	if p == Site && name == "default" {
		name = "000-default"
	}
	file := strings.TrimSuffix(name, p.suffix) + p.suffix
	return filepath.Join(p.folder+"-available", file), filepath.Join(p.folder+"-enabled", file)
}

// Enabled says whether the link is there.
func (p Part) Enabled(name string) bool {
	_, link := p.Paths(name)
	info, err := os.Lstat(link)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Check refuses a name that the programs would take for an option, a path or a pattern.
func (p Part) Check(name string) error {
	if name == "" || strings.ContainsAny(name, "/*?[ \t\n") {
		return fmt.Errorf("'%s' is not the name of one Apache %s; give a file's name in %s-available", name, p.Noun, p.folder)
	}
	return argv.CheckOperands(name)
}

// Switch enables or disables one thing.
func (p Part) Switch(h *modules.Host, name string, on bool) error {
	if err := p.Check(name); err != nil {
		return err
	}
	available, _ := p.Paths(name)
	_, err := h.Exec(p.program(on), strings.TrimSuffix(filepath.Base(available), p.suffix))
	return err
}

func (p Part) program(on bool) string {
	if on {
		return "a2en" + p.word
	}
	return "a2dis" + p.word
}

// Verb gives "enable" or "disable".
func Verb(on bool) string {
	if on {
		return "enable"
	}
	return "disable"
}

type nameArgs struct {
	Name string `arg:"name,required" alias:"mod,site,conf" doc:"The name, such as rewrite or 000-default."`
}

// Functions returns the apache functions.
func Functions() []*modules.Func {
	return slices.Concat(Module.functions(), Site.functions(), Conf.functions())
}

func (p Part) functions() []*modules.Func {
	check := function.Info{Name: "apache.check_" + p.word + "_enabled", Doc: "Say whether an Apache " + p.Noun + " is enabled.", Effect: function.Reads}
	return []*modules.Func{
		modules.Declare(check, func(_ *modules.Host, a nameArgs) (bool, error) { return p.Enabled(a.Name), nil }),
		p.switcher(true, "Enable"), p.switcher(false, "Disable"),
	}
}

func (p Part) switcher(on bool, verb string) *modules.Func {
	info := function.Info{Name: "apache." + p.program(on), Doc: verb + " an Apache " + p.Noun + "."}
	return modules.Declare(info, func(h *modules.Host, a nameArgs) (*value.Map, error) {
		if err := p.Switch(h, a.Name, on); err != nil {
			return nil, err
		}
		key := strings.ToUpper(p.word[:1]) + p.word[1:]
		return value.MapOf("Name", "Apache2 "+verb+" "+key, key, a.Name, "Status", fmt.Sprintf("%s %s %sd", key, a.Name, Verb(on))), nil
	})
}
