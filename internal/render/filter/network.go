package filter

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"brine/internal/ipaddr"
	"brine/internal/jinja"
	"brine/internal/value"
)

func networkFilters() []jinja.Filter {
	text := func(a ipaddr.Address) (value.Value, error) { return value.String(a.String()), nil }
	return []jinja.Filter{
		plain("is_ip", isAddress(0)),
		plain("is_ipv4", isAddress(4)),
		plain("is_ipv6", isAddress(6)),
		plain("ipaddr", func(_ *jinja.Call, a addressArgs) (value.Value, error) { return a.convert(0, text) }),
		plain("ipv4", func(_ *jinja.Call, a addressArgs) (value.Value, error) { return a.convert(4, text) }),
		plain("ipv6", func(_ *jinja.Call, a addressArgs) (value.Value, error) { return a.convert(6, text) }),
		plain("ip_host", ofNetworks(func(a ipaddr.Address) (value.Value, error) { return value.String(a.WithLength()), nil })),
		costly(plain("network_hosts", ofNetworks(networkHosts))),
		plain("network_size", ofNetworks(networkSize)),
		plain("filter_by_networks", filterByNetworks),
		simple("ipwrap", bracketed),
		fallible("mac_str_to_bytes", macBytes),
	}
}

type addressArgs struct {
	Value   value.Value `arg:"value,required"`
	Options string      `arg:"options"`
}

// among returns the addresses among items that have a version (0 for any) and fit the options, IPv4 first.
func (a addressArgs) among(items []value.Value, version int) (found []ipaddr.Address, err error) {
	for _, item := range items {
		addr, fits := ipaddr.Parse(item)
		fits = fits && (version == 0 || addr.Version() == version)
		for kind := range strings.SplitSeq(a.Options, ",") {
			is, err := addr.Is(strings.TrimSpace(kind))
			if err != nil {
				return nil, err
			}
			fits = fits && is
		}
		if fits {
			found = append(found, addr)
		}
	}
	slices.SortStableFunc(found, func(a, b ipaddr.Address) int { return a.Version() - b.Version() })
	return found, nil
}

func isAddress(version int) func(*jinja.Call, addressArgs) (bool, error) {
	return func(_ *jinja.Call, a addressArgs) (bool, error) {
		found, err := a.among([]value.Value{a.Value}, version)
		return found != nil, err
	}
}

// convert gives a list for a list, and for a text one result or None.
func (a addressArgs) convert(version int, each func(ipaddr.Address) (value.Value, error)) (value.Value, error) {
	items, isList := value.Items(a.Value)
	if text, ok := a.Value.(value.String); ok {
		items = []value.Value{text}
	}
	found, err := a.among(items, version)
	if err != nil {
		return nil, err
	}
	results := make([]value.Value, len(found))
	for i, addr := range found {
		if results[i], err = each(addr); err != nil || !isList {
			return results[i], err
		}
	}
	if !isList {
		return nil, nil
	}
	return value.NewList(results...), nil
}

type networkArgs struct {
	addressArgs
	Version int `arg:"version"`
}

// ofNetworks makes a filter that gives None where there is no address, even for a list.
func ofNetworks(each func(ipaddr.Address) (value.Value, error)) func(*jinja.Call, networkArgs) (value.Value, error) {
	return func(_ *jinja.Call, a networkArgs) (value.Value, error) {
		result, err := a.convert(a.Version, each)
		if !value.Truth(result) {
			return nil, err
		}
		return result, err
	}
}

func networkSize(a ipaddr.Address) (value.Value, error) { return a.Size(), nil }

const maxHostBits = 20

func networkHosts(a ipaddr.Address) (value.Value, error) {
	hostBits := a.BitLen() - a.Length
	if hostBits > maxHostBits {
		return nil, fmt.Errorf("%s has more than %d hosts, too many to list", a, 1<<maxHostBits)
	}
	hosts := make([]value.Value, 1<<hostBits)
	for i, host := 0, a.Network().Addr(); i < len(hosts); i, host = i+1, host.Next() {
		hosts[i] = value.String(ipaddr.Text(host))
	}
	// A point-to-point link has no network address, and IPv6 has no broadcast address.
	if hostBits > 1 {
		if hosts = hosts[1:]; a.Is4() {
			hosts = hosts[:len(hosts)-1]
		}
	}
	return value.NewList(hosts...), nil
}

type byNetworksArgs struct {
	Values   value.Value `arg:"values,required"`
	Networks value.Value `arg:"networks,required"`
}

// filterByNetworks takes a list of addresses, or a map of such lists as in the grain ip_interfaces.
func filterByNetworks(_ *jinja.Call, a byNetworksArgs) (value.Value, error) {
	if a.Networks == nil {
		return a.Values, nil
	}
	var networks []netip.Prefix
	for _, item := range value.Listed(a.Networks) {
		network, ok := ipaddr.Parse(item)
		if !ok {
			return nil, fmt.Errorf("%s is not an IP network", value.Repr(item))
		}
		networks = append(networks, network.Network())
	}
	lists, isMap := a.Values.(*value.Map)
	if !isMap {
		return inNetworks(a.Values, networks)
	}
	filtered := value.NewMap(lists.Len())
	for key, list := range lists.All() {
		kept, err := inNetworks(list, networks)
		if err != nil {
			return nil, err
		}
		filtered.SetKey(key, kept)
	}
	return filtered, nil
}

// inNetworks gives an address once for each network that holds it, as Salt does.
func inNetworks(addresses value.Value, networks []netip.Prefix) (value.Value, error) {
	kept := value.NewList()
	for _, item := range value.Listed(addresses) {
		addr, ok := ipaddr.Parse(item)
		if !ok {
			return nil, fmt.Errorf("%s is not an IP address", value.Repr(item))
		}
		for _, network := range networks {
			if network.Contains(addr.WithZone("")) {
				kept.Append(item)
			}
		}
	}
	return kept, nil
}

func bracketed(v value.Value) value.Value {
	var walk value.Walk
	return replaceLeaves(&walk, v, func(leaf value.Value) value.Value {
		if addr, ok := ipaddr.Parse(leaf); ok && addr.Is6() && !addr.HasLength {
			return value.String("[" + addr.String() + "]")
		}
		return leaf
	})
}

func macBytes(mac string) ([]byte, error) {
	if len(mac) == len("00:00:00:00:00:00") {
		mac = strings.ReplaceAll(mac, mac[2:3], "")
	}
	data, err := hex.DecodeString(mac)
	if err != nil || len(data) != 6 {
		return nil, errors.New("Invalid MAC address")
	}
	return data, nil
}
