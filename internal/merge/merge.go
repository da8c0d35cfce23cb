// Package merge combines two maps by one of Salt's named strategies, for
// pillar and for slsutil.merge. It may import only value.
package merge

import (
	"fmt"

	"brine/internal/value"
)

// Strategy says what becomes of a key that both maps have.
type Strategy string

// The strategies.
const (
	Smart     Strategy = "smart"     // Recurse, since Brine has no yamlex renderer
	Recurse   Strategy = "recurse"   // maps are merged at every depth
	None      Strategy = "none"      // Recurse that never joins lists
	Overwrite Strategy = "overwrite" // the later value replaces the whole of the earlier one
	List      Strategy = "list"      // the two values become a list; keys that only the later map has are dropped
	Aggregate Strategy = "aggregate" // as Overwrite: only yamlex's tags would reach deeper
)

// Parse checks the name of a strategy. "" is Smart.
func Parse(name string) (Strategy, error) {
	switch s := Strategy(name); s {
	case "":
		return Smart, nil
	case Smart, Recurse, None, Overwrite, List, Aggregate:
		return s, nil
	}
	return "", fmt.Errorf("'%s' is not a merging strategy; use smart, recurse, overwrite, aggregate, list or none", name)
}

// Into merges later into earlier, which it changes. Afterwards the two share values.
// With joinLists, a list gains the items that it lacks instead of being replaced.
func (s Strategy) Into(earlier, later *value.Map, joinLists bool) {
	switch s {
	case Overwrite, Aggregate:
		earlier.Update(later)
	case List:
		for key, old := range earlier.All() {
			if added, found := later.GetKey(key); found {
				earlier.SetKey(key, value.NewList(old, added))
			}
		}
	default:
		earlier.Merge(later, joinLists && s != None)
	}
}

// Merged is Into on a copy of earlier.
func (s Strategy) Merged(earlier, later *value.Map, joinLists bool) *value.Map {
	merged := earlier.Copy()
	s.Into(merged, later, joinLists)
	return merged
}
