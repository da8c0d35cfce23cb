// Package network describes the host's interfaces, routes and sockets, tries
// connections, and calculates with addresses. It may import modules and the packages below it.
package network

import (
	"os"
	"slices"

	"brine/grains"
	"brine/modules"
)

// Functions returns the network functions.
func Functions() []*modules.Func {
	return slices.Concat(interfaceFunctions(), addressFunctions(), calculations(), routeFunctions(), probes(), []*modules.Func{
		modules.Reader("network.netstat", "List the TCP and UDP sockets.", netstat),
		modules.Reader("network.get_hostname", "Return the host's name.", os.Hostname),
		modules.Reader("network.get_fqdn", "Return the host's fully qualified name.", grains.FQDN),
	})
}
