// Package jmespath runs JMESPath queries for the json_query filter. Go's
// libraries go through a map in a random order, which would change a managed
// file on every run; this one keeps the order of keys, and whole numbers whole.
// It may import value and json.
package jmespath

import (
	"fmt"

	"brine/internal/value"
)

// Limits of one query.
const (
	maxTokens = 2000
	maxSteps  = 10_000_000
)

// Search runs a query on data.
func Search(query string, data value.Value) (result value.Value, err error) {
	defer value.Catch(&err)
	tokens, err := tokenize(query)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens}
	evaluate := p.expression(0)
	if p.expect(end); p.err != nil {
		return nil, p.err
	}
	var r run
	result = evaluate(&r, data)
	return result, r.err
}

// An expr is a compiled expression.
type expr func(r *run, current value.Value) value.Value

// A run keeps its first error. After it, every list seems empty, so the run soon ends.
type run struct {
	steps int
	err   error
}

func (r *run) fail(format string, args ...any) value.Value {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	return nil
}

// items returns the items of an array, and counts them as steps.
func (r *run) items(v value.Value) ([]value.Value, bool) {
	items, ok := value.Items(v)
	if r.steps += len(items); r.steps > maxSteps {
		r.fail("the query goes through more than %d items", maxSteps)
	}
	if r.err != nil {
		return nil, ok
	}
	return items, ok
}
