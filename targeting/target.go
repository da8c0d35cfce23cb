// Package targeting parses Salt's target expressions once, and matches them
// against a minion's id, grains and pillar: on the master, on a minion and in
// top files. It may import pattern, value and the packages below them.
package targeting

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/pattern"
	"brine/internal/spell"
	"brine/internal/value"
)

// The kinds of target, under Salt's names.
const (
	Glob        = "glob"
	PCRE        = "pcre"
	List        = "list"
	Grain       = "grain"
	GrainPCRE   = "grain_pcre"
	GrainExact  = "grain_exact"
	Pillar      = "pillar"
	PillarPCRE  = "pillar_pcre"
	PillarExact = "pillar_exact"
	IPCIDR      = "ipcidr"
	Nodegroup   = "nodegroup"
	Range       = "range"
	Compound    = "compound"
)

// The kinds of Expr that join others.
const (
	And = "and"
	Or  = "or"
	Not = "not"
)

// DefaultDelimiter separates nested keys, and the last key from the value.
const DefaultDelimiter = ":"

var kinds = []string{
	Glob, PCRE, List, Grain, GrainPCRE, GrainExact, Pillar, PillarPCRE, PillarExact, IPCIDR, Nodegroup, Range, Compound,
}

// Options are what an expression may refer to. Every field may be left out.
type Options struct {
	// Delimiter is that of a grain or pillar target. The terms of a compound one name their own.
	Delimiter  string
	Nodegroups *value.Map
	// Range returns the hosts that a range expression stands for.
	Range func(expression string) ([]string, error)
}

// Expr is a target with its node groups and ranges resolved, fit to be sent to a minion.
type Expr struct {
	Kind      string // And, Or, Not, or any kind of target but Nodegroup and Compound
	Pattern   string
	Delimiter string
	Names     []string // of a List or a Range
	Operands  []Expr   // of And, Or and Not
}

// Target is a compiled expression. Goroutines may share it.
type Target struct {
	expr Expr
	root node
}

// Parse compiles an expression of one of Salt's kinds.
func Parse(kind, expression string, options Options) (*Target, error) {
	r := &resolver{Options: options}
	switch {
	case !slices.Contains(kinds, kind):
		return nil, fmt.Errorf("there is no kind of target '%s'%s", kind, spell.Hint(kind, kinds))
	case kind == Compound:
		return newTarget(r.compound(splitWords(expression)))
	case kind == Range:
		// A range on its own lists minion ids. As a term, it may also name a minion's fqdn.
		ids, err := r.expandRange(expression)
		if err != nil {
			return nil, err
		}
		return Compile(Expr{Kind: List, Names: ids})
	}
	return newTarget(r.term(kind, expression, options.Delimiter))
}

// ParseWords compiles a compound expression whose words are given apart, and so may hold spaces.
func ParseWords(words []string, options Options) (*Target, error) {
	r := &resolver{Options: options}
	return newTarget(r.compound(joinWords(words)))
}

// Compile turns what Resolved returned into a target again.
func Compile(expr Expr) (*Target, error) {
	return newTarget(compile(expr, 0))
}

func newTarget(root node, err error) (*Target, error) {
	if err != nil {
		return nil, err
	}
	return &Target{expr: root.expr(), root: root}, nil
}

// Resolved returns the target in a form that needs no node groups and no range server.
func (t *Target) Resolved() Expr { return t.expr }

// IDs returns the ids of a target that only lists some, such as "-L a,b" or a glob without wildcards.
func (t *Target) IDs() ([]string, bool) {
	switch e := t.expr; {
	case e.Kind == List:
		return slices.Clone(e.Names), true
	case e.Kind == Glob && !pattern.IsGlob(e.Pattern):
		return []string{e.Pattern}, true
	}
	return nil, false
}

// UsesGrains says whether any term looks at grains.
func (t *Target) UsesGrains() bool { return t.root.needs&needsGrains != 0 }

// UsesPillar says whether any term looks at pillar.
func (t *Target) UsesPillar() bool { return t.root.needs&needsPillar != 0 }

// TopKeys returns the keys at the top of grains and pillar that the target reads, or nil if it may read any.
func (t *Target) TopKeys() []string {
	keys := t.expr.topKeys([]string{})
	if slices.Contains(keys, "*") {
		return nil
	}
	return keys
}

func (e Expr) topKeys(keys []string) []string {
	switch {
	case e.Kind == IPCIDR:
		keys = append(keys, "ipv4", "ipv6")
	case strings.HasPrefix(e.Kind, Grain), strings.HasPrefix(e.Kind, Pillar):
		key, _, _ := strings.Cut(e.Pattern, e.Delimiter)
		keys = append(keys, key)
	}
	for _, operand := range e.Operands {
		keys = operand.topKeys(keys)
	}
	return keys
}
