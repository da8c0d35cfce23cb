package fileplan

import (
	"slices"
	"sync"

	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// Accumulator is the text that the file.accumulated states of one name have gathered for one file.
type Accumulator struct {
	Name  string
	Items []value.Value
	// For holds the IDs and names of the states that require it.
	For []string
}

type accumulators struct {
	mu     sync.Mutex
	byFile map[string][]Accumulator
}

// Accumulate adds to the job's accumulator of that name for a file the items that it lacks, and says whether there were any.
func Accumulate(c *states.Context, filename string, more Accumulator) (added bool) {
	all := modules.Shared[accumulators](c.Host)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byFile == nil {
		all.byFile = map[string][]Accumulator{}
	}
	at := slices.IndexFunc(all.byFile[filename], func(a Accumulator) bool { return a.Name == more.Name })
	if at < 0 {
		at = len(all.byFile[filename])
		all.byFile[filename] = append(all.byFile[filename], Accumulator{Name: more.Name})
	}
	gathered := &all.byFile[filename][at]
	gathered.For = append(gathered.For, more.For...)
	for _, item := range more.Items {
		if !value.Contains(gathered.Items, item) {
			gathered.Items, added = append(gathered.Items, item), true
		}
	}
	return added
}

// Accumulated returns the job's accumulators for a file, the oldest first.
func Accumulated(c *states.Context, filename string) []Accumulator {
	all := modules.Shared[accumulators](c.Host)
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.byFile[filename])
}
