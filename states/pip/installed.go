package pip

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/pip"
	"brine/states"
	"brine/states/toolplan"
)

type installedArgs struct {
	Name string       `arg:"name,required" doc:"A requirement such as 'django >=4.2, <5', a URL or a path. With pkgs, requirements or editable, only a label."`
	Pkgs pip.Packages `arg:"pkgs" doc:"Several requirements."`
	pip.Options
}

func installedState() *states.Func {
	return toolplan.Declare(function.Info{
		Name: "pip.installed", Doc: "Ensures that Python packages are installed.", Lacks: pip.Retired,
		Example: "- name: django >=4.2, <5\n- bin_env: /srv/venv",
	}, func(c *states.Context, a installedArgs) (*states.Change, error) {
		fromFiles := len(a.Requirements)+len(a.Editable) > 0
		if len(a.Pkgs) == 0 && !fromFiles {
			a.Pkgs = pip.Packages{a.Name}
		}
		work, err := Plan(c, a.Pkgs, a.Options)
		if err != nil {
			return nil, err
		}
		change := work.namedChange()
		if fromFiles {
			change = work.filesChange()
		}
		change.Name = value.String(cmp.Or(shown(a.Pkgs, ";"), a.Name))
		return change, nil
	})
}

// shown joins requirements without the credentials in their URLs.
func shown(pkgs []string, separator string) string {
	redacted := make([]string, len(pkgs))
	for i, pkg := range pkgs {
		redacted[i] = pip.Redact(pkg)
	}
	return strings.Join(redacted, separator)
}

func alreadyInstalled(wants []pip.Want) string {
	var lines strings.Builder
	for _, want := range wants {
		fmt.Fprintf(&lines, "Python package %s was already installed\n", pip.Redact(want.Text))
	}
	return lines.String()
}

func (w *Work) namedChange() *states.Change {
	idle := alreadyInstalled(slices.Concat(w.Satisfied, w.Unsatisfied)) + "All specified packages are already installed"
	if w.Options.Upgrade {
		idle += " and up-to-date"
	}
	would := "Python package(s) set to be installed:\n" + shown(texts(w.Unsatisfied), "\n")
	if len(w.Satisfied)+len(w.Unsatisfied) == 1 {
		would = fmt.Sprintf("Python package %s is set to be installed", shown(texts(w.Unsatisfied), ""))
	}
	return w.Change(would, idle, func() (states.Outcome, error) {
		before, after, err := w.Do()
		outcome := states.Outcome{Comment: idle, Changes: w.installed(before, after, err == nil)}
		if err != nil {
			return outcome, fmt.Errorf("Failed to install packages: %s. Error: %w", shown(texts(w.Unsatisfied), ", "), err)
		}
		if outcome.Changes.Len() > 0 {
			outcome.Comment = alreadyInstalled(w.Satisfied) + "All packages were successfully installed"
		}
		return outcome, nil
	})
}

// installed reports the named packages that pip installed or, if there are none, whatever else it did.
func (w *Work) installed(before, after *pip.Site, succeeded bool) *value.Map {
	changes := value.NewMap(0)
	for _, want := range w.Unsatisfied {
		old, _ := before.Provider(want)
		if p, found := after.Provider(want); found && (!p.Same(old) || succeeded && w.forced()) {
			changes.Set(cmp.Or(want.Name, p.Name)+"=="+p.Version, value.String("Installed"))
		}
	}
	if changes.Len() == 0 {
		for _, pinned := range after.Since(before) {
			changes.Set(pinned, value.String("Installed"))
		}
	}
	return changes
}

func (w *Work) forced() bool { return w.Options.ForceReinstall || w.Options.IgnoreInstalled }

func (w *Work) filesChange() *states.Change {
	var would, did, keys []string
	if files := shown(w.Options.Requirements, ","); files != "" {
		would = append(would, fmt.Sprintf("Requirements file '%s' will be processed.", files))
		did, keys = append(did, fmt.Sprintf("Successfully processed requirements file %s.", files)), append(keys, "requirements")
	}
	projects := shown(w.Options.Editable, ",")
	if projects != "" {
		would = append(would, fmt.Sprintf(`Package will be installed in editable mode (i.e. setuptools "develop mode") from %s.`, projects))
		did, keys = append(did, fmt.Sprintf("Package successfully installed from VCS checkout %s.", projects)), append(keys, "editable")
	}
	const idle = "Requirements were already installed."
	return w.Change(strings.Join(would, " "), idle, func() (states.Outcome, error) {
		before, after, err := w.Do()
		// A checkout's code can move while its version stays.
		moved := w.forced() || strings.Contains(projects, "+")
		if len(after.Since(before)) == 0 && (err != nil || !moved) {
			return states.Outcome{Comment: idle}, err
		}
		changes := value.NewMap(0)
		for _, key := range keys {
			changes.Set(key, value.Bool(true))
		}
		return states.Outcome{Comment: strings.Join(did, " "), Changes: changes}, err
	})
}
