package grains

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"brine/internal/value"
)

func addNetwork(grains *value.Map, host root, reverseLookups bool) {
	interfaces := sync.OnceValue(func() []Interface {
		all, _ := Interfaces() // a host that hides its interfaces has no addresses to report
		return all
	})
	addGroup(grains, func() *value.Map { return addressGrains(interfaces()) },
		"ipv4", "ipv6", "ip_interfaces", "ip4_interfaces", "ip6_interfaces", "hwaddr_interfaces")
	addGroup(grains, func() *value.Map { return gateways(host) }, "ip_gw", "ip4_gw", "ip6_gw")
	addLazy(grains, "dns", func() resolverConfig {
		return parseResolverConfig(host.read("/run/systemd/resolve/resolv.conf", "/etc/resolv.conf"))
	})
	addNames(grains, host, interfaces, reverseLookups)
}

func addressGrains(interfaces []Interface) *value.Map {
	both, only4, only6, hardware := value.NewMap(0), value.NewMap(0), value.NewMap(0), value.NewMap(0)
	for _, link := range interfaces {
		var addresses []netip.Addr
		for _, address := range link.Addresses {
			addresses = append(addresses, address.Addr())
		}
		v4, v6 := byVersion(addresses)
		both.Set(link.Name, value.Of(slices.Concat(v4, v6)))
		only4.Set(link.Name, value.Of(v4))
		only6.Set(link.Name, value.Of(v6))
		if link.Hardware != "" {
			hardware.Set(link.Name, value.String(link.Hardware))
		}
	}
	v4, v6 := byVersion(Addresses(interfaces))
	return value.MapOf("ipv4", v4, "ipv6", v6,
		"ip_interfaces", both, "ip4_interfaces", only4, "ip6_interfaces", only6, "hwaddr_interfaces", hardware)
}

func byVersion(addresses []netip.Addr) (v4, v6 []string) {
	for _, address := range addresses {
		if address = address.Unmap(); address.Is4() {
			v4 = appendNew(v4, address.String())
		} else {
			v6 = appendNew(v6, address.String())
		}
	}
	return v4, v6
}

// gateways gives each default route's next hop; True for a route without one; False for no route.
func gateways(host root) *value.Map {
	v4, v6 := gateway4(host.read("/proc/net/route")), gateway6(host.read("/proc/net/ipv6_route"))
	return value.MapOf("ip_gw", value.Truth(v4) || value.Truth(v6), "ip4_gw", v4, "ip6_gw", v6)
}

func gateway4(routes string) value.Value {
	const destination, gateway, mask = 1, 2, 7
	for row := range rows(routes) {
		if len(row) > mask && row[destination] == "00000000" && row[mask] == "00000000" {
			hop, _ := strconv.ParseUint(row[gateway], 16, 32)
			return nextHop(binary.NativeEndian.AppendUint32(nil, uint32(hop)))
		}
	}
	return value.Bool(false)
}

func gateway6(routes string) value.Value {
	const length, gateway, device = 1, 4, 9
	for row := range rows(routes) {
		// The kernel lists a default route on lo that rejects everything.
		if len(row) > device && row[length] == "00" && row[device] != "lo" {
			hop, _ := hex.DecodeString(row[gateway])
			return nextHop(hop)
		}
	}
	return value.Bool(false)
}

func nextHop(bytes []byte) value.Value {
	if hop, ok := netip.AddrFromSlice(bytes); ok && !hop.IsUnspecified() {
		return value.String(hop.String())
	}
	return value.Bool(true)
}

type resolverConfig struct {
	Nameservers  []string `value:"nameservers"`
	Nameservers4 []string `value:"ip4_nameservers"`
	Nameservers6 []string `value:"ip6_nameservers"`
	Sortlist     []string `value:"sortlist"`
	Domain       string   `value:"domain"`
	Search       []string `value:"search"`
	Options      []string `value:"options"`
}

func parseResolverConfig(text string) resolverConfig {
	var c resolverConfig
	var servers []netip.Addr
	for row := range rows(strings.ReplaceAll(text, ";", "#")) {
		if len(row) < 2 {
			continue
		}
		switch strings.ToLower(row[0]) {
		case "nameserver":
			if server, err := netip.ParseAddr(row[1]); err == nil {
				servers, c.Nameservers = append(servers, server), appendNew(c.Nameservers, server.String())
			}
		case "domain":
			c.Domain = row[1]
		case "search":
			c.Search = row[1:]
		case "sortlist":
			c.Sortlist = append(c.Sortlist, row[1:]...)
		case "options":
			c.Options = append(c.Options, row[1:]...)
		}
	}
	c.Nameservers4, c.Nameservers6 = byVersion(servers)
	return c
}
