package service

import (
	"maps"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

func statusOf(h *modules.Host, name, signature string) (Status, error) {
	s, err := Named(h, name)
	if err != nil {
		return Status{}, err
	}
	s.Signature = signature
	return s.Status()
}

func question(name, doc string, answer func(Status) bool) *modules.Func {
	info := function.Info{Name: name, Doc: doc, Example: "nginx", Effect: function.Reads, Lacks: lacksRoot}
	return modules.Declare(info, func(h *modules.Host, a nameArgs) (bool, error) {
		status, err := statusOf(h, a.Name, "")
		return answer(status), err
	})
}

func maskedFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "service.masked", Doc: "Says whether a service is masked.", Example: "nginx", Effect: function.Reads, Lacks: lacksRoot,
	}, func(h *modules.Host, a MaskArgs) (bool, error) {
		s, err := Named(h, a.Name)
		return err == nil && s.Masked(a.Runtime), err
	})
}

type statusArgs struct {
	nameArgs
	Signature string `arg:"sig" doc:"Under SysV init, look for a command line that matches this pattern instead of asking the script."`
}

func statusFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "service.status", Example: "'php*'", Effect: function.Reads,
		Doc: "Says whether a service runs. For a name with wildcards, it says so of each service that matches.",
	}, func(h *modules.Host, a statusArgs) (value.Value, error) {
		if !pattern.IsGlob(a.Name) {
			status, err := statusOf(h, a.Name, a.Signature)
			return value.Bool(status.Running), err
		}
		names, err := list(h, "")
		running := value.NewMap(0)
		for _, name := range names {
			// A template is no service.
			if pattern.Match(a.Name, name) && !strings.Contains(unitName(name), "@.") {
				status, err := statusOf(h, name, a.Signature)
				if err != nil {
					return nil, err
				}
				running.Set(name, value.Bool(status.Running))
			}
		}
		return running, err
	})
}

func listing(name, state, doc string) *modules.Func {
	info := function.Info{Name: name, Doc: doc, Effect: function.Reads, Lacks: lacksRoot}
	return modules.Declare(info, func(h *modules.Host, _ modules.NoArgs) ([]string, error) { return list(h, state) })
}

func list(h *modules.Host, state string) ([]string, error) {
	system, err := initSystemOf(h)
	if err != nil {
		return nil, err
	}
	all, err := system.all()
	return namesIn(all, state), err
}

// namesIn returns the sorted names that have this state or, for "", any.
func namesIn(states map[string]string, state string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(states)), func(name string) bool { return state != "" && states[name] != state })
}

func getRunningFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "service.get_running", Doc: "Lists the units that systemd is running.", Effect: function.Reads,
	}, func(h *modules.Host, _ modules.NoArgs) ([]string, error) {
		if !systemdRuns() {
			return nil, ErrNoSystemd
		}
		units, err := systemd{h}.table("list-units", "--state=running")
		return namesIn(units, ""), err
	})
}

func showFunc() *modules.Func {
	return modules.Declare(function.Info{
		Name: "service.show", Doc: "Returns the properties of a unit of systemd.", Example: "nginx", Effect: function.Reads, Lacks: lacksRoot,
	}, func(h *modules.Host, a nameArgs) (*value.Map, error) {
		if !systemdRuns() {
			return nil, ErrNoSystemd
		}
		out, err := h.Exec("systemctl", "show", "--", unitName(a.Name))
		properties := value.NewMap(0)
		for line := range strings.Lines(out) {
			name, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			properties.Set(name, property(name, text))
		}
		return properties, err
	})
}

func property(name, text string) value.Value {
	if name == "Before" || name == "After" || name == "Wants" {
		return value.Of(strings.Fields(text))
	}
	if !strings.HasPrefix(text, "{") {
		return value.String(text)
	}
	fields := value.NewMap(0)
	for field := range strings.SplitSeq(strings.Trim(text, "{ }"), " ; ") {
		key, content, _ := strings.Cut(field, "=")
		fields.Set(key, value.String(content))
	}
	return fields
}
