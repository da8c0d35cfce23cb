package compile

import (
	"slices"
	"strings"

	"brine/internal/source"
	"brine/internal/value"
)

// rewriter turns use, prereq and the _in requisites into arguments of the
// states that they concern. It collects them all before it changes a state, so
// a use lends only what was written.
type rewriter struct {
	finder
	additions []*addition
	lists     map[listKey]*value.List
	byAlias   map[alias]*addition
}

// alias is a state under the ID or name by which others know it. Salt adds
// requisites alias by alias, which decides the order in which they run.
type alias struct {
	state *State
	name  string
}

type addition struct {
	state *State
	args  []Arg
}

type listKey struct {
	alias
	kind Kind
}

func (h *High) rewriteRequisites(excluded exclusions, disabled []string) {
	w := rewriter{finder: finder{High: h}, lists: map[listKey]*value.List{}, byAlias: map[alias]*addition{}}
	wanted := func(k Kind) bool { return (k.isRewritten() || k == Prereq) && !slices.Contains(disabled, string(k)) }
	for _, block := range h.Blocks {
		if excluded.hasSLS(block.SLS) {
			continue
		}
		for _, state := range block.States {
			for _, r := range state.appendRequisites(nil, wanted) {
				w.rewrite(located{state, block}, r)
			}
		}
	}
	for _, added := range w.additions {
		for _, arg := range added.args {
			added.state.extend(arg)
		}
	}
}

func (w *rewriter) rewrite(from located, r Requisite) {
	found := w.find(r.Target)
	switch mayMiss := r.Module == AnyModule || r.Module == WholeSLS || r.Kind == use || r.Kind == useIn; {
	case r.Kind == Prereq: // the engine reports one that names nothing
	case len(found) == 0 && mayMiss:
		from.warn(r.Pos, "%s names no state, and was ignored: %s", r.Kind, r.Target)
	case len(found) != 1 && !mayMiss:
		w.cannotExtend(r.Target, found, from.block, r.Pos)
		return
	}
	for _, other := range found {
		switch r.Kind {
		case use:
			w.lend(other, from)
		case useIn:
			w.lend(from, other)
		case Prereq:
			w.addRequisite(other.byID(), Prerequired, from, r.Pos)
		case prereqIn:
			w.addRequisite(from.byID(), Prerequired, other, r.Pos)
			fallthrough
		default:
			named := other.byID()
			if r.Module == other.Module {
				named.name = r.Pattern
			}
			w.addRequisite(named, Kind(strings.TrimSuffix(string(r.Kind), "_in")), from, r.Pos)
		}
	}
}

func (l located) byID() alias { return alias{l.State, l.block.ID} }

func (w *rewriter) addArg(to alias, arg Arg) {
	added := w.byAlias[to]
	if added == nil {
		added = &addition{state: to.state}
		w.byAlias[to], w.additions = added, append(w.additions, added)
	}
	added.args = append(added.args, arg)
}

func (w *rewriter) addRequisite(to alias, kind Kind, target located, pos source.Pos) {
	list := w.lists[listKey{to, kind}]
	if list == nil {
		list = value.NewList()
		w.lists[listKey{to, kind}] = list
		w.addArg(to, Arg{Key: string(kind), Value: list, Pos: pos})
	}
	list.Append(value.MapOf(target.Module, target.block.ID))
	list.Places = append(list.Places, pos)
}

// lend gives a state the arguments of another that it lacks, apart from names and the plain requisites.
func (w *rewriter) lend(lender, borrower located) {
	for _, arg := range lender.Args {
		kind := Kind(arg.Key)
		own := arg.Key == "name" || arg.Key == "names" || kind.isStrict() || kind.isRewritten() || kind == Onfail
		if !own && !borrower.has(arg.Key) {
			w.addArg(borrower.byID(), arg)
		}
	}
}
