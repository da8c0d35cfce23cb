// Package argv builds the arguments of a program. It imports nothing of Brine's.
package argv

import (
	"fmt"
	"strings"
)

// List is a program's arguments.
type List []string

// Add appends words.
func (l *List) Add(words ...string) { *l = append(*l, words...) }

// AddIf appends words if a condition holds.
func (l *List) AddIf(condition bool, words ...string) {
	if condition {
		l.Add(words...)
	}
}

// Set appends NAME=VALUE for each value that is not empty: a long option, or an environment variable.
func (l *List) Set(name string, values ...string) {
	for _, text := range values {
		l.AddIf(text != "", name+"="+text)
	}
}

// CheckOperands refuses a word that a program would take for an option.
func CheckOperands(words ...string) error {
	for _, word := range words {
		if strings.HasPrefix(word, "-") {
			return fmt.Errorf("'%s' looks like an option; a name may not start with a hyphen", word)
		}
	}
	return nil
}
