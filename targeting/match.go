package targeting

import (
	"fmt"

	"brine/internal/value"
)

// Minion is what a target is matched against. Match calls each function at
// most once, and only if it cannot decide without. A nil one gives an empty map.
type Minion struct {
	ID     string
	Grains func() *value.Map
	Pillar func() (*value.Map, error)
}

// needs is a set of the kinds of data, besides its id, that a minion is asked for.
type needs uint8

const (
	needsGrains needs = 1 << iota
	needsPillar
)

// facts are what is known of a minion so far.
type facts struct {
	known          needs
	id             string
	grains, pillar *value.Map
}

// A node is a term with its test, or an operator with its operands.
type node struct {
	term     Expr
	needs    needs
	test     func(facts) (bool, error)
	operands []node
}

func join(kind string, operands ...node) node {
	n := node{term: Expr{Kind: kind}, operands: operands}
	for _, operand := range operands {
		n.needs |= operand.needs
	}
	return n
}

func (n *node) expr() Expr {
	expr := n.term
	for i := range n.operands {
		expr.Operands = append(expr.Operands, n.operands[i].expr())
	}
	return expr
}

func compile(expr Expr, depth int) (node, error) {
	switch {
	case expr.Kind != And && expr.Kind != Or && expr.Kind != Not:
		return compileTerm(expr)
	case depth > 3*maxDepth: // each level of parentheses makes at most an Or and an And
		return node{}, errTooDeep
	case len(expr.Operands) == 0, expr.Kind == Not && len(expr.Operands) > 1:
		return node{}, fmt.Errorf("'%s' cannot have %d operands", expr.Kind, len(expr.Operands))
	}
	operands := make([]node, len(expr.Operands))
	for i, operand := range expr.Operands {
		var err error
		if operands[i], err = compile(operand, depth+1); err != nil {
			return node{}, err
		}
	}
	return join(expr.Kind, operands...), nil
}

type verdict int8

const (
	no      verdict = -1
	unknown verdict = 0
	yes     verdict = 1
)

// Match says whether the target picks m. It tries the id alone, then grains,
// and pillar last. An error, such as a broken pillar, is not a non-match.
func (t *Target) Match(m Minion) (bool, error) {
	f := facts{id: m.ID}
	result, err := t.root.decide(f)
	if err == nil && result == unknown && t.UsesGrains() {
		if f.known |= needsGrains; m.Grains != nil {
			f.grains = m.Grains()
		}
		result, err = t.root.decide(f)
	}
	if err == nil && result == unknown {
		if f.known |= needsPillar; m.Pillar != nil {
			f.pillar, err = m.Pillar()
		}
		if err == nil {
			result, err = t.root.decide(f)
		}
	}
	return err == nil && result == yes, err
}

// decide evaluates in three-valued logic: a term whose data is not yet known is unknown.
func (n *node) decide(f facts) (verdict, error) {
	switch n.term.Kind {
	case Not:
		result, err := n.operands[0].decide(f)
		return -result, err
	case And:
		return n.decideBy(no, f)
	case Or:
		return n.decideBy(yes, f)
	}
	if n.needs&^f.known != 0 {
		return unknown, nil
	}
	matched, err := n.test(f)
	if matched {
		return yes, err
	}
	return no, err
}

// decideBy evaluates an operator that one operand with the decisive verdict settles.
func (n *node) decideBy(decisive verdict, f facts) (verdict, error) {
	overall := -decisive
	for i := range n.operands {
		switch result, err := n.operands[i].decide(f); {
		case err != nil || result == decisive:
			return result, err
		case result == unknown:
			overall = unknown
		}
	}
	return overall, nil
}
