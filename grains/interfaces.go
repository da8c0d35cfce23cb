package grains

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Interface is a network interface.
type Interface struct {
	Name      string
	Up        bool
	Hardware  string // such as "52:54:00:aa:10:01"; "" if it has none
	Addresses []Address
}

// Address is an IPv4 or IPv6 address of an interface.
type Address struct {
	netip.Prefix            // the address itself, with the length of its subnet
	Broadcast    netip.Addr // the zero value if there is none
	Label        string     // such as "eth0:1"; for IPv4 only
	Scope        string     // global, site, link or host
	Secondary    bool
}

// Interfaces returns the host's network interfaces in the kernel's order, with IPv4 addresses first.
func Interfaces() ([]Interface, error) {
	links, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	addresses, err := addressesByLink()
	if err != nil {
		return nil, fmt.Errorf("listing network addresses: %w", err)
	}
	all := make([]Interface, len(links))
	for i, link := range links {
		all[i] = Interface{link.Name, link.Flags&net.FlagUp != 0, link.HardwareAddr.String(), addresses[link.Index]}
		if link.Flags&net.FlagLoopback != 0 {
			all[i].Hardware = "00:00:00:00:00:00"
		}
	}
	return all, nil
}

// Addresses returns the distinct addresses of the interfaces, sorted.
func Addresses(interfaces []Interface) []netip.Addr {
	var all []netip.Addr
	for _, link := range interfaces {
		for _, address := range link.Addresses {
			all = append(all, address.Addr())
		}
	}
	slices.SortFunc(all, netip.Addr.Compare)
	return slices.Compact(all)
}

// addressesByLink asks the kernel once. Package net would ask once for each link, and drop labels and scopes.
func addressesByLink() (map[int][]Address, error) {
	dump, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(dump)
	byLink := map[int][]Address{}
	for _, message := range messages {
		if message.Header.Type != unix.RTM_NEWADDR {
			continue
		}
		var header unix.IfAddrmsg
		if _, err := binary.Decode(message.Data, binary.NativeEndian, &header); err != nil {
			return nil, err
		}
		attributes, err := syscall.ParseNetlinkRouteAttr(&message)
		if err != nil {
			return nil, err
		}
		if address := addressOf(header, attributes); address.IsValid() {
			byLink[int(header.Index)] = append(byLink[int(header.Index)], address)
		}
	}
	return byLink, err
}

func addressOf(header unix.IfAddrmsg, attributes []syscall.NetlinkRouteAttr) Address {
	address := Address{Scope: scopeName(header.Scope), Secondary: header.Flags&unix.IFA_F_SECONDARY != 0}
	for _, attribute := range attributes {
		ip, _ := netip.AddrFromSlice(attribute.Value)
		// On a point-to-point link, IFA_ADDRESS is the peer's.
		switch kind := attribute.Attr.Type; {
		case kind == unix.IFA_LOCAL, kind == unix.IFA_ADDRESS && !address.IsValid():
			address.Prefix = netip.PrefixFrom(ip, int(header.Prefixlen))
		case kind == unix.IFA_BROADCAST:
			address.Broadcast = ip
		case kind == unix.IFA_LABEL:
			address.Label = unix.ByteSliceToString(attribute.Value)
		}
	}
	return address
}

func scopeName(scope uint8) string {
	switch scope {
	case unix.RT_SCOPE_HOST:
		return "host"
	case unix.RT_SCOPE_LINK:
		return "link"
	case unix.RT_SCOPE_SITE:
		return "site"
	}
	return "global"
}
