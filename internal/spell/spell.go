// Package spell guesses which known name a mistyped one meant. It imports no
// other package of Brine.
package spell

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const longestName = 100

// Guess returns the known name nearest to typed, or "" if none is near.
func Guess(typed string, known []string) string {
	if len(typed) > longestName {
		return ""
	}
	typed = strings.ToLower(typed)
	best, bestDistance := "", min(len(typed)/3, 3)+1
	for _, name := range known {
		if d := distance(typed, strings.ToLower(name)); d < bestDistance || d == bestDistance && name < best {
			best, bestDistance = name, d
		}
	}
	return best
}

// Hint returns "; did you mean NAME?" to end a message with, or "".
func Hint(typed string, known []string) string {
	if guess := Guess(typed, known); guess != "" {
		return "; did you mean " + guess + "?"
	}
	return ""
}

// distance counts two swapped letters as one slip.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return d
}
