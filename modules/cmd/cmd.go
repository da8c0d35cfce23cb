// Package cmd runs the user's commands and scripts. It may import modules and the packages below it.
package cmd

import (
	"slices"

	"brine/modules"
)

// Functions returns the cmd functions.
func Functions() []*modules.Func {
	return slices.Concat(runFunctions(), scriptFunctions(), codeFunctions(), whichFunctions())
}

// lacks is for Windows, or takes a Python function.
var lacks = []string{"password", "encoded_cmd", "windows_codepage", "log_callback"}
