// Package ipaddr reads, classifies and prints IP addresses as Python does. It may import value.
package ipaddr

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"brine/internal/value"
)

// An Address is an IP address, with the length of its network's prefix if one was written.
type Address struct {
	netip.Addr
	Length    int
	HasLength bool
}

// Parse takes what Python's ip_address or ip_interface does.
func Parse(v value.Value) (Address, bool) {
	if n, ok := v.(value.Int); ok && n >= 0 && n <= math.MaxUint32 {
		v = value.String(netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(n)))).String())
	}
	text, _ := v.(value.String)
	host, suffix, hasLength := strings.Cut(string(text), "/")
	addr, err := netip.ParseAddr(host)
	if err != nil || !hasLength {
		return Address{Addr: addr, Length: addr.BitLen()}, err == nil
	}
	length, ok := prefixLength(suffix, addr)
	return Address{addr, length, true}, ok
}

// Of returns an address with the length of its prefix.
func Of(prefix netip.Prefix) Address { return Address{prefix.Addr(), prefix.Bits(), true} }

// prefixLength reads a number or, for IPv4, a netmask or a host mask.
func prefixLength(text string, of netip.Addr) (int, bool) {
	if n, err := strconv.ParseUint(text, 10, 8); err == nil {
		return int(n), int(n) <= of.BitLen()
	}
	addr, err := netip.ParseAddr(text)
	if err != nil || !addr.Is4() || !of.Is4() {
		return 0, false
	}
	word := binary.BigEndian.Uint32(addr.AsSlice())
	for _, mask := range []uint32{word, ^word} {
		if ones := bits.OnesCount32(mask); ones == bits.LeadingZeros32(^mask) {
			return ones, true
		}
	}
	return 0, false
}

// Version is 4 or 6.
func (a Address) Version() int {
	if a.Is4() {
		return 4
	}
	return 6
}

// Network returns the network that the address lies in.
func (a Address) Network() netip.Prefix { return netip.PrefixFrom(a.Addr, a.Length).Masked() }

// Size returns how many addresses the network has.
func (a Address) Size() value.Value {
	return value.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(a.BitLen()-a.Length)))
}

// Netmask returns the network's mask.
func (a Address) Netmask() netip.Addr {
	mask, _ := netip.AddrFromSlice(net.CIDRMask(a.Length, a.BitLen()))
	return mask
}

// Broadcast returns the network's last address.
func (a Address) Broadcast() netip.Addr {
	bytes := a.AsSlice()
	for i, mask := range a.Netmask().AsSlice() {
		bytes[i] |= ^mask
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last
}

// WithLength writes the address with its prefix length, even if it came without.
func (a Address) WithLength() string { return Text(a.Addr) + "/" + strconv.Itoa(a.Length) }

func (a Address) String() string {
	if a.HasLength {
		return a.WithLength()
	}
	return Text(a.Addr)
}

// Text writes an IPv4-mapped address in hexadecimal, as Python does.
func Text(addr netip.Addr) string {
	if b := addr.AsSlice(); addr.Is4In6() {
		return fmt.Sprintf("::ffff:%x:%x", binary.BigEndian.Uint16(b[12:]), binary.BigEndian.Uint16(b[14:]))
	}
	return addr.String()
}

// The special ranges of IANA, as Python 3.10 has them.
const (
	privateRanges = "0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/29 192.0.0.170/31 192.0.2.0/24 " +
		"192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 " +
		"::/127 ::ffff:0:0/96 100::/64 2001::/23 2001:db8::/32 fc00::/7 fe80::/10"
	reservedRanges = "240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9"
)

func (a Address) within(ranges string) bool {
	for text := range strings.FieldsSeq(ranges) {
		if netip.MustParsePrefix(text).Contains(a.WithZone("")) {
			return true
		}
	}
	return false
}

// Private says whether the address is not one of the public internet.
func (a Address) Private() bool { return a.within(privateRanges) }

// Loopback is IsLoopback, but false for an IPv4-mapped address.
func (a Address) Loopback() bool { return a.within("127.0.0.0/8 ::1/128") }

// Is says whether the address is of a kind that the options of the IP filters name.
func (a Address) Is(kind string) (bool, error) {
	switch kind {
	case "":
		return true, nil
	case "global", "public":
		return !a.Private(), nil
	case "private":
		return a.Private(), nil
	case "link-local", "linklocal", "link_local", "ll":
		return a.within("169.254.0.0/16 fe80::/10"), nil
	case "loopback", "lo":
		return a.Loopback(), nil
	case "multicast":
		return a.within("224.0.0.0/4 ff00::/8"), nil
	case "reserved":
		return a.within(reservedRanges), nil
	case "site-local", "site_local", "sl":
		return a.within("fec0::/10"), nil
	case "unspecified":
		return a.IsUnspecified(), nil
	}
	return false, fmt.Errorf("'%s' is not a kind of address; use global, private, link-local, loopback, multicast, reserved, site-local or unspecified", kind)
}
