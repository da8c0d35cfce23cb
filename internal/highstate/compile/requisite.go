package compile

import (
	"strings"

	"brine/internal/source"
	"brine/internal/value"
)

// Kind is the keyword of a requisite.
type Kind string

// The requisites that a chunk can have.
const (
	Require      Kind = "require"
	RequireAny   Kind = "require_any"
	Watch        Kind = "watch"
	WatchAny     Kind = "watch_any"
	Prereq       Kind = "prereq"
	Onfail       Kind = "onfail"
	OnfailAny    Kind = "onfail_any"
	OnfailAll    Kind = "onfail_all"
	Onchanges    Kind = "onchanges"
	OnchangesAny Kind = "onchanges_any"
	Prerequired  Kind = "prerequired" // the other side of a prereq
	Listen       Kind = "listen"
	ListenIn     Kind = "listen_in"
)

// kinds is in the order in which a state's requisites run.
var kinds = []Kind{
	Require, RequireAny, Watch, WatchAny, Prereq, Onfail, OnfailAny, OnfailAll, Onchanges, OnchangesAny, Prerequired, Listen, ListenIn,
}

// The requisites that the compiler turns into arguments of states.
const (
	requireIn   Kind = "require_in"
	watchIn     Kind = "watch_in"
	onfailIn    Kind = "onfail_in"
	onchangesIn Kind = "onchanges_in"
	prereqIn    Kind = "prereq_in"
	use         Kind = "use"
	useIn       Kind = "use_in"
)

func (k Kind) isRewritten() bool {
	switch k {
	case requireIn, watchIn, onfailIn, onchangesIn, prereqIn, use, useIn:
		return true
	}
	return false
}

// isStrict says whether Salt checks the requisite's form before anything runs.
func (k Kind) isStrict() bool { return k == Require || k == Watch || k == Prereq || k == Onchanges }

// IsRequisite says whether an argument is a requisite of any form.
func IsRequisite(key string) bool {
	for _, kind := range kinds {
		if key == string(kind) {
			return true
		}
	}
	return Kind(key).isRewritten()
}

// What a Target has in place of a module.
const (
	AnyModule = "id"
	WholeSLS  = "sls"
)

// Target names states: those of a module by ID or name, or all of an SLS. Pattern may be a glob.
type Target struct{ Module, Pattern string }

func (t Target) String() string { return t.Module + ": " + t.Pattern }

// Requisite is one entry of a requisite's list.
type Requisite struct {
	Kind Kind
	Target
	Pos source.Pos
	// Batch, if not nil, stands in place of the target.
	Batch *Batch
}

// appendRequisites reads an argument that is a requisite. An entry without a target names nothing.
func appendRequisites(list []Requisite, arg Arg) []Requisite {
	for i, item := range value.Listed(arg.Value) {
		pos := itemPos(arg.Value, i, arg.Pos)
		entry, isMap := item.(*value.Map)
		if batch, is := item.(*Batch); is {
			list = append(list, Requisite{Kind: Kind(arg.Key), Pos: pos, Batch: batch})
		} else if !isMap && item != nil {
			list = append(list, Requisite{Kind: Kind(arg.Key), Target: Target{AnyModule, value.Str(item)}, Pos: pos})
		}
		for key, target := range entry.All() {
			if module, _, _ := strings.Cut(value.Str(key), "."); target != nil {
				list = append(list, Requisite{Kind: Kind(arg.Key), Target: Target{module, value.Str(target)}, Pos: pos})
			}
		}
	}
	return list
}
