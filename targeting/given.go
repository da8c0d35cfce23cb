package targeting

import (
	"cmp"
	"slices"
	"strings"

	"brine/internal/value"
)

// Given returns the kind and the text of a target that a user's file gives, where it may be a list.
func Given(kind string, target value.Value) (string, string) {
	kind = cmp.Or(kind, Glob)
	items, isList := value.Items(target)
	switch {
	case !isList:
		return kind, value.Str(target)
	case kind == Compound:
		return kind, strings.Join(value.Strs(items), " ")
	case kind == Glob:
		kind = List
	}
	return kind, strings.Join(value.Strs(items), ",")
}

// ExactPillar returns e with its pillar terms made exact, so that whoever
// chooses the target cannot spell a secret out letter by letter.
func (e Expr) ExactPillar() Expr {
	if e.Kind == Pillar || e.Kind == PillarPCRE {
		e.Kind = PillarExact
	}
	e.Operands = slices.Clone(e.Operands)
	for i, operand := range e.Operands {
		e.Operands[i] = operand.ExactPillar()
	}
	return e
}
