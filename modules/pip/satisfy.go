package pip

import (
	"maps"
	"slices"
	"strings"

	"brine/modules/pip/pep508"
)

// Want is a requirement as the user wrote it.
type Want struct {
	pep508.Requirement
	Text     string
	Editable bool
}

// ParseWant reads a requirement. A relative path starts in e's folder.
func (e Env) ParseWant(text string, editable bool) (Want, error) {
	r, err := pep508.Parse(text)
	if r.URL != "" && !strings.Contains(r.URL, ":") {
		r.URL, _, _ = strings.Cut(e.absolute(r.URL), "[")
	}
	return Want{r, text, editable}, err
}

// Provider returns the installed package that w means, whatever its version.
func (s *Site) Provider(w Want) (Package, bool) {
	if w.Name != "" {
		return s.Find(w.Name)
	}
	for _, p := range s.packages {
		if p.origin != "" && p.origin == originOf(w.URL) {
			return p, true
		}
	}
	return Package{}, false
}

// Satisfies says whether w is installed with its extras and, if deep, with all that it depends on.
func (s *Site) Satisfies(w Want, deep bool) bool {
	if !w.Applies(s.variables, "") {
		return true
	}
	p, found := s.Provider(w)
	if !found || w.Editable && !p.editable {
		return false
	}
	// A URL names a version too, unless it names a wheel, whose version is in its name.
	if w.URL != "" && !w.Pinned() && (p.origin != "" || w.Editable) && p.origin != originOf(w.URL) {
		return false
	}
	return s.complete(p, w.Requirement, deep, map[string]bool{})
}

func (s *Site) complete(p Package, r pep508.Requirement, deep bool, seen map[string]bool) bool {
	if !r.Allows(p.Version) {
		return false
	}
	extras := r.Extras
	if deep {
		extras = append([]string{""}, extras...)
	}
	for _, extra := range extras {
		if key := p.Name + " " + extra; !seen[key] {
			if seen[key] = true; !s.hasDependencies(p, extra, deep, seen) {
				return false
			}
		}
	}
	return true
}

func (s *Site) hasDependencies(p Package, extra string, deep bool, seen map[string]bool) bool {
	for _, text := range p.requires {
		needed, err := pep508.Parse(text)
		if err != nil || !needed.Applies(s.variables, extra) {
			continue
		}
		if dependency, found := s.Find(needed.Name); !found || !s.complete(dependency, needed, deep, seen) {
			return false
		}
	}
	return true
}

// Since returns NAME==VERSION for each package that was not the same before.
func (s *Site) Since(before *Site) []string {
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(s.packages)) {
		if p, old := s.packages[name], before.packages[name]; !p.Same(old) {
			changed = append(changed, p.Name+"=="+p.Version)
		}
	}
	return changed
}

// Same says whether two packages are one version from one place.
func (p Package) Same(other Package) bool {
	return p.Version == other.Version && p.origin == other.origin && p.commit == other.commit && p.editable == other.editable
}
