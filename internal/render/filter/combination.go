package filter

import (
	"fmt"
	"slices"

	"brine/internal/jinja"
	"brine/internal/value"
)

// These are Python's zip and itertools. They give lists, where Salt gives iterators.
func combinationFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("zip", func(c *jinja.Call, a sequencesArgs) (*value.List, error) { return zip(c, a, slices.Min, nil) }),
		raw("zip_longest", func(c *jinja.Call, a longestArgs) (*value.List, error) {
			return zip(c, a.sequencesArgs, slices.Max, a.Fill)
		}),
		plain("compress", compress),
		raw("product", product),
		raw("permutations", selections(func(chosen []int, next int) bool { return !slices.Contains(chosen, next) })),
		raw("combinations", selections(func(chosen []int, next int) bool { return next > chosen[len(chosen)-1] })),
		raw("combinations_with_replacement", selections(func(chosen []int, next int) bool { return next >= chosen[len(chosen)-1] })),
	}
}

// Limits of one result: its items in all, and the steps to find them.
const (
	maxCombined = 5_000_000
	maxChoices  = 20_000_000
)

var errTooMany = fmt.Errorf("the result would hold more than %d items, or take too long to list", maxCombined)

type sequencesArgs struct {
	Sequences []value.Value `arg:"iterables,variadic"`
}

type longestArgs struct {
	sequencesArgs
	Fill value.Value `arg:"fillvalue"`
}

func (a sequencesArgs) items(c *jinja.Call) (all [][]value.Value, err error) {
	all = make([][]value.Value, len(a.Sequences))
	for i, sequence := range a.Sequences {
		if all[i], err = c.Items(sequence); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func zip(c *jinja.Call, a sequencesArgs, pickLength func([]int) int, fill value.Value) (*value.List, error) {
	columns, err := a.items(c)
	if err != nil {
		return nil, err
	}
	lengths := make([]int, len(columns))
	for i, column := range columns {
		lengths[i] = len(column)
	}
	length := pickLength(lengths)
	if length*len(columns) > maxCombined {
		return nil, errTooMany
	}
	rows := make([]value.Value, length)
	for at := range rows {
		row := make(value.Tuple, len(columns))
		for i, column := range columns {
			if row[i] = fill; at < len(column) {
				row[i] = column[at]
			}
		}
		rows[at] = row
	}
	return value.NewList(rows...), c.Spend(length)
}

type compressArgs struct {
	Data      value.Value `arg:"data,required"`
	Selectors value.Value `arg:"selectors,required"`
}

func compress(c *jinja.Call, a compressArgs) (*value.List, error) {
	pairs, err := zip(c, sequencesArgs{[]value.Value{a.Data, a.Selectors}}, slices.Min, nil)
	if err != nil {
		return nil, err
	}
	kept := value.NewList()
	for _, item := range pairs.Items {
		if pair := item.(value.Tuple); value.Truth(pair[1]) {
			kept.Append(pair[0])
		}
	}
	return kept, nil
}

type productArgs struct {
	sequencesArgs
	Repeat int `arg:"repeat" default:"1"`
}

func product(c *jinja.Call, a productArgs) (*value.List, error) {
	pools, err := a.items(c)
	if err != nil {
		return nil, err
	}
	return choose(c, pools, a.Repeat, func([]int, int) bool { return true })
}

type selectionArgs struct {
	Value value.Value `arg:"iterable,required"`
	Size  *int        `arg:"r"`
}

// A rule says whether an index may follow those chosen so far, of which there is at least one.
type rule func(chosen []int, next int) bool

func selections(allows rule) func(*jinja.Call, selectionArgs) (*value.List, error) {
	return func(c *jinja.Call, a selectionArgs) (*value.List, error) {
		items, err := c.Items(a.Value)
		if err != nil {
			return nil, err
		}
		if a.Size == nil {
			a.Size = new(len(items))
		}
		return choose(c, [][]value.Value{items}, *a.Size, allows)
	}
}

// choose lists each way to take one item from every pool, going through the pools repeat times.
func choose(c *jinja.Call, pools [][]value.Value, repeat int, allows rule) (*value.List, error) {
	if repeat < 0 || repeat > value.MaxDepth {
		return nil, fmt.Errorf("the number of items to choose must be from 0 to %d", value.MaxDepth)
	}
	s := search{pools: slices.Repeat(pools, repeat), allows: allows}
	if !s.extend(make([]int, 0, len(s.pools))) {
		return nil, errTooMany
	}
	return value.NewList(s.rows...), c.Spend(s.steps)
}

type search struct {
	pools  [][]value.Value
	allows rule
	rows   []value.Value
	steps  int
}

// extend adds the rows that start with chosen, and says whether it kept to the limits.
func (s *search) extend(chosen []int) bool {
	if len(chosen) == len(s.pools) {
		row := make(value.Tuple, len(chosen))
		for i, at := range chosen {
			row[i] = s.pools[i][at]
		}
		s.rows = append(s.rows, row)
		return len(s.rows)*len(row) <= maxCombined
	}
	for next := range s.pools[len(chosen)] {
		if s.steps++; s.steps > maxChoices {
			return false
		}
		if (len(chosen) == 0 || s.allows(chosen, next)) && !s.extend(append(chosen, next)) {
			return false
		}
	}
	return true
}
