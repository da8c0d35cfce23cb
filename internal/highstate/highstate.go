// Package highstate holds the state.* execution functions. They join the
// stages in its subpackages: compile makes chunks of SLS files, graph resolves
// their requisites, and engine runs them when turn allows. It may import
// states, modules and all below them.
package highstate

import (
	"slices"

	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// Functions returns the state.* functions, which find state functions in what registry gives.
func Functions(registry func() *states.Registry) []*modules.Func {
	r := runner{registry}
	return slices.Concat(r.treeFunctions(), r.directFunctions(), r.planFunctions(), r.driftFunctions(), showFunctions(), inspectFunctions(), switchFunctions())
}

// Options are the arguments that say which tree and pillar a function sees.
type Options struct {
	Saltenv    string      `arg:"saltenv" doc:"The environment of the SLS files."`
	Pillarenv  string      `arg:"pillarenv" doc:"The environment of the pillar."`
	Pillar     *value.Map  `arg:"pillar" doc:"Data to merge over the pillar, for this call alone."`
	Queue      value.Value `arg:"queue" doc:"Changes nothing: a state run always waits for its turn."`
	Concurrent bool        `arg:"concurrent" doc:"Changes nothing: a state run always waits for its turn."`
}

// testArg is apart from Options because Salt's functions take it by position.
type testArg struct {
	Test *bool `arg:"test" doc:"Report what would change, and change nothing. The default is the setting test."`
}

var lacks = []string{"pillar_enc", "localconfig", "cache", "cache_name", "force", "orchestration_jid"}
