package account

import (
	"slices"
	"strconv"
	"strings"
)

type entry interface{ keys() (name string, id int) }

// database is a local file of colon-separated entries, and the name services behind it.
type database[E entry] struct {
	kind    string
	service string // its name in nsswitch.conf
	path    string
	parse   func(fields []string) (E, bool)
	file    parsedFile[*table[E]]
}

type table[E entry] struct {
	entries []E
	byName  map[string]int
	byID    map[int]int
}

func (d *database[E]) local() (*table[E], error) { return d.file.load(d.path, d.index) }

// index skips what is not an entry, and lets the first of two equal keys win, as the C library does.
func (d *database[E]) index(content string) *table[E] {
	t := &table[E]{byName: map[string]int{}, byID: map[int]int{}}
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line == "" || strings.ContainsAny(line[:1], "#+-:") {
			continue
		}
		if e, ok := d.parse(strings.Split(line, ":")); ok {
			t.entries = append(t.entries, e)
		}
	}
	for i, e := range slices.Backward(t.entries) {
		name, id := e.keys()
		t.byName[name], t.byID[id] = i, i
	}
	return t
}

func (d *database[E]) byName(name string) (E, error) {
	return lookup(d, name, name, func(t *table[E]) map[string]int { return t.byName })
}

func (d *database[E]) byID(id int) (E, error) {
	return lookup(d, id, strconv.Itoa(id), func(t *table[E]) map[int]int { return t.byID })
}

func lookup[E entry, K comparable](d *database[E], key K, text string, index func(*table[E]) map[K]int) (none E, err error) {
	t, err := d.local()
	if err != nil {
		return none, err
	}
	if _, found := index(t)[key]; !found && text != "" && hasOtherSources(d.service) {
		line, err := getent(d.service, text)
		if err != nil {
			return none, err
		}
		t = d.index(line)
	}
	if i, found := index(t)[key]; found {
		return t.entries[i], nil
	}
	return none, &NotFoundError{d.kind, text}
}

func (d *database[E]) find(nameOrID string) (E, error) {
	id, numeric := parseID(nameOrID)
	if numeric && !d.hasLocalName(nameOrID) {
		return d.byID(id)
	}
	return d.byName(nameOrID)
}

func (d *database[E]) id(nameOrID string) (int, error) {
	if id, numeric := parseID(nameOrID); numeric && !d.hasLocalName(nameOrID) {
		return id, nil
	}
	e, err := d.byName(nameOrID)
	if err != nil {
		return -1, err
	}
	_, id := e.keys()
	return id, nil
}

func (d *database[E]) hasLocalName(name string) (found bool) {
	if t, err := d.local(); err == nil {
		_, found = t.byName[name]
	}
	return found
}

func (d *database[E]) all() ([]E, error) {
	t, err := d.local()
	if err != nil {
		return nil, err
	}
	entries := slices.Clone(t.entries)
	if !hasOtherSources(d.service) {
		return entries, nil
	}
	listed, err := getent(d.service)
	for _, e := range d.index(listed).entries {
		name, _ := e.keys()
		if _, local := t.byName[name]; !local {
			entries = append(entries, e)
		}
	}
	return entries, err
}
