package network

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brine/grains"
	"brine/internal/function"
	"brine/internal/ipaddr"
	"brine/internal/value"
	"brine/modules"
)

type ifaceArgs struct {
	Name string `arg:"iface,required" doc:"The interface's name."`
}

type startArgs struct {
	Start string `arg:"cidr,required" doc:"The text with which the address starts."`
}

func interfaceFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Reader("network.interfaces", "Describe every network interface.", interfaces),
		ofInterface(function.Info{Name: "network.interface", Doc: "Describe the IPv4 addresses of an interface."}, func(link grains.Interface) value.Value {
			if inet := describe(link).At("inet"); inet != nil {
				return inet
			}
			return value.String("")
		}),
		ofInterface(function.Info{Name: "network.interface_ip", Doc: "Return the first IPv4 address of an interface."}, func(link grains.Interface) value.Value {
			if len(link.Addresses) > 0 && link.Addresses[0].Addr().Is4() {
				return value.String(link.Addresses[0].Addr().String())
			}
			return value.String("")
		}),
		ofInterface(function.Info{Name: "network.hw_addr", Aliases: []string{"network.hwaddr"}, Doc: "Return the hardware address of an interface."},
			func(link grains.Interface) value.Value { return value.String(link.Hardware) }),
		modules.Declare(function.Info{
			Name: "network.ifacestartswith", Doc: "List the interfaces whose IPv4 address starts with a text.", Example: "10.0", Effect: function.Reads,
		}, startingWith),
	}
}

func interfaces() (*value.Map, error) {
	links, err := grains.Interfaces()
	all := value.NewMap(len(links))
	for _, link := range links {
		all.Set(link.Name, describe(link))
	}
	return all, err
}

func describe(link grains.Interface) *value.Map {
	described := value.MapOf("up", link.Up)
	if link.Hardware != "" {
		described.Set("hwaddr", value.String(link.Hardware))
	}
	for _, address := range link.Addresses {
		group, fields := describeAddress(address)
		if !described.Has(group) {
			described.Set(group, value.NewList())
		}
		described.At(group).(*value.List).Append(fields)
	}
	return described
}

func describeAddress(a grains.Address) (group string, fields *value.Map) {
	if a.Addr().Is6() {
		return "inet6", value.MapOf("address", ipaddr.Text(a.Addr()), "prefixlen", strconv.Itoa(a.Bits()), "scope", a.Scope)
	}
	var broadcast value.Value
	if a.Broadcast.IsValid() {
		broadcast = value.String(a.Broadcast.String())
	}
	fields = value.MapOf("address", a.Addr().String(), "netmask", ipaddr.Of(a.Prefix).Netmask().String(), "broadcast", broadcast, "label", a.Label)
	if a.Secondary {
		fields.Set("type", value.String("inet"))
		return "secondary", fields
	}
	return "inet", fields
}

// ofInterface declares a function of one interface. For one that is missing, Salt's answer is a text, not an error.
func ofInterface(info function.Info, read func(grains.Interface) value.Value) *modules.Func {
	info.Example, info.Effect = "eth0", function.Reads
	return modules.Declare(info, func(_ *modules.Host, a ifaceArgs) (value.Value, error) {
		links, err := grains.Interfaces()
		var names []string
		for _, link := range links {
			if link.Name == a.Name {
				return read(link), nil
			}
			names = append(names, link.Name)
		}
		return value.String(fmt.Sprintf(`Interface "%s" not in available interfaces: "%s"`, a.Name, strings.Join(names, `", "`))), err
	})
}

func startingWith(_ *modules.Host, a startArgs) (labels []string, err error) {
	addresses, err := hostAddresses(nil, 4)
	for _, address := range slices.DeleteFunc(addresses, func(a grains.Address) bool { return a.Secondary }) {
		if strings.HasPrefix(address.Addr().String(), a.Start) {
			labels = append(labels, address.Label)
		}
	}
	return labels, err
}
