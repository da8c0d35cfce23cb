package value

import (
	"iter"
	"math"
	"slices"
	"sync"

	"brine/internal/source"
)

// Map keeps its keys in the order of insertion. As in Python, 1, 1.0 and True
// are one key. A nil *Map reads as an empty one.
type Map struct {
	entries []entry
	index   map[Value]int // nil while a scan is faster
	deleted int
	// Ordered marks what is an OrderedDict in Salt, whose keys the yaml filter does not sort.
	Ordered bool
}

type entry struct {
	key, value Value
	pos        source.Pos
}

const scanLimit = 12

// tombstone is the key of a deleted entry.
type tombstone struct{}

// lazy is a value that is worked out when it is first read.
type lazy func() Value

// spelledKey stands in the index for a key that Go cannot compare.
type spelledKey string

func (tombstone) TypeName() string  { return "deleted" }
func (lazy) TypeName() string       { return "lazy" }
func (spelledKey) TypeName() string { return "key" }

func (e *entry) read() Value {
	if compute, ok := e.value.(lazy); ok {
		return compute()
	}
	return e.value
}

// NewMap returns an empty map with room for size keys.
func NewMap(size int) *Map { return &Map{entries: make([]entry, 0, size)} }

// Hashable says whether v may be a map's key: a scalar, or a tuple of them.
func Hashable(v Value) bool {
	switch v := v.(type) {
	case nil, Bool, Int, BigInt, Float, String, Bytes:
		return true
	case Tuple:
		var walk Walk
		return walk.hashable(v)
	}
	return false
}

func (w *Walk) hashable(t Tuple) bool {
	w.Enter(len(t))
	defer w.Leave()
	return !slices.ContainsFunc(t, func(item Value) bool {
		if inner, ok := item.(Tuple); ok {
			return !w.hashable(inner)
		}
		return !Hashable(item)
	})
}

// canonical gives equal keys one form that Go can compare.
func canonical(key Value) Value {
	switch k := key.(type) {
	case Bool:
		return boolInt(k)
	case Float:
		if f := float64(k); f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
			return Int(f)
		}
	case Tuple, BigInt:
		return spelledKey(Repr(k))
	}
	return key
}

func (m *Map) findName(name string) int {
	if m == nil {
		return -1
	}
	if m.index != nil {
		return m.indexed(String(name))
	}
	for i := range m.entries {
		if key, ok := m.entries[i].key.(String); ok && string(key) == name {
			return i
		}
	}
	return -1
}

func (m *Map) find(key Value) int {
	if name, ok := key.(String); ok {
		return m.findName(string(name))
	}
	if m == nil || !Hashable(key) {
		return -1
	}
	key = canonical(key)
	if m.index != nil {
		return m.indexed(key)
	}
	return slices.IndexFunc(m.entries, func(e entry) bool { return canonical(e.key) == key })
}

func (m *Map) indexed(key Value) int {
	if i, ok := m.index[key]; ok {
		return i
	}
	return -1
}

func (m *Map) reindex() {
	m.index = nil
	if len(m.entries) <= scanLimit {
		return
	}
	m.index = make(map[Value]int, cap(m.entries))
	for i, e := range m.entries {
		m.index[canonical(e.key)] = i
	}
}

// Len is the number of keys.
func (m *Map) Len() int {
	if m == nil {
		return 0
	}
	return len(m.entries) - m.deleted
}

func (m *Map) valueAt(i int) (Value, bool) {
	if i < 0 {
		return nil, false
	}
	return m.entries[i].read(), true
}

// Get returns the value of a text key, and whether the key is there.
func (m *Map) Get(name string) (Value, bool) { return m.valueAt(m.findName(name)) }

// GetKey is Get for a key of any type.
func (m *Map) GetKey(key Value) (Value, bool) { return m.valueAt(m.find(key)) }

// At returns the value of a text key, or None.
func (m *Map) At(name string) Value {
	v, _ := m.Get(name)
	return v
}

// Has says whether a text key is there.
func (m *Map) Has(name string) bool { return m.findName(name) >= 0 }

// Pos returns where a key was written, if that is known.
func (m *Map) Pos(key Value) source.Pos {
	if i := m.find(key); i >= 0 {
		return m.entries[i].pos
	}
	return source.Pos{}
}

// Set gives a text key a value. A key that is there keeps its place in the order.
func (m *Map) Set(name string, v Value) { m.SetAt(String(name), v, source.Pos{}) }

// SetKey is Set for any Hashable key.
func (m *Map) SetKey(key, v Value) { m.SetAt(key, v, source.Pos{}) }

// SetLazy is Set for a value that costs time: compute runs once, when the value is first read.
func (m *Map) SetLazy(name string, compute func() Value) {
	m.Set(name, lazy(sync.OnceValue(compute)))
}

// SetAt is SetKey that also notes where the key was written.
func (m *Map) SetAt(key, v Value, pos source.Pos) {
	if i := m.find(key); i >= 0 {
		m.entries[i].value, m.entries[i].pos = v, pos
		return
	}
	m.entries = append(m.entries, entry{key, v, pos})
	if m.index != nil {
		m.index[canonical(key)] = len(m.entries) - 1
	} else if len(m.entries) > scanLimit {
		m.reindex()
	}
}

// Delete removes a text key, and says whether it was there.
func (m *Map) Delete(name string) bool { return m.DeleteKey(String(name)) }

// DeleteKey is Delete for a key of any type.
func (m *Map) DeleteKey(key Value) bool {
	i := m.find(key)
	if i < 0 {
		return false
	}
	delete(m.index, canonical(key))
	m.entries[i] = entry{key: tombstone{}}
	if m.deleted++; m.deleted > len(m.entries)/2 {
		// A new slice, so that a loop that is under way keeps its own.
		m.entries, m.deleted = slices.DeleteFunc(slices.Clone(m.entries), entry.isDeleted), 0
		m.reindex()
	}
	return true
}

func (e entry) isDeleted() bool {
	_, deleted := e.key.(tombstone)
	return deleted
}

func (m *Map) live() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		if m == nil {
			return
		}
		entries := m.entries
		for i := range entries {
			if !entries[i].isDeleted() && !yield(&entries[i]) {
				return
			}
		}
	}
}

// All yields the keys and their values in order.
func (m *Map) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for e := range m.live() {
			if !yield(e.key, e.read()) {
				return
			}
		}
	}
}

// Keys returns the keys in order.
func (m *Map) Keys() []Value {
	keys := make([]Value, 0, m.Len())
	for e := range m.live() {
		keys = append(keys, e.key)
	}
	return keys
}

// Names returns the keys in order, as text.
func (m *Map) Names() []string { return Strs(m.Keys()) }

// Update sets every key of other, without merging what lies below them.
func (m *Map) Update(other *Map) {
	for e := range other.live() {
		m.SetAt(e.key, e.value, e.pos)
	}
}

// Clone returns a map of its own with the same values.
func (m *Map) Clone() *Map {
	return m.mapValues(func(v Value) Value { return v })
}

// mapValues converts values as they are stored, so lazy ones reach convert unread.
func (m *Map) mapValues(convert func(Value) Value) *Map {
	out := NewMap(m.Len())
	out.Ordered = m != nil && m.Ordered
	for e := range m.live() {
		out.entries = append(out.entries, entry{e.key, convert(e.value), e.pos})
	}
	out.reindex()
	return out
}
