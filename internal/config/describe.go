package config

import (
	"iter"
	"strings"

	"brine/internal/value"
)

// Description is what the manual says of a setting.
type Description struct {
	Name    string
	Role    Role // "" for both
	Default value.Value
	Doc     string
}

// Implemented yields the settings that Brine has, with related ones together.
func Implemented() iter.Seq[Description] {
	return func(yield func(Description) bool) {
		for _, s := range settings {
			if !yield(Description{s.name, s.role, value.Of(s.fallback), s.doc}) {
				return
			}
		}
	}
}

// Refused returns the settings of Salt's that stop the start if they are switched on.
func Refused() []string { return strings.Fields(features) }
