package beacons

import (
	"fmt"
	"strings"

	"brine/internal/beacon"
	"brine/internal/diff"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Book is a minion's beacons. Those in the pillar win, and no function changes them.
type Book struct {
	Own, InPillar *value.Map
	host          *modules.Host
}

// Open reads the beacons.
func Open(h *modules.Host) (Book, error) {
	pillar, err := h.Pillar()
	if err != nil {
		return Book{}, err
	}
	b := Book{host: h}
	b.InPillar, _ = pillar.At(beacon.Setting).(*value.Map)
	b.Own, err = beacon.Own(h.Config)
	return b, err
}

// At returns the settings of a beacon, or None.
func (b Book) At(name string) value.Value {
	if b.InPillar.Has(name) {
		return b.InPillar.At(name)
	}
	return b.Own.At(name)
}

// Allows says why a beacon cannot get some settings, or be removed for None.
func (b Book) Allows(name string, settings value.Value) error {
	if b.InPillar.Has(name) {
		return fmt.Errorf("Cannot change beacon item %s, it is configured in pillar.", name)
	}
	if settings == nil || name == beacon.Switch && value.TypeName(settings) == "bool" {
		return nil
	}
	if err := beacon.Check(b.host, name, settings); err != nil {
		return fmt.Errorf("Beacon %s configuration invalid.\n%w", name, err)
	}
	return nil
}

// Switched returns the settings of a beacon, turned on or off.
func Switched(settings value.Value, on bool) *value.List {
	items := value.Listed(value.Copy(settings))
	for _, item := range items {
		if part, _ := item.(*value.Map); part.Has(beacon.Switch) {
			part.Set(beacon.Switch, value.Bool(on))
			return value.NewList(items...)
		}
	}
	return value.NewList(append(items, value.MapOf(beacon.Switch, on))...)
}

// Changes describes the step from one beacon's settings to another's.
func Changes(old, settings value.Value) *value.Map {
	lines := func(settings value.Value) string {
		var text strings.Builder
		for _, item := range value.Listed(settings) {
			part, _ := item.(*value.Map)
			for key, v := range part.All() {
				fmt.Fprintf(&text, "%s:%s\n", value.Str(key), value.Str(v))
			}
		}
		return text.String()
	}
	return value.MapOf("diff", diff.Unified(lines(old), lines(settings)))
}

func verdict(result bool, format string, args ...any) *value.Map {
	return value.MapOf("comment", fmt.Sprintf(format, args...), "result", result)
}

type testArgs struct {
	Test bool `arg:"test" doc:"Say what would change, and change nothing."`
}

// put answers with the comment for a real run, or else with the one for a test.
func (a testArgs) put(b Book, name string, settings value.Value, done, would string) (*value.Map, error) {
	if err := b.Allows(name, settings); err != nil {
		return verdict(false, "%s", err), nil
	}
	if a.Test {
		return verdict(true, "%s", would), nil
	}
	return verdict(true, "%s", done), beacon.Put(b.host, name, settings)
}

type nameArgs struct {
	Name string `arg:"name,required" doc:"The beacon."`
	testArgs
}

type dataArgs struct {
	Name string        `arg:"name,required" doc:"The beacon."`
	Data []value.Value `arg:"beacon_data,required" doc:"Its settings: a list of maps."`
	testArgs
}

func add(h *modules.Host, a dataArgs) (*value.Map, error) {
	b, err := Open(h)
	if err != nil || b.At(a.Name) != nil {
		return verdict(true, "Beacon %s is already configured.", a.Name), err
	}
	return a.put(b, a.Name, value.NewList(a.Data...), "Added beacon: "+a.Name+".", "Beacon: "+a.Name+" would be added.")
}

func modify(h *modules.Host, a dataArgs) (*value.Map, error) {
	b, err := Open(h)
	old, settings := b.At(a.Name), value.NewList(a.Data...)
	if err != nil || old == nil {
		return verdict(true, "Beacon %s is not configured.", a.Name), err
	}
	if value.Equal(old, settings) {
		return verdict(true, "Job %s in correct state", a.Name), nil
	}
	answer, err := a.put(b, a.Name, settings, "Modified beacon: "+a.Name+".", "Beacon: "+a.Name+" would be modified.")
	if value.Truth(answer.At("result")) {
		answer.Set("changes", Changes(old, settings))
	}
	return answer, err
}

func remove(h *modules.Host, a nameArgs) (*value.Map, error) {
	b, err := Open(h)
	if err != nil {
		return nil, err
	}
	return a.put(b, a.Name, nil, "Deleted beacon: "+a.Name+".", "Beacon: "+a.Name+" would be deleted.")
}

func reset(h *modules.Host, a testArgs) (*value.Map, error) {
	own, err := beacon.Own(h.Config)
	if err != nil || a.Test {
		return verdict(true, "Beacons would be reset."), err
	}
	for _, name := range own.Names() {
		if err := beacon.Put(h, name, nil); err != nil {
			return nil, err
		}
	}
	return verdict(true, "Beacon configuration reset."), nil
}

func declareSwitch(verb, done string, on bool) *modules.Func {
	info := function.Info{Name: "beacons." + verb, Doc: "Switch all beacons: " + verb + " them."}
	return modules.Declare(info, func(h *modules.Host, a testArgs) (*value.Map, error) {
		b, err := Open(h)
		if err != nil {
			return nil, err
		}
		return a.put(b, beacon.Switch, value.Bool(on), done+" beacons on minion.", "Beacons would be "+verb+"d.")
	})
}

func declareBeaconSwitch(verb, done string, on bool) *modules.Func {
	info := function.Info{Name: "beacons." + verb + "_beacon", Example: "diskusage", Doc: "Switch a beacon: " + verb + " it."}
	return modules.Declare(info, func(h *modules.Host, a nameArgs) (*value.Map, error) {
		b, err := Open(h)
		if err != nil || b.At(a.Name) == nil {
			return verdict(false, "Beacon %s is not currently configured.", a.Name), err
		}
		return a.put(b, a.Name, Switched(b.At(a.Name), on), done+" beacon "+a.Name+" on minion.", "Beacon "+a.Name+" would be "+verb+"d.")
	})
}
