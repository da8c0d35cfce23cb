// Package user reads, makes, changes and removes user accounts, through the
// host's useradd, usermod and userdel. It may import modules and the packages below it.
package user

import (
	"slices"

	"brine/modules"
)

// Functions returns the user functions.
func Functions() []*modules.Func {
	return slices.Concat(infoFunctions(), changeFunctions(), []*modules.Func{addFunction(), deleteFunction()})
}

var lacks = []string{"root", "loginclass"}

// Named is the parameter that every function on one user has.
type Named struct {
	Name string `arg:"name,required" doc:"The user's name."`
}
