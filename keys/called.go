package keys

import (
	"slices"
	"strings"
)

// StatesCalled returns the states that one of Salt's words stands for, such as "pre", "accepted" or "all".
func StatesCalled(word string) []State {
	return slices.DeleteFunc(slices.Clone(States), func(state State) bool {
		return word != "all" && !strings.HasPrefix(word, state.Word()[:2]) && (state != Unaccepted || !strings.HasPrefix(word, "pre"))
	})
}
