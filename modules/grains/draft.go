package grains

import (
	"fmt"
	"slices"
	"strings"

	"brine/grains"
	"brine/internal/value"
	"brine/modules"
)

// Draft is grains that are being edited in memory.
type Draft struct {
	Grains  *value.Map
	touched []value.Value // the top-level keys that were set or deleted
}

// Edit lets edit change a draft of the job's grains. Unless it fails, the
// grains that it touched go to the grains file, to the job and to the minion.
func Edit(h *modules.Host, edit func(*Draft) error) error {
	draft := &Draft{Grains: h.Grains().Copy()}
	err := grains.EditFile(h.Config, func(static *value.Map) error {
		// Another job may have set grains since this one began.
		grains.Overlay(h.Config, draft.Grains, unlessIn(h.Config.Map("grains"), static.Copy()))
		if err := edit(draft); err != nil {
			return err
		}
		draft.copyTo(static)
		return nil
	})
	if err != nil || len(draft.touched) == 0 {
		return err
	}
	draft.copyTo(h.Grains())
	return h.Minion.ReloadGrains(h.Ctx)
}

func unlessIn(other, m *value.Map) *value.Map {
	for _, key := range other.Keys() {
		m.DeleteKey(key)
	}
	return m
}

func (d *Draft) copyTo(m *value.Map) {
	for _, key := range d.touched {
		if v, found := d.Grains.GetKey(key); found {
			m.SetKey(key, value.Copy(v))
		} else {
			m.DeleteKey(key)
		}
	}
}

// Path is the keys that lead to a nested grain.
type Path struct{ Key, Delimiter string }

// Top returns the name of the grain that p lies in.
func (p Path) Top() string {
	if p.Delimiter == "" {
		return p.Key
	}
	top, _, _ := strings.Cut(p.Key, p.Delimiter)
	return top
}

func (p Path) parent() (parent Path, last string, nested bool) {
	at := strings.LastIndex(p.Key, p.Delimiter)
	if at < 0 || p.Delimiter == "" {
		return p, p.Key, false
	}
	return Path{p.Key[:at], p.Delimiter}, p.Key[at+len(p.Delimiter):], true
}

// Get returns the value at p, and whether there is one.
func (d *Draft) Get(p Path) (value.Value, bool) { return value.Traverse(d.Grains, p.Key, p.Delimiter) }

// touch marks the grain that p lies in for saving, and returns it as the setters report it.
func (d *Draft) touch(p Path) *value.Map {
	d.touched = append(d.touched, value.String(p.Top()))
	return value.MapOf(p.Top(), d.Grains.At(p.Top()))
}

// put stores v at p, with the maps that lead there. Only with force does it replace a plain value on the way.
func (d *Draft) put(p Path, v value.Value, force bool) error {
	parent, last, nested := p.parent()
	if !nested {
		d.Grains.Set(last, v)
		return nil
	}
	holder, found := d.Get(parent)
	switch holder := holder.(type) {
	case *value.Map:
		holder.SetKey(keyIn(holder, last), v)
		return nil
	case *value.List:
		putInList(holder, last, v)
		return nil
	}
	if found && !force && !value.Equal(holder, value.String(last)) {
		return fmt.Errorf("The key '%s' value is '%s', which is different from the provided key '%s'. Use 'force=True' to overwrite.",
			parent.Key, value.Str(holder), last)
	}
	return d.put(parent, value.MapOf(last, v), force)
}

// keyIn returns the key that name spells, such as the number 80, or else name itself.
func keyIn(m *value.Map, name string) value.Value {
	keys := m.Keys()
	if i := slices.IndexFunc(keys, func(key value.Value) bool { return value.Str(key) == name }); i >= 0 {
		return keys[i]
	}
	return value.String(name)
}

// putInList treats a list's maps as one map, and an item that equals name as a key without a value.
func putInList(list *value.List, name string, v value.Value) {
	placed := false
	for i, item := range list.Items {
		if m, ok := item.(*value.Map); ok && m.Has(name) {
			m.Set(name, v)
			placed = true
		} else if value.Equal(item, value.String(name)) {
			list.Items[i], placed = value.MapOf(name, v), true
		}
	}
	if !placed {
		list.Append(value.MapOf(name, v))
	}
}

func (d *Draft) delete(p Path) {
	parent, last, nested := p.parent()
	if !nested {
		d.Grains.Delete(last)
		return
	}
	holder, _ := d.Get(parent)
	for _, item := range value.Listed(holder) {
		if m, ok := item.(*value.Map); ok {
			m.DeleteKey(keyIn(m, last))
		}
	}
}
