package network

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/ipaddr"
	"brine/internal/value"
	"brine/modules"
)

// ip is a parameter that takes one address.
type ip struct{ ipaddr.Address }

func (*ip) Takes() string { return "IP address" }

func (a *ip) Bind(v value.Value) error {
	var ok bool
	if a.Address, ok = ipaddr.Parse(v); !ok || a.HasLength {
		return fmt.Errorf("%s does not appear to be an IPv4 or IPv6 address", value.Repr(v))
	}
	return nil
}

type ipArgs struct {
	IP ip `arg:"ip_addr,required" alias:"ip" doc:"An IPv4 or IPv6 address."`
}

type cidrArgs struct {
	CIDR string `arg:"cidr,required" doc:"A network, such as 192.0.2.0/24."`
}

type withinArgs struct {
	IPs []ip `arg:"ip_addr,required" doc:"An address, or a list of which any may match."`
	cidrArgs
}

type netArgs struct {
	IP      string `arg:"ip_addr,required" doc:"An address, which may have a prefix length."`
	Netmask string `arg:"netmask" doc:"A netmask or a prefix length."`
}

func calculations() []*modules.Func {
	pure := func(name, doc, example string) function.Info {
		return function.Info{Name: name, Doc: doc, Example: example, Effect: function.Pure}
	}
	return []*modules.Func{
		modules.Declare(pure("network.is_private", "Say whether an address is a private one.", "10.0.0.3"),
			func(_ *modules.Host, a ipArgs) (bool, error) { return a.IP.Private(), nil }),
		modules.Declare(pure("network.is_loopback", "Say whether an address is a loopback address.", "127.0.0.1"),
			func(_ *modules.Host, a ipArgs) (bool, error) { return a.IP.Loopback(), nil }),
		modules.Declare(pure("network.iphexval", "Write an address in hexadecimal.", "10.0.0.1"),
			func(_ *modules.Host, a ipArgs) (string, error) { return fmt.Sprintf("%X", a.IP.AsSlice()), nil }),
		modules.Declare(pure("network.reverse_ip", "Return the name of an address's PTR record.", "192.0.2.7"), reverse),
		modules.Declare(pure("network.ip_in_subnet", "Say whether an address lies in a network.", "192.0.2.7 192.0.2.0/24"),
			func(_ *modules.Host, a withinArgs) (bool, error) {
				return slices.ContainsFunc(a.IPs, func(one ip) bool { return holds(a.CIDR, one.Addr) }), nil
			}),
		modules.Declare(pure("network.calc_net", "Return the network that an address lies in.", "192.0.2.7 255.255.255.240"), calcNet),
		modules.Declare(pure("network.convert_cidr", "Return a network's address, netmask and broadcast address.", "192.0.2.0/24"), convertCIDR),
	}
}

// holds is false for a cidr that is no network, as one with host bits is not.
func holds(cidr string, address netip.Addr) bool {
	given, ok := ipaddr.Parse(value.String(cidr))
	return ok && given.Network().Addr() == given.Addr && given.Network().Contains(address.WithZone(""))
}

func networkOf(text string) (ipaddr.Address, error) {
	address, ok := ipaddr.Parse(value.String(text))
	if !ok {
		return address, fmt.Errorf("'%s' does not appear to be an IPv4 or IPv6 network", text)
	}
	return ipaddr.Of(address.Network()), nil
}

func calcNet(_ *modules.Host, a netArgs) (string, error) {
	if a.Netmask != "" {
		a.IP += "/" + a.Netmask
	}
	network, err := networkOf(a.IP)
	return network.String(), err
}

func convertCIDR(_ *modules.Host, a cidrArgs) (*value.Map, error) {
	n, err := networkOf(a.CIDR)
	if err != nil {
		return nil, err
	}
	return value.MapOf("network", ipaddr.Text(n.Addr), "netmask", n.Netmask().String(), "broadcast", ipaddr.Text(n.Broadcast())), nil
}

func reverse(_ *modules.Host, a ipArgs) (string, error) {
	labels, zone := strings.Split(a.IP.String(), "."), ".in-addr.arpa"
	if a.IP.Is6() {
		labels, zone = strings.Split(fmt.Sprintf("%x", a.IP.AsSlice()), ""), ".ip6.arpa"
	}
	slices.Reverse(labels)
	return strings.Join(labels, ".") + zone, nil
}
