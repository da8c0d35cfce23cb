package value

// Merge merges other into m as Salt does: maps key by key, at every depth,
// while any other value replaces the old one. With joinLists, a list gains the
// items that it lacks instead. Afterwards m shares values with other.
func (m *Map) Merge(other *Map, joinLists bool) {
	var walk Walk
	walk.merge(m, other, joinLists)
}

func (w *Walk) merge(into, from *Map, joinLists bool) {
	w.Enter(from.Len())
	defer w.Leave()
	for e := range from.live() {
		old, _ := into.GetKey(e.key)
		update := e.read()
		switch old := old.(type) {
		case *Map:
			if inner, ok := update.(*Map); ok {
				w.merge(old, inner, joinLists)
				continue
			}
		case *List:
			if added, ok := update.(*List); ok && joinLists {
				update = joined(old, added)
			}
		}
		into.SetAt(e.key, update, e.pos)
	}
}

func joined(old, added *List) *List {
	var walk Walk
	out := NewList(walk.copyItems(old.Items)...)
	known := NewMap(len(old.Items))
	for _, item := range old.Items {
		if Hashable(item) {
			known.SetKey(item, nil)
		}
	}
	for _, item := range added.Items {
		if known.find(item) < 0 && (Hashable(item) || !Contains(old.Items, item)) {
			out.Append(item)
		}
	}
	return out
}
