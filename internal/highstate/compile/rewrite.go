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
	lists     map[listKey]*addedList
	byAlias   map[alias]*addition

	broadcasts map[broadcastKey]*broadcast
	wholeFiles map[string]*Batch // all states of an SLS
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

type broadcastKey struct {
	sls  string
	kind Kind
}

func (h *High) rewriteRequisites(excluded exclusions, disabled []string) {
	w := rewriter{
		finder: finder{High: h}, lists: map[listKey]*addedList{}, byAlias: map[alias]*addition{},
		broadcasts: map[broadcastKey]*broadcast{}, wholeFiles: map[string]*Batch{},
	}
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
	if r.Module == WholeSLS && len(found) > 0 && r.Kind != use && r.Kind != useIn {
		w.rewriteForSLS(from, r, found)
		return
	}
	for _, other := range found {
		switch r.Kind {
		case use:
			w.lend(other, from)
		case useIn:
			w.lend(from, other)
		case Prereq:
			w.list(other.byID(), Prerequired, r.Pos).add(from.target().value(), r.Pos)
		case prereqIn:
			w.list(from.byID(), Prerequired, r.Pos).add(other.target().value(), r.Pos)
			fallthrough
		default:
			named := other.byID()
			if r.Module == other.Module {
				named.name = r.Pattern
			}
			w.list(named, r.Kind.reversed(), r.Pos).add(from.target().value(), r.Pos)
		}
	}
}

// rewriteForSLS visits the states of an SLS once for each kind, however many requisites name it.
func (w *rewriter) rewriteForSLS(from located, r Requisite, members []located) {
	if r.Kind == prereqIn {
		w.list(from.byID(), Prerequired, r.Pos).add(w.wholeFile(r.Pattern, members), r.Pos)
	}
	key := broadcastKey{r.Pattern, r.Kind.reversed()}
	if w.broadcasts[key] == nil {
		b := &broadcast{Batch: &Batch{}}
		for _, member := range members {
			list := w.list(member.byID(), key.kind, r.Pos)
			list.add(b.Batch, r.Pos)
			list.follows = b
		}
		w.broadcasts[key] = b
	}
	w.broadcasts[key].add(Requisite{Target: from.target(), Pos: r.Pos})
}

func (w *rewriter) wholeFile(sls string, members []located) *Batch {
	if w.wholeFiles[sls] == nil {
		batch := &Batch{}
		for _, member := range members {
			batch.Entries = append(batch.Entries, Requisite{Target: member.target()})
		}
		w.wholeFiles[sls] = batch
	}
	return w.wholeFiles[sls]
}

// reversed returns the requisite that the target of prereq or of an _in form gets.
func (k Kind) reversed() Kind {
	if k == Prereq {
		return Prerequired
	}
	return Kind(strings.TrimSuffix(string(k), "_in"))
}

func (l located) byID() alias    { return alias{l.State, l.block.ID} }
func (l located) target() Target { return Target{l.Module, l.block.ID} }

func (w *rewriter) addArg(to alias, arg Arg) {
	added := w.byAlias[to]
	if added == nil {
		added = &addition{state: to.state}
		w.byAlias[to], w.additions = added, append(w.additions, added)
	}
	added.args = append(added.args, arg)
}

func (w *rewriter) list(of alias, kind Kind, pos source.Pos) *addedList {
	list := w.lists[listKey{of, kind}]
	if list == nil {
		list = &addedList{List: value.NewList()}
		w.lists[listKey{of, kind}] = list
		w.addArg(of, Arg{Key: string(kind), Value: list.List, Pos: pos})
	}
	return list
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
