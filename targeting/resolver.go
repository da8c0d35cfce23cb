package targeting

import (
	"cmp"
	"fmt"
	"strings"
)

// resolver replaces node groups and ranges while it parses.
type resolver struct {
	Options
	groups []string // those being expanded, outermost first
	depth  int
	terms  int
}

func (r *resolver) term(kind, text, delimiter string) (node, error) {
	if r.terms++; r.terms > maxTerms {
		return node{}, fmt.Errorf("the target has more than %d terms; list ids with L@ instead", maxTerms)
	}
	expr := Expr{Kind: kind}
	switch kind {
	case Nodegroup:
		return r.nodegroup(text)
	case Range:
		var err error
		if expr.Names, err = r.expandRange(text); err != nil {
			return node{}, err
		}
	case List:
		expr.Names = splitIDs(text)
	case Glob, PCRE, IPCIDR:
		expr.Pattern = text
	default:
		expr.Pattern, expr.Delimiter = text, cmp.Or(delimiter, DefaultDelimiter)
	}
	return compileTerm(expr)
}

func (r *resolver) expandRange(expression string) ([]string, error) {
	if r.Range == nil {
		return nil, fmt.Errorf("the range '%s' cannot be looked up here, where there is no range_server", expression)
	}
	return r.Range(expression)
}

// splitIDs splits at commas and white space, and drops repeats.
func splitIDs(text string) []string {
	var ids []string
	seen := map[string]bool{}
	for id := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids
}
