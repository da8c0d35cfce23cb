package targeting

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/spell"
	"brine/internal/value"
)

// nodegroup parses a group's definition, which then acts as if it stood in parentheses.
func (r *resolver) nodegroup(name string) (node, error) {
	definition, found := value.Step(r.Nodegroups, name)
	if !found {
		return node{}, fmt.Errorf("the node group '%s' is not defined in nodegroups%s", name, spell.Hint(name, r.Nodegroups.Names()))
	}
	if slices.Contains(r.groups, name) {
		return node{}, fmt.Errorf("node groups include each other: %s -> %s", strings.Join(r.groups, " -> "), name)
	}
	r.groups = append(r.groups, name)
	defer func() { r.groups = r.groups[:len(r.groups)-1] }()

	var s sentence
	switch definition := definition.(type) {
	case value.String:
		s = splitWords(string(definition))
	case *value.List:
		s = joinWords(value.Strs(definition.Items))
	default:
		return node{}, fmt.Errorf("the node group '%s' must be an expression or a list, not %s", name, value.TypeName(definition))
	}
	if slices.ContainsFunc(s.words, word.isCompound) {
		return r.compound(s)
	}
	return r.plainGroup(s)
}

func (w word) isCompound() bool {
	kind, _, _ := splitTerm(w.text)
	return kind != Glob || strings.Contains(w.text, "*") || slices.Contains([]string{And, Or, Not, "(", ")"}, w.text)
}

// plainGroup reads a definition without operators, prefixes or stars: ids or regular expressions.
func (r *resolver) plainGroup(s sentence) (node, error) {
	const regexSigns = `()[]{}\?`
	var ids []string
	var alternatives []node
	for _, w := range s.words {
		if !strings.ContainsAny(w.text, regexSigns) {
			ids = append(ids, w.text)
			continue
		}
		term, err := r.term(PCRE, w.text, "")
		if err != nil {
			return node{}, err
		}
		alternatives = append(alternatives, term)
	}
	list, err := r.term(List, strings.Join(ids, ","), "")
	if err != nil || len(alternatives) == 0 {
		return list, err
	}
	return join(Or, append(alternatives, list)...), nil
}
