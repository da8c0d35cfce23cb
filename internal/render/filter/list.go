package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

func listFilters() []jinja.Filter {
	return []jinja.Filter{
		raw("is_list", isList),
		raw("is_iter", isIterable),
		raw("sequence", asSequence),
		orBuiltin(plain("min", extreme(-1))),
		orBuiltin(plain("max", extreme(+1))),
		fallible("avg", average),
		plain("flatten", flatten),
		plain("exactly_n_true", exactlyTrue),
		plain("exactly_one_true", func(c *jinja.Call, a subject[value.Value]) (bool, error) {
			return exactlyTrue(c, exactlyArgs{a.Value, 1})
		}),
		plain("sorted_ignorecase", func(c *jinja.Call, a subject[value.Value]) (value.Value, error) {
			return c.Builtin("sort", a.Value, function.Args{})
		}),
		plain("substring_in_list", hasSubstring),
	}
}

// orBuiltin leaves a call with arguments to Jinja's filter of the same name: Salt's takes none.
func orBuiltin(f jinja.Filter) jinja.Filter {
	return jinja.Filter{Name: f.Name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		if len(args.Positional)+args.Keywords.Len() > 0 {
			return c.Builtin(f.Name, v, args)
		}
		return f.Run(c, v, args)
	}}
}

func isList(_ *jinja.Call, a subject[value.Value]) (bool, error) {
	_, ok := a.Value.(*value.List)
	return ok, nil
}

func isIterable(c *jinja.Call, a subject[value.Value]) (bool, error) {
	switch a.Value.(type) {
	case *value.List, value.Tuple, *value.Map, value.Bytes:
		return true, nil
	}
	v, err := c.Plain(a.Value)
	_, listed := v.(*value.List)
	return listed, err
}

func asSequence(_ *jinja.Call, a subject[value.Value]) (value.Value, error) {
	switch a.Value.(type) {
	case *value.List, value.Tuple, *value.Map:
		return a.Value, nil
	}
	return value.NewList(a.Value), nil
}

// extreme makes min or max, which mind case, as Jinja's own do not.
func extreme(sign int) func(*jinja.Call, subject[value.Value]) (value.Value, error) {
	return func(c *jinja.Call, a subject[value.Value]) (value.Value, error) {
		items, err := c.Items(a.Value)
		if err != nil {
			return nil, err
		}
		if len(items) == 0 {
			return nil, errors.New("an empty sequence has no smallest or largest item")
		}
		best := items[0]
		for _, item := range items[1:] {
			order, err := value.Compare(item, best)
			if err != nil {
				return nil, err
			}
			if order*sign > 0 {
				best = item
			}
		}
		return best, nil
	}
}

func average(numbers []float64) (float64, error) {
	if len(numbers) == 0 {
		return 0, errors.New("an empty sequence has no average")
	}
	var sum float64
	for _, n := range numbers {
		sum += n
	}
	return sum / float64(len(numbers)), nil
}

type flattenArgs struct {
	Value     value.Value `arg:"data,required"`
	Levels    *int        `arg:"levels"`
	KeepNulls bool        `arg:"preserve_nulls"`
}

func flatten(c *jinja.Call, a flattenArgs) (*value.List, error) {
	items, err := c.Items(a.Value)
	levels := value.MaxDepth
	if a.Levels != nil {
		levels = *a.Levels
	}
	flat := value.NewList()
	a.appendFlat(flat, items, levels)
	return flat, err
}

// appendFlat needs no Walk: making the value plain has held it to the limits.
func (a flattenArgs) appendFlat(flat *value.List, items []value.Value, levels int) {
	for _, item := range items {
		inner, nested := value.Items(item)
		if m, ok := item.(*value.Map); ok {
			inner, nested = m.Keys(), true
		}
		switch {
		case nested && levels > 0:
			a.appendFlat(flat, inner, levels-1)
		case nested || a.KeepNulls || item != nil && item != value.String("None") && item != value.String("null"):
			flat.Append(item)
		}
	}
}

type exactlyArgs struct {
	Value  value.Value `arg:"iterable,required"`
	Amount int         `arg:"amount" default:"1"`
}

func exactlyTrue(c *jinja.Call, a exactlyArgs) (bool, error) {
	items, err := c.Items(a.Value)
	for _, item := range items {
		if value.Truth(item) {
			a.Amount--
		}
	}
	return a.Amount == 0, err
}

type substringArgs struct {
	Part  string      `arg:"string_to_search_for,required"`
	Texts value.Value `arg:"list_to_search,required"`
}

func hasSubstring(c *jinja.Call, a substringArgs) (bool, error) {
	items, err := c.Items(a.Texts)
	if err != nil {
		return false, fmt.Errorf("list_to_search: %w", err)
	}
	return slices.ContainsFunc(value.Strs(items), func(text string) bool { return strings.Contains(text, a.Part) }), nil
}
