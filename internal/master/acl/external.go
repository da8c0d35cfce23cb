package acl

import (
	"slices"
	"strings"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/value"
)

// externalSections follows Salt: "*" is for the users that no other section names.
func (r *Rules) externalSections(caller control.Caller) []section {
	sections := naming(r.externals, caller)
	forAll := func(s section) bool { return s.user == "*" }
	if named := slices.DeleteFunc(slices.Clone(sections), forAll); len(named) > 0 && !r.permissive {
		return named
	}
	return sections
}

// ForLogin says whether a user of external_auth may use the API at all, and returns the user's rights as they were written.
func (r *Rules) ForLogin(caller control.Caller) (rights []value.Value, err error) {
	sections := r.sectionsOf(caller)
	if len(sections) == 0 {
		return nil, refuse("external_auth does not name the user %s", caller.Name)
	}
	for _, s := range sections {
		rights = append(rights, s.written...)
	}
	return rights, r.checkBan(caller)
}

// ForCall says whether a user of external_auth may call a function of a kind, "runner" or "wheel".
func (r *Rules) ForCall(caller control.Caller, kind, name string, args function.Args) error {
	module, inModule, _ := strings.Cut(name, ".")
	fits := func(g grant) bool {
		if g.scope == kind || g.scope == kind+"s" {
			return g.allows(name, args)
		}
		return g.scope != "" && g.scope == module && g.allows(inModule, args)
	}
	if !slices.ContainsFunc(r.grantsOf(caller), fits) {
		return refuse("external_auth does not let %s call the %s function %s, or not with these arguments", caller.Name, kind, name)
	}
	return r.checkBan(caller)
}
