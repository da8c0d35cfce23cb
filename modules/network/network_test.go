package network_test

import (
	"fmt"
	"net"
	"os"
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/network"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{network.Functions()}}

func TestCalculations(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.network.calc_net('172.17.0.5', '255.255.255.240') }} {{ salt.network.calc_net('2001:db8::7', 64) }}`, "172.17.0.0/28 2001:db8::/64"},
		{`{{ salt.network.convert_cidr('172.31.3.0/16') }}`, "{'network': '172.31.0.0', 'netmask': '255.255.0.0', 'broadcast': '172.31.255.255'}"},
		{`{{ salt.network.ip_in_subnet(['::1', '192.0.2.7'], '192.0.2.0/29') }} {{ salt.network.ip_in_subnet('192.0.2.1', '192.0.2.1/24') }}`, "True False"},
		{`{{ salt.network.is_private('10.1.2.3') }} {{ salt.network.is_private('8.8.8.8') }} {{ salt.network.is_loopback('::1') }}`, "True False True"},
		{`{{ salt.network.reverse_ip('192.0.2.7') }} {{ salt.network.reverse_ip('::a1')[:6] }} {{ salt.network.iphexval('10.0.0.1') }}`, "7.2.0.192.in-addr.arpa 1.a.0. 0A000001"},
		{`{{ salt.network.is_private('web1') }}`, "error: 'web1' does not appear to be an IPv4 or IPv6 address"},
		{`{{ salt.network.convert_cidr('10.0.0.0/33') }}`, "error: does not appear to be an IPv4 or IPv6 network"},
	})
}

func TestInterfacesAndRoutes(t *testing.T) {
	testhost.Need(t, "ip")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `ip link add near type veth peer name far; ip link set near address 02:00:00:00:00:01 up; ip link set far up
ip addr add 192.0.2.5/24 brd + dev near; ip addr add 192.0.2.6/24 dev near label near:1; ip addr add 2001:db8::5/64 dev near nodad
ip route add default via 192.0.2.1; ip neigh add 192.0.2.1 lladdr 02:00:00:00:00:02 dev near`)
		moduletest.Templates(t, setup, [][2]string{
			{`{{ salt.network.interface('near') }}`, "[{'address': '192.0.2.5', 'netmask': '255.255.255.0', 'broadcast': '192.0.2.255', 'label': 'near'}]"},
			{`{% set near = salt.network.interfaces().near %}{{ near.up }} {{ near.secondary[0].label }} {{ near.inet6[0] }}`, "True near:1 {'address': '2001:db8::5', 'prefixlen': '64', 'scope': 'global'}"},
			{`{{ salt.network.hw_addr('near') }} {{ salt.network.interface_ip('near') }} {{ salt.network.ifacestartswith('192.') }}`, "02:00:00:00:00:01 192.0.2.5 ['near']"},
			{`{{ salt.network.interface_ip('eth9')[:44] }}`, `Interface "eth9" not in available interfaces`},
			{`{{ salt.network.ip_addrs() }} {{ salt.network.ip_addrs('l*,far', True) }} {{ salt.network.ip_addrs(type='public') }}`, "['192.0.2.5', '192.0.2.6'] ['127.0.0.1'] []"},
			{`{{ salt.network.ip_addrs6(cidr='2001:db8::/32') }} {{ salt.network.subnets() }} {{ salt.network.in_subnet('192.0.2.4/31') }}`, "['2001:db8::5'] ['192.0.2.0/24'] True"},
			{`{{ salt.network.ip_networks(verbose=True)['192.0.2.0/24'].num_addresses }}`, "256"},
			{`{{ salt.network.default_route() }}`, "[{'addr_family': 'inet', 'destination': '0.0.0.0', 'gateway': '192.0.2.1', 'netmask': '0.0.0.0', 'flags': 'UG', 'interface': 'near'}]"},
			{`{{ '2001:db8::/64' in salt.network.routes('inet6') | map(attribute='destination') }}`, "True"},
			{`{{ salt.network.routes('ipx') }}`, "error: Invalid address family ipx"},
			{`{{ salt.network.arp() }} {{ salt.network.get_hostname() }}`, "{'02:00:00:00:00:02': '192.0.2.1'} testhost"},
		})
	})
}

func TestSockets(t *testing.T) {
	testhost.Need(t, "ping")
	testhost.Run(t, func(t *testing.T) {
		listener, err := net.Listen("tcp4", "127.0.0.1:7700")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		moduletest.Templates(t, setup, [][2]string{
			{`{% for s in salt.network.netstat() %}{{ s['local-address'] }} {{ s.state }} {{ s.program.split('/')[0] }}{% endfor %}`, fmt.Sprint("127.0.0.1:7700 LISTEN ", os.Getpid())},
			{`{{ salt.network.connect('127.0.0.1', 7700) }}`, "{'result': True, 'comment': 'Successfully connected to 127.0.0.1 (127.0.0.1) on tcp port 7700'}"},
			{`{{ salt.network.connect('127.0.0.1', 7700, proto='udp').comment }}`, "Unable to connect to 127.0.0.1 (127.0.0.1) on udp port 7700"},
			{`{{ salt.network.ping('127.0.0.1', 1, True) }} {{ salt.network.ping('-V', return_boolean=True) }}`, "True False"},
		})
	})
}
