package pkg

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"brine/internal/value"
	"brine/modules/pkg/pkgversion"
)

// Latest is the version that stands for the newest on offer.
const Latest = "latest"

// Target is a package that a function or a state is about.
type Target struct {
	Name       string
	Version    string // as it was written; "" for any
	Constraint pkgversion.Constraint
	Source     string // the URL or path of its file, if it is not from a repository
}

// String gives the name with the version, as in "nginx=1.22*" or "nginx>=1.22".
func (t Target) String() string {
	if t.Version == "" || strings.ContainsAny(t.Version[:1], "<>=!") {
		return t.Name + t.Version
	}
	return t.Name + "=" + t.Version
}

// WithVersion returns t with another version, which may be a list of conditions.
func (t Target) WithVersion(version string) (_ Target, err error) {
	t.Version, t.Constraint = strings.TrimSpace(version), pkgversion.Constraint{}
	if t.Version != Latest {
		t.Constraint, err = pkgversion.Parse(version)
	}
	return t, err
}

// NamesOf returns the names of targets.
func NamesOf(targets []Target) []string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	return names
}

// List is a parameter whose items are names, or maps from a name to a text. It is nil unless given.
type List []listItem

type listItem struct{ name, text string }

// Takes implements function.Binder.
func (*List) Takes() string { return "list of names or maps" }

// Bind implements function.Binder.
func (l *List) Bind(v value.Value) error {
	if _, isList := value.Items(v); !isList && !value.Truth(v) {
		return nil
	}
	*l = List{}
	for i, item := range value.Listed(v) {
		pairs, isMap := item.(*value.Map)
		if !isMap {
			pairs = value.MapOf(value.Str(item), nil)
		}
		for name, text := range pairs.All() {
			if _, nested := value.Items(item); nested || item == nil || !value.Hashable(text) {
				return fmt.Errorf("item %d is neither NAME nor NAME: TEXT", i+1)
			}
			if text == nil {
				text = value.String("")
			}
			*l = append(*l, listItem{value.Str(name), value.Str(text)})
		}
	}
	return nil
}

// Selection is the parameters that name packages.
type Selection struct {
	Name    string `arg:"name" doc:"The package, or several with commas between them. It does not count if a list is given."`
	Version string `arg:"version" doc:"Its version: exact, with wildcards, conditions such as '>=1.2,<2', or latest."`
	Pkgs    List   `arg:"pkgs" doc:"Several packages, each as NAME or NAME: VERSION."`
}

// Targets returns the packages that s names, or else those of sources, whose items are NAME: URL.
func (m *Manager) Targets(s Selection, sources List) ([]Target, error) {
	items, fromFiles := s.Pkgs, len(sources) > 0
	switch {
	case fromFiles && len(items) > 0:
		return nil, errors.New(`Only one of "pkgs" and "sources" is permitted.`)
	case fromFiles:
		items = sources
	case items == nil && s.Name == "":
		return nil, errors.New("One of name, pkgs, or sources must be specified.")
	case items == nil:
		for name := range strings.SplitSeq(s.Name, ",") {
			items = append(items, listItem{name, s.Version})
		}
	}
	var targets []Target
	seen := map[string]string{}
	for _, item := range items {
		t, err := m.target(item, fromFiles)
		if err != nil {
			return nil, err
		}
		if earlier, twice := seen[t.Name]; !twice {
			targets, seen[t.Name] = append(targets, t), t.Version+t.Source
		} else if earlier != t.Version+t.Source {
			return nil, fmt.Errorf("the package %s is listed twice, in different versions; give each a state of its own", t.Name)
		}
	}
	return targets, nil
}

func (m *Manager) target(item listItem, fromFile bool) (Target, error) {
	name := strings.TrimSpace(item.name)
	if plain, version, found := strings.Cut(name, "="); found && m.Family == Apt && item.text == "" {
		name, item.text = plain, version
	}
	if err := checkNames(name); err != nil {
		return Target{}, err
	}
	if m.options.Normalize {
		name = m.backend.normalize(name)
	}
	if !fromFile {
		return Target{Name: name}.WithVersion(item.text)
	}
	if item.text == "" {
		return Target{}, fmt.Errorf("sources names no file for %s; write each item as NAME: URL", name)
	}
	return Target{Name: name, Source: item.text}, nil
}

// checkNames refuses what a package manager would take for an option, a file or
// a search, and a name that ends in a dash, which asks apt to remove the package.
func checkNames(names ...string) error {
	i := slices.IndexFunc(names, func(name string) bool {
		return name == "" || strings.ContainsAny(name[:1], "-./~?!") || strings.HasSuffix(name, "-") || strings.ContainsFunc(name, unicode.IsSpace)
	})
	if i >= 0 {
		return fmt.Errorf("%q is not the name of a package", names[i])
	}
	return nil
}
