package compile

import (
	"slices"

	"brine/internal/pattern"
	"brine/internal/value"
)

// NoFunction is Salt's name for the function of a state that declares none.
const NoFunction = "__call__"

// Compile applies extend, the requisites that act on other states, and
// exclude, and returns the chunks in order. It changes h, and adds to its
// Faults. The disabled requisites are left as they are.
func (h *High) Compile(disabled []string) []*Chunk {
	// Such a state fails alone, when its turn comes.
	for _, block := range h.Blocks {
		for _, state := range block.States {
			if state.Function == "" {
				state.Function = NoFunction
			}
		}
	}
	excluded := readExcludes(h.Excludes)
	h.applyExtends(excluded)
	h.Verify()
	h.rewriteRequisites(excluded, disabled)
	h.Blocks = slices.DeleteFunc(h.Blocks, func(b *Block) bool { return excluded.ids[b.ID] || excluded.hasSLS(b.SLS) })
	return h.Chunks()
}

// Verify adds to h.Faults each state without a function, and each two states that need each other.
func (h *High) Verify() {
	type need struct{ from, to *State }
	needs := map[need]bool{}
	var requisites []Requisite
	for _, block := range h.Blocks {
		for _, state := range block.States {
			if state.Function == "" && state.Module != string(Require) && state.Module != string(Watch) {
				h.fault(state.Pos, "No function declared in state '%s' in SLS '%s'", state.Module, block.SLS)
			}
			requisites = state.appendRequisites(requisites[:0], Kind.isStrict)
			for _, r := range requisites {
				if other := h.byID[r.Pattern].state(r.Module); other != nil {
					if needs[need{state, other}] = true; needs[need{other, state}] {
						h.fault(r.Pos, `A recursive requisite was found, SLS "%s" ID "%s" ID "%s": %[2]s -> %[3]s -> %[2]s`, block.SLS, block.ID, r.Pattern)
					}
				}
			}
		}
	}
}

func (s *State) appendRequisites(list []Requisite, wanted func(Kind) bool) []Requisite {
	for _, arg := range s.Args {
		if wanted(Kind(arg.Key)) {
			list = appendRequisites(list, arg)
		}
	}
	return list
}

type exclusions struct {
	ids   map[string]bool
	globs []string
	bySLS map[string]bool // what the globs have said so far
}

func readExcludes(items []value.Value) exclusions {
	e := exclusions{ids: map[string]bool{}, bySLS: map[string]bool{}}
	for _, item := range items {
		switch entry, isMap := item.(*value.Map); {
		case !isMap:
			e.globs = append(e.globs, value.Str(item))
		case entry.Has("sls"):
			e.globs = append(e.globs, value.Str(entry.At("sls")))
		case entry.Has("id"):
			e.ids[value.Str(entry.At("id"))] = true
		}
	}
	return e
}

func (e exclusions) hasSLS(name string) bool {
	excluded, known := e.bySLS[name]
	if !known {
		excluded = slices.ContainsFunc(e.globs, func(glob string) bool { return pattern.Match(glob, name) })
		e.bySLS[name] = excluded
	}
	return excluded
}
