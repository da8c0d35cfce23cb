package engine

import (
	"fmt"

	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

// DisabledGrain lists the state functions and SLS files that state.disable has switched off.
const DisabledGrain = "state_runs_disabled"

// policy is what a minion's settings say about all of its states.
type policy struct {
	failhard       bool
	lockedEnv      bool
	progressEvents bool
	off            []string
	conditions     *value.Map      // compound targets by "*", module or function
	withheld       map[string]bool // by function
}

func newPolicy(h *modules.Host) policy {
	pillar, _ := h.Pillar() // a run with a broken pillar does not begin
	p := policy{
		failhard: h.Config.Bool("failhard"), lockedEnv: h.Config.Bool("lock_saltenv"), progressEvents: h.Config.Bool("state_events"),
		off: value.Strs(value.Listed(h.Grains().At(DisabledGrain))), withheld: map[string]bool{},
	}
	const setting = "global_state_conditions"
	for _, conditions := range []value.Value{h.Config.Map(setting), h.Grains().At(setting), pillar.At(setting)} {
		if p.conditions.Len() == 0 {
			p.conditions, _ = conditions.(*value.Map)
		}
	}
	return p
}

// disabled returns why a state may not run, or "".
func (p policy) disabled(c *compile.Chunk) string {
	for _, glob := range p.off {
		if pattern.Match(glob, c.FullName()) {
			return fmt.Sprintf(`The state function "%s" is currently disabled by "%s", to re-enable, run state.enable %[2]s.`, c.FullName(), glob)
		}
	}
	return ""
}

// withholds says whether there are global conditions for a state, and the minion meets none of them.
func (p policy) withholds(h *modules.Host, c *compile.Chunk) (bool, error) {
	if p.conditions.Len() == 0 {
		return false, nil
	}
	withheld, known := p.withheld[c.FullName()]
	if known {
		return withheld, nil
	}
	var targets []value.Value
	for _, key := range []string{"*", c.Module, c.FullName()} {
		targets = append(targets, value.Listed(p.conditions.At(key))...)
	}
	withheld = targets != nil
	for _, target := range targets {
		matches, err := h.Evaluate("match.compound", function.Positional(target))
		if err != nil {
			return true, fmt.Errorf("global_state_conditions: %w", err)
		}
		withheld = withheld && !value.Truth(matches)
	}
	p.withheld[c.FullName()] = withheld
	return withheld, nil
}
