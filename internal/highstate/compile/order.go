package compile

import (
	"cmp"
	"slices"

	"brine/internal/value"
)

// nameOrder is the argument that holds a chunk's place among the names of its state, from 1.
const nameOrder = "name_order"

// Salt's numbers, which state.show_low_sls prints.
const (
	orderGap     = 100       // between the highest order and the states without one
	orderOfLast  = 1_000_000 // after the states without one
	namesPerStep = 10_000
)

// sortChunks gives every chunk a number for its order, and sorts by that, and then by module, name and function.
func sortChunks(chunks []*Chunk) {
	unordered := value.Int(1)
	for _, c := range chunks {
		if order, ok := c.Args.At("order").(value.Int); ok && order >= unordered {
			unordered = order + orderGap
		}
	}
	type ranked struct {
		*Chunk
		order float64
	}
	ranks := make([]ranked, len(chunks))
	for i, c := range chunks {
		ranks[i] = ranked{c, settleOrder(c.Args, unordered)}
	}
	slices.SortStableFunc(ranks, func(a, b ranked) int {
		if a.order != b.order {
			return cmp.Compare(a.order, b.order)
		}
		return cmp.Compare(a.Module+a.Name+a.Function, b.Module+b.Name+b.Function)
	})
	for i, rank := range ranks {
		chunks[i] = rank.Chunk
	}
}

// settleOrder replaces the argument order by a number, which it returns.
func settleOrder(args *value.Map, unordered value.Int) float64 {
	written, given := args.Get("order")
	order, whole := float64(unordered), true
	switch written := written.(type) {
	case value.Int:
		order = float64(written)
	case value.Float:
		order, whole = float64(written), false
	case value.String:
		switch written {
		case "first":
			order = 0
		case "last":
			order += orderOfLast
		}
	}
	if place, named := args.At(nameOrder).(value.Int); named && given {
		order, whole = order+float64(place)/namesPerStep, false
		args.Delete(nameOrder)
	}
	if order < 0 {
		order += float64(unordered + orderOfLast)
	}
	if whole {
		args.Set("order", value.Int(order))
	} else {
		args.Set("order", value.Float(order))
	}
	return order
}
