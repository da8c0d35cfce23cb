package pep508

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Requirement is a package that is wanted, as pip takes it.
type Requirement struct {
	Name    string // "" for a URL or path that does not tell it
	Extras  []string
	Clauses []Clause
	URL     string // or a path; without its fragment
	Marker  string
}

var (
	requirementSyntax = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)\s*(?:\[([\w.,\s-]*)\])?\s*(?:@\s*(\S+)|\(?([^;()/:]*)\)?)\s*(?:;(.*))?$`)
	})
	clauseSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(===|[=!<>~]=|[<>])\s*([\w.!+*-]+)$`) })
)

// Parse reads a requirement, a URL or a path.
func Parse(text string) (Requirement, error) {
	text = strings.TrimSpace(text)
	parts := requirementSyntax().FindStringSubmatch(text)
	if isArchive(text) && (parts == nil || parts[3] == "") || parts == nil && (strings.Contains(text, "/") || strings.HasPrefix(text, ".")) {
		return parseLocation(text), nil
	}
	if parts == nil {
		return Requirement{}, fmt.Errorf("'%s' is not a requirement such as 'django >=4.2, <5', nor a URL or a path", text)
	}
	r := Requirement{Name: parts[1], Extras: items(parts[2]), Marker: strings.TrimSpace(parts[5])}
	r.URL, _, _ = strings.Cut(parts[3], "#")
	for _, clause := range items(parts[4]) {
		found := clauseSyntax().FindStringSubmatch(clause)
		if found == nil && strings.HasPrefix(clause, "=") && !strings.HasPrefix(clause, "==") {
			return r, fmt.Errorf("Invalid version specification in package %s. '=' is not supported, use '==' instead.", text)
		}
		if found == nil {
			return r, fmt.Errorf("Invalid version specification in package %s: '%s' is not a condition such as '>=1.2'", text, clause)
		}
		r.Clauses = append(r.Clauses, Clause{found[1], found[2]})
	}
	return r, nil
}

func isArchive(text string) bool {
	return slices.Contains([]string{".whl", ".gz", ".tgz", ".bz2", ".xz", ".zip", ".tar"}, path.Ext(text))
}

func parseLocation(text string) Requirement {
	location, fragment, _ := strings.Cut(text, "#")
	if fields := strings.Split(path.Base(location), "-"); path.Ext(location) == ".whl" && len(fields) >= 5 {
		return Requirement{Name: fields[0], Clauses: []Clause{{"==", fields[1]}}, URL: location}
	}
	var r Requirement
	for field := range strings.SplitSeq(fragment, "&") {
		if egg, found := strings.CutPrefix(field, "egg="); found {
			r, _ = Parse(egg) // pip judges a name that makes no sense
		}
	}
	r.URL = location
	return r
}

func items(text string) []string {
	var found []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

// Allows says whether a version meets every clause.
func (r Requirement) Allows(version string) bool {
	return !slices.ContainsFunc(r.Clauses, func(c Clause) bool { return !c.Allows(version) })
}

// Pinned says whether only one version will do.
func (r Requirement) Pinned() bool {
	return slices.ContainsFunc(r.Clauses, func(c Clause) bool {
		return strings.HasPrefix(c.Operator, "==") && !strings.HasSuffix(c.Version, "*")
	})
}

// Normal returns the spelling by which names are compared.
func Normal(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}
