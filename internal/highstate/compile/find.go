package compile

import (
	"fmt"
	"maps"
	"slices"

	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// located is a state with its block.
type located struct {
	*State
	block *Block
}

// finder looks up the states that an extend, a use or an _in requisite names. It knows no globs.
type finder struct {
	*High
	// These are built when an ID does not do.
	byName, byOtherArg map[Target][]located
	bySLS              map[string][]located
}

func (f *finder) find(t Target) []located {
	block := f.byID[t.Pattern]
	if t.Module == AnyModule && block != nil && len(block.States) > 0 {
		return []located{{block.States[0], block}}
	}
	if state := block.state(t.Module); state != nil {
		return []located{{state, block}}
	}
	if f.byName == nil {
		f.index()
	}
	switch named := f.byName[t]; {
	case t.Module == WholeSLS:
		return f.bySLS[t.Pattern]
	case t.Module == AnyModule:
		return named[:min(1, len(named))]
	case len(named) > 0:
		return named
	}
	return f.byOtherArg[t]
}

func (f *finder) index() {
	f.byName, f.byOtherArg, f.bySLS = map[Target][]located{}, map[Target][]located{}, map[string][]located{}
	for _, block := range f.Blocks {
		for _, state := range block.States {
			here := located{state, block}
			f.bySLS[block.SLS] = append(f.bySLS[block.SLS], here)
			for _, arg := range state.Args {
				switch text, isText := arg.Value.(value.String); {
				case isText && arg.Key == "name":
					addOnce(f.byName, Target{state.Module, string(text)}, here)
					addOnce(f.byName, Target{AnyModule, string(text)}, here)
				case isText:
					addOnce(f.byOtherArg, Target{state.Module, string(text)}, here)
				}
			}
		}
	}
}

func addOnce(index map[Target][]located, t Target, state located) {
	if list := index[t]; len(list) == 0 || list[len(list)-1] != state {
		index[t] = append(list, state)
	}
}

// maxGuesses bounds the faults that get a spelling guess, as each one reads all IDs.
const maxGuesses = 20

// cannotExtend reports a target that names no state, or several.
func (f *finder) cannotExtend(t Target, found []located, from *Block, pos source.Pos) {
	if len(found) > 1 {
		f.fault(pos, "Cannot extend ID '%s' in '%s:%s'. It is the name of both '%s' and '%s'; use an ID.",
			t.Pattern, from.Env, from.SLS, found[0].block.ID, found[1].block.ID)
		return
	}
	hint := ""
	if f.byID[t.Pattern] != nil {
		hint = "; that ID has no " + t.Module + " state"
	} else if len(f.Faults) < maxGuesses {
		hint = spell.Hint(t.Pattern, slices.Collect(maps.Keys(f.byID)))
	}
	message := fmt.Sprintf("Cannot extend ID '%s' in '%s:%s'. It is not part of the high state.\nCheck the ID, and that its SLS is included%s",
		t.Pattern, from.Env, from.SLS, hint)
	f.Faults = append(f.Faults, &source.Error{Pos: pos, Err: &NoTargetError{t, message}})
}

// NoTargetError says that an extend or a requisite names no state.
type NoTargetError struct {
	Target
	Message string
}

func (e *NoTargetError) Error() string { return e.Message }
