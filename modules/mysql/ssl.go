package mysql

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
)

// SSL is what an account's connections must have, as SQL.
type SSL []string

// Takes implements function.Binder.
func (*SSL) Takes() string { return "list of maps" }

// Bind implements function.Binder.
func (s *SSL) Bind(v value.Value) error {
	if !value.Truth(v) {
		return nil
	}
	for _, item := range value.Listed(v) {
		options, isMap := item.(*value.Map)
		if !isMap {
			options = value.MapOf(value.Str(item), true)
		}
		for name, wanted := range options.All() {
			switch keyword := strings.ToUpper(value.Str(name)); {
			case !slices.Contains([]string{"SSL", "X509", "SUBJECT", "ISSUER", "CIPHER"}, keyword):
				return fmt.Errorf("Invalid SSL option : '%s'", value.Str(name))
			case !value.Truth(wanted):
			case keyword == "SSL" || keyword == "X509":
				*s = append(*s, keyword)
			default:
				*s = append(*s, keyword+" "+literal(value.Str(wanted)))
			}
		}
	}
	return nil
}

// conditions drops SSL and X509 where a stricter condition implies them, because SQL does not let them be joined.
func (s SSL) conditions() string {
	for _, implied := range []string{"SSL", "X509"} {
		if len(s) > 1 {
			s = slices.DeleteFunc(slices.Clone(s), func(condition string) bool { return condition == implied })
		}
	}
	return strings.Join(s, " AND ")
}
