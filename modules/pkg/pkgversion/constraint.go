package pkgversion

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/pattern"
)

// Constraint is a list of conditions that must all hold, as in ">=1.2, <2" or
// "1.2*". The zero Constraint allows every version.
type Constraint struct {
	conditions []condition
}

type condition struct {
	older, same, newer bool // than version: what is allowed
	version            string
}

// Rules say how versions are held against a Constraint.
type Rules struct {
	Order Order
	// IgnoreEpoch, if nil, is true only for an equality that names no epoch.
	IgnoreEpoch *bool
}

// Parse reads conditions with commas between them.
func Parse(text string) (Constraint, error) {
	var c Constraint
	if strings.TrimSpace(text) == "" {
		return c, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		version := strings.TrimLeft(part, "<>=!")
		next, known := conditionOf(part[:len(part)-len(version)])
		next.version = strings.TrimSpace(version)
		if !known || next.version == "" || strings.ContainsAny(next.version, "<>= \t\r\n") {
			return Constraint{}, fmt.Errorf("'%s' is not a version; write it as 1.2-1, 1.2* or >=1.2,<2", text)
		}
		c.conditions = append(c.conditions, next)
	}
	return c, nil
}

func conditionOf(operator string) (condition, bool) {
	switch operator {
	case "", "=", "==":
		return condition{same: true}, true
	case "!=", "<>":
		return condition{older: true, newer: true}, true
	case "<", "<<":
		return condition{older: true}, true
	case "<=":
		return condition{older: true, same: true}, true
	case ">", ">>":
		return condition{newer: true}, true
	case ">=":
		return condition{same: true, newer: true}, true
	}
	return condition{}, false
}

// OrNewer turns a lone equality into a lower bound.
func (c Constraint) OrNewer() Constraint {
	if len(c.conditions) != 1 || c.conditions[0].older || c.conditions[0].newer {
		return c
	}
	return Constraint{[]condition{{same: true, newer: true, version: c.conditions[0].version}}}
}

// Matching returns the versions that c allows, from the oldest to the newest.
func (c Constraint) Matching(versions []string, rules Rules) []string {
	matching := slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
		return slices.ContainsFunc(c.conditions, func(each condition) bool { return !each.allows(version, rules) })
	})
	slices.SortStableFunc(matching, rules.Order)
	return matching
}

func (c condition) allows(version string, rules Rules) bool {
	ignoreEpoch := c.older == c.newer && !strings.Contains(c.version, ":")
	if rules.IgnoreEpoch != nil {
		ignoreEpoch = *rules.IgnoreEpoch
	}
	wanted := c.version
	if ignoreEpoch {
		version, wanted = WithoutEpoch(version), WithoutEpoch(wanted)
	}
	if pattern.Match(wanted, version) {
		return c.same
	}
	order := rules.Order(version, wanted)
	return order < 0 && c.older || order == 0 && c.same || order > 0 && c.newer
}
