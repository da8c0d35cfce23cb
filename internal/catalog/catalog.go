// Package catalog lists every execution function and state. It may import
// highstate, states and modules.
package catalog

import (
	"slices"
	"sync"

	"brine/internal/function"
	"brine/modules"
	"brine/modules/key"
	"brine/states"
)

// States returns every state function.
var States = sync.OnceValue(func() *states.Registry {
	return function.NewRegistry("state", slices.Concat(
		dataStates(), engineStates(), fileStates(), editStates(), accountStates(), packageStates(), systemStates(), toolStates(), automationStates())...)
})

// Functions returns every execution function, with the extra ones that a program brings.
func Functions(extra ...*modules.Func) *modules.Registry {
	return function.NewRegistry("function", slices.Concat(
		[][]*modules.Func{extra, key.Functions}, dataFunctions(), templateFunctions(), engineFunctions(), fileFunctions(),
		editFunctions(), accountFunctions(), packageFunctions(), systemFunctions(), toolFunctions(), automationFunctions())...)
}
