package pkg

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// HoldResult is what holding or releasing did to one package.
type HoldResult struct {
	Name    string     `value:"name"`
	Changes *value.Map `value:"changes"`
	Result  bool       `value:"result"`
	Comment string     `value:"comment"`
}

// SetHeld holds or releases packages. With an error too, it returns the results of those that are now as asked.
func (m *Manager) SetHeld(names []string, held bool) ([]HoldResult, error) {
	result, err := m.transact(func(before *Database) error {
		differing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return before.Held(name) == held })
		if len(differing) == 0 {
			return nil
		}
		return m.backend.setHeld(differing, held)
	})
	if result.After == nil {
		return nil, err
	}
	var results []HoldResult
	for _, name := range names {
		switch {
		case result.Before.Held(name) == held:
			results = append(results, HoldResult{name, value.NewMap(0), true, HoldKept(name, held)})
		case result.After.Held(name) == held:
			results = append(results, m.holdChanged(name, held))
		case err == nil:
			err = fmt.Errorf("the package manager reported no error, but the hold on %s is as it was", name)
		}
	}
	return results, err
}

// HoldKept is the comment for a package that was held, or not held, already.
func HoldKept(name string, held bool) string {
	if held {
		return "Package " + name + " is already set to be held."
	}
	return "Package " + name + " is already set not to be held."
}

func (m *Manager) holdChanged(name string, held bool) HoldResult {
	free := "install"
	if m.Family == Dnf {
		free = ""
	}
	if held {
		return HoldResult{name, OldAndNew(free, "hold"), true, "Package " + name + " is now being held."}
	}
	return HoldResult{name, OldAndNew("hold", free), true, "Package " + name + " is no longer being held."}
}

// Keep withdraws dpkg's plan to purge these packages.
func (m *Manager) Keep(names []string) error {
	_, err := m.transact(func(*Database) error { return apt{m.h, m.options}.mark("install", names) })
	return err
}

type holdArgs struct {
	Name    string `arg:"name" doc:"The package."`
	Pkgs    List   `arg:"pkgs" doc:"Several packages."`
	Sources List   `arg:"sources" doc:"Several packages, as pkg.install takes their files."`
}

func holdFunc() *modules.Func {
	return holding("pkg.hold", true, "Keeps packages at their versions. dnf needs its versionlock plugin for that.")
}

func unholdFunc() *modules.Func {
	return holding("pkg.unhold", false, "Lets held packages change again.")
}

func holding(name string, held bool, doc string) *modules.Func {
	return declare(function.Info{Name: name, Doc: doc, Example: "nginx"}, func(m *Manager, a holdArgs) (*value.Map, error) {
		targets, err := m.Targets(Selection{Name: a.Name, Pkgs: a.Pkgs}, a.Sources)
		if err != nil {
			return nil, err
		}
		results, err := m.SetHeld(NamesOf(targets), held)
		byName := value.NewMap(len(results))
		for _, result := range results {
			byName.Set(result.Name, value.Of(result))
		}
		return byName, err
	})
}

type listHoldsArgs struct {
	Full bool `arg:"full" default:"True" doc:"dnf: give each lock with its version."`
}

func listHoldsFunc() *modules.Func {
	return inspecting(function.Info{
		Name: "pkg.list_holds", Aliases: []string{"pkg.get_locked_packages"}, Doc: "Lists the held packages.", Lacks: []string{"pattern"},
	}, func(_ *Manager, database *Database, a listHoldsArgs) ([]string, error) {
		holds := database.Holds()
		for i, name := range holds {
			if a.Full {
				holds[i] = database.held[name]
			}
		}
		return holds, nil
	})
}
