package pkgrepo

import (
	"brine/internal/value"
	"brine/modules/pkgrepo/aptsource"
)

// matcher returns the test for the entries that a name is about, and the components that it is about: none for all.
func (r apt) matcher(name string, a Args) (func(aptsource.Entry) bool, aptsource.Entry) {
	if ppa := r.ppaOf(name, a); ppa != "" {
		return func(e aptsource.Entry) bool { return isOfPPA(e, ppa) }, aptsource.Entry{}
	}
	// A name that is no source matches nothing. Formulas for several systems have such names.
	wanted, err := entryOf(name, a)
	return func(e aptsource.Entry) bool { return err == nil && wanted.Overlaps(e) }, wanted
}

func (r apt) Remove(name string, a Args) (*Edit, error) {
	matches, unwanted := r.matcher(name, a)
	files, err := r.sourceFiles(a.File)
	edit := &Edit{after: r.refresher(a)}
	for _, file := range files {
		edit.change(file, file.Edit(func(e aptsource.Entry) []aptsource.Entry {
			if !matches(e) {
				return []aptsource.Entry{e}
			}
			if rest := e.Without(unwanted); len(rest.Components) > 0 && len(unwanted.Components) > 0 {
				return []aptsource.Entry{rest}
			}
			return nil
		}))
	}
	return edit, err
}

func (r apt) get(name string, a Args) (*value.Map, error) {
	matches, wanted := r.matcher(name, a)
	files, err := r.sourceFiles("")
	if entry, found := closest(entriesOf(files, matches), wanted); found {
		return entry.describe(), err
	}
	return nil, err
}

func (r apt) list(Args) (*value.Map, error) {
	files, err := r.sourceFiles("")
	byURI := value.NewMap(0)
	for _, entry := range entriesOf(files, func(aptsource.Entry) bool { return true }) {
		byURI.Set(entry.URI, value.NewList(append(value.Listed(byURI.At(entry.URI)), entry.describe())...))
	}
	return byURI, err
}
