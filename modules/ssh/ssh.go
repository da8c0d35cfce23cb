// Package ssh reads and edits authorized_keys and known_hosts files. Those lie
// in folders that their users control, so all access goes through a File. It may
// import modules and the packages below it.
package ssh

import (
	"slices"

	"brine/modules"
)

// Functions returns the ssh functions.
func Functions() []*modules.Func {
	return slices.Concat(authFunctions(), knownHostFunctions(), keyFileFunctions())
}
