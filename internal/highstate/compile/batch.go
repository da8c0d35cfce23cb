package compile

import (
	"slices"

	"brine/internal/source"
	"brine/internal/value"
)

// Batch is a run of entries that many lists of requisites share. It stands in
// them as one item, so a thousand states with an _in requisite on an SLS of a
// thousand add a thousand entries, and not a million.
type Batch struct {
	Entries []Requisite // without a Kind; one without a place has that of the item
}

// TypeName makes a batch fit into a list. No argument of a chunk holds one.
func (*Batch) TypeName() string { return "requisites" }

func isBatch(v value.Value) bool { _, is := v.(*Batch); return is }

// addedList is what the rewriter adds to one requisite of one state.
type addedList struct {
	*value.List
	follows *broadcast // if set, the last item is its batch, which may still grow
}

// broadcast is the entries of one kind for all states of an SLS.
type broadcast struct {
	*Batch
	// apart are the lists that got an entry of their own, and so take the later ones singly, to keep their order.
	apart []*addedList
}

func (l *addedList) add(item value.Value, pos source.Pos) {
	if b := l.follows; b != nil {
		last := len(l.Items) - 1
		l.Items[last], l.follows, b.apart = &Batch{slices.Clip(b.Entries)}, nil, append(b.apart, l)
	}
	l.Append(item)
	l.Places = append(l.Places, pos)
}

func (b *broadcast) add(entry Requisite) {
	b.Entries = append(b.Entries, entry)
	for _, list := range b.apart {
		list.add(entry.value(), entry.Pos)
	}
}

func (t Target) value() value.Value { return value.MapOf(t.Module, t.Pattern) }

// setBatchesAside takes the batches out of an argument, and keeps the whole list for Value.
func (c *Chunk) setBatchesAside(kind Kind) {
	if items := value.Listed(c.Args.At(string(kind))); slices.ContainsFunc(items, isBatch) {
		c.batched = append(c.batched, Arg{Key: string(kind), Value: value.NewList(items...)})
		c.Args.Set(string(kind), value.NewList(slices.DeleteFunc(slices.Clone(items), isBatch)...))
	}
}

func spellOut(requisites value.Value) *value.List {
	list := value.NewList()
	for _, item := range value.Listed(requisites) {
		batch, is := item.(*Batch)
		if !is {
			list.Append(item)
			continue
		}
		for _, entry := range batch.Entries {
			list.Append(entry.value())
		}
	}
	return list
}

// RestoreBatches is for chunks that were made anew from their Args. Each comes
// to require the states whose require_in or watch_in names its SLS.
func RestoreBatches(chunks []*Chunk, disabled []string) {
	bySLS := map[string][]Requisite{}
	for _, c := range chunks {
		for _, kind := range []string{string(requireIn), string(watchIn)} {
			for _, r := range appendRequisites(nil, Arg{Key: kind, Value: c.Args.At(kind)}) {
				if r.Module == WholeSLS && !slices.Contains(disabled, kind) {
					bySLS[r.Pattern] = append(bySLS[r.Pattern], Requisite{Target: Target{c.Module, c.ID}})
				}
			}
		}
	}
	batches := make(map[string]*Batch, len(bySLS))
	for sls, entries := range bySLS {
		batches[sls] = &Batch{entries}
	}
	for _, c := range chunks {
		if batch := batches[c.SLS]; batch != nil {
			c.Requisites = append(c.Requisites, Requisite{Kind: Require, Batch: batch})
		}
	}
}
