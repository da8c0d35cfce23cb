package network

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"brine/grains"
	"brine/internal/function"
	"brine/internal/ipaddr"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

type selection struct {
	Interface []string `arg:"interface" doc:"Only these interfaces: globs, in a list or with commas."`
	Loopback  bool     `arg:"include_loopback" doc:"Also loopback addresses."`
}

type addrs6Args struct {
	selection
	CIDR string `arg:"cidr" doc:"Only addresses in this network."`
}

type addrsArgs struct {
	addrs6Args
	Type string `arg:"type" doc:"Only public or only private addresses."`
}

type networksArgs struct {
	selection
	Verbose bool `arg:"verbose" doc:"Describe each network."`
}

type subnetsArgs struct {
	Interfaces []string `arg:"interfaces" doc:"Only these interfaces."`
}

func addressFunctions() []*modules.Func {
	reads := func(name, doc string, aliases ...string) function.Info {
		return function.Info{Name: name, Doc: doc, Aliases: aliases, Effect: function.Reads}
	}
	return []*modules.Func{
		modules.Declare(reads("network.ip_addrs", "List the host's IPv4 addresses.", "network.ipaddrs"),
			func(_ *modules.Host, a addrsArgs) ([]string, error) { return a.list(4) }),
		modules.Declare(reads("network.ip_addrs6", "List the host's IPv6 addresses.", "network.ipaddrs6"),
			func(_ *modules.Host, a addrs6Args) ([]string, error) { return addrsArgs{addrs6Args: a}.list(6) }),
		modules.Declare(reads("network.ip_networks", "List the IPv4 networks that the host is in."), networksOf(4)),
		modules.Declare(reads("network.ip_networks6", "List the IPv6 networks that the host is in."), networksOf(6)),
		modules.Declare(reads("network.subnets", "List the host's IPv4 subnets."), subnetsOf(4)),
		modules.Declare(reads("network.subnets6", "List the host's IPv6 subnets."), subnetsOf(6)),
		modules.Declare(reads("network.in_subnet", "Say whether the host has an address in a network."), inSubnet),
	}
}

// hostAddresses returns the addresses of one IP version (0 for both) on the interfaces that match a glob, or on all.
func hostAddresses(globs []string, version int) (found []grains.Address, err error) {
	links, err := grains.Interfaces()
	globs = strings.Fields(strings.ReplaceAll(strings.Join(globs, " "), ",", " "))
	for _, link := range links {
		if len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return pattern.Match(glob, link.Name) }) {
			continue
		}
		for _, address := range link.Addresses {
			if version == 0 || ipaddr.Of(address.Prefix).Version() == version {
				found = append(found, address)
			}
		}
	}
	return found, err
}

// sorted returns the distinct prefixes that view makes of the selected addresses.
func (s selection) sorted(version int, view func(netip.Prefix) netip.Prefix) (prefixes []netip.Prefix, err error) {
	addresses, err := hostAddresses(s.Interface, version)
	for _, address := range addresses {
		if s.Loopback || !address.Addr().IsLoopback() {
			prefixes = append(prefixes, view(address.Prefix))
		}
	}
	slices.SortFunc(prefixes, netip.Prefix.Compare)
	return slices.Compact(prefixes), err
}

func alone(p netip.Prefix) netip.Prefix { return netip.PrefixFrom(p.Addr(), p.Addr().BitLen()) }

func (a addrsArgs) list(version int) (texts []string, err error) {
	if a.Type != "" && a.Type != "public" && a.Type != "private" {
		return nil, fmt.Errorf("type must be public or private, not '%s'", a.Type)
	}
	addresses, err := a.sorted(version, alone)
	for _, address := range addresses {
		if (a.CIDR == "" || holds(a.CIDR, address.Addr())) && (a.Type == "" || ipaddr.Of(address).Private() == (a.Type == "private")) {
			texts = append(texts, ipaddr.Text(address.Addr()))
		}
	}
	return texts, err
}

func networksOf(version int) func(*modules.Host, networksArgs) (value.Value, error) {
	return func(_ *modules.Host, a networksArgs) (value.Value, error) {
		networks, err := a.sorted(version, netip.Prefix.Masked)
		described := value.NewMap(len(networks))
		for _, prefix := range networks {
			n := ipaddr.Of(prefix)
			described.Set(n.String(), value.MapOf(
				"address", ipaddr.Text(n.Addr), "netmask", n.Netmask().String(), "num_addresses", n.Size(), "prefixlen", n.Length))
		}
		if a.Verbose {
			return described, err
		}
		return value.NewList(described.Keys()...), err
	}
}

func subnetsOf(version int) func(*modules.Host, subnetsArgs) (value.Value, error) {
	return func(h *modules.Host, a subnetsArgs) (value.Value, error) {
		return networksOf(version)(h, networksArgs{selection: selection{Interface: a.Interfaces}})
	}
}

func inSubnet(_ *modules.Host, a cidrArgs) (bool, error) {
	addresses, err := selection{}.sorted(0, alone)
	return slices.ContainsFunc(addresses, func(p netip.Prefix) bool { return holds(a.CIDR, p.Addr()) }), err
}
