package highstate

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/protect"
	"brine/internal/highstate/turn"
	"brine/internal/value"
	"brine/modules"
)

type switchArgs struct {
	Names []string `arg:"states,required" doc:"SLS files, state functions, globs such as pkg.* or highstate, with commas between them."`
}

type switched struct {
	Done    bool   `value:"res"`
	Message string `value:"msg"`
}

// switchFunctions say and decide whether states run.
func switchFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "state.running", Doc: "List the state run that is under way, if any.", Effect: function.Reads}, running),
		modules.Declare(function.Info{Name: "state.disable", Doc: "Refuse to run some states until state.enable.", Example: "highstate"},
			func(h *modules.Host, a switchArgs) (switched, error) { return setDisabled(h, a.Names, true) }),
		modules.Declare(function.Info{Name: "state.enable", Doc: "Undo state.disable.", Example: "highstate"},
			func(h *modules.Host, a switchArgs) (switched, error) { return setDisabled(h, a.Names, false) }),
		modules.Declare(function.Info{Name: "state.list_protected", Doc: "List what states have protected from removal.", Effect: function.Reads},
			func(h *modules.Host, _ modules.NoArgs) ([]protect.Entry, error) {
				return protect.Open(h.Config, true).Entries()
			}),
		modules.Declare(function.Info{Name: "state.list_disabled", Doc: "List what state.disable has switched off.", Effect: function.Pure},
			func(h *modules.Host, _ modules.NoArgs) ([]string, error) { return disabled(h), nil }),
	}
}

func running(h *modules.Host, _ modules.NoArgs) ([]string, error) {
	note, held, err := turn.Holder(h)
	if !held {
		return nil, err
	}
	return []string{note}, nil
}

func disabled(h *modules.Host) []string {
	return value.Strs(value.Listed(h.Grains().At(engine.DisabledGrain)))
}

func setDisabled(h *modules.Host, names []string, off bool) (switched, error) {
	list, word := disabled(h), "enabled"
	if off {
		word = "disabled"
	}
	var lines []string
	for _, name := range splitCommas(names) {
		already := ""
		switch {
		case slices.Contains(list, name) == off:
			already = "already "
		case off:
			list = append(list, name)
		default:
			list = slices.DeleteFunc(list, func(other string) bool { return other == name })
		}
		lines = append(lines, fmt.Sprintf("Info: %s state %s%s.", name, already, word))
	}
	_, err := h.Call("grains.setval", function.Positional(engine.DisabledGrain, list))
	return switched{Done: true, Message: strings.Join(lines, "\n")}, err
}

// refuseDisabled returns a fault for each of these SLS files that is switched off.
func refuseDisabled(h *modules.Host, names []string) error {
	var refusals faults
	for _, name := range names {
		for _, off := range disabled(h) {
			if folder, below := strings.CutSuffix(off, ".*"); off == name || below && strings.HasPrefix(name, folder+".") {
				refusals = append(refusals, fmt.Errorf(`The state file "%s" is currently disabled, to re-enable, run state.enable %s.`, name, off))
			}
		}
	}
	if refusals == nil {
		return nil
	}
	return refusals
}
