package grains

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"brine/internal/value"
)

// dnsTimeout bounds all the look-ups for one host's grains together, from the first one on.
const dnsTimeout = 2 * time.Second

// namer asks for a host's names. A look-up that fails or is late gives none.
type namer struct {
	host     root
	hostname string
	deadline func() time.Time
}

func newNamer(host root, hostname string) namer {
	return namer{host, hostname, sync.OnceValue(func() time.Time { return time.Now().Add(dnsTimeout) })}
}

func addNames(grains *value.Map, host root, interfaces func() []Interface, reverseLookups bool) {
	n := newNamer(host, value.Str(grains.At("nodename")))
	grains.Set("localhost", value.String(n.hostname))
	addLazy(grains, "host", func() string {
		short, _, _ := strings.Cut(cmp.Or(n.nameInHostsFile(), n.hostname), ".")
		return short
	})
	fqdn := sync.OnceValue(n.fqdn)
	addLazy(grains, "fqdn", fqdn)
	addLazy(grains, "domain", func() string {
		_, domain, _ := strings.Cut(fqdn(), ".")
		return domain
	})
	addGroup(grains, func() *value.Map {
		v4, v6 := byVersion(n.addresses(fqdn()))
		return value.MapOf("fqdn_ip4", v4, "fqdn_ip6", v6)
	}, "fqdn_ip4", "fqdn_ip6")
	addLazy(grains, "fqdns", func() []string {
		if !reverseLookups {
			return nil
		}
		return n.allNames(slices.DeleteFunc(Addresses(interfaces()), netip.Addr.IsLoopback))
	})
}

// nameInHostsFile returns the canonical name on the first line that lists the hostname.
func (n namer) nameInHostsFile() string {
	for row := range rows(n.host.read("/etc/hosts")) {
		if slices.ContainsFunc(row[1:], func(name string) bool { return strings.EqualFold(name, n.hostname) }) {
			return row[1]
		}
	}
	return ""
}

func (n namer) fqdn() string {
	if name := n.nameInHostsFile(); name != "" {
		return name
	}
	ctx, cancel := context.WithDeadline(context.Background(), n.deadline())
	defer cancel()
	name, _ := net.DefaultResolver.LookupCNAME(ctx, n.hostname)
	return cmp.Or(strings.TrimSuffix(name, "."), n.hostname)
}

func (n namer) addresses(name string) []netip.Addr {
	ctx, cancel := context.WithDeadline(context.Background(), n.deadline())
	defer cancel()
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	return addresses
}

func (n namer) names(address netip.Addr) []string {
	ctx, cancel := context.WithDeadline(context.Background(), n.deadline())
	defer cancel()
	names, _ := net.DefaultResolver.LookupAddr(ctx, address.Unmap().String())
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".")
	}
	return names
}

// allNames returns the full name of each address, sorted.
func (n namer) allNames(addresses []netip.Addr) []string {
	names := make([]string, len(addresses))
	var lookups sync.WaitGroup
	for i, address := range addresses {
		lookups.Go(func() { names[i] = fullName(n.names(address)) })
	}
	lookups.Wait()
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// fullName returns the first name with a dot, or else the first.
func fullName(names []string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, ".") }); i >= 0 {
		return names[i]
	}
	return cmp.Or(names...)
}

// HostID returns the id that Salt picks for a minion without one: the first of
// the host's full name, its hostname, the names in /etc/hostname and /etc/hosts
// and its addresses that does not mean "localhost". It may wait for DNS.
func HostID() string {
	hostname, _ := os.Hostname() // without one, the other sources decide
	interfaces, _ := Interfaces()
	n := newNamer("/", hostname)
	var full string
	if addresses := n.addresses(hostname); len(addresses) > 0 {
		full = fullName(n.names(addresses[0]))
	}
	return n.pickID(full, Addresses(interfaces))
}

func (n namer) pickID(fullName string, addresses []netip.Addr) string {
	candidates := []string{fullName, n.hostname}
	for row := range rows(n.host.read("/etc/hostname") + "\n" + n.host.read("/etc/hosts")) {
		if len(row) == 1 || meansLocalhost(row[0]) {
			candidates = append(candidates, row...)
		}
	}
	v4, _ := byVersion(addresses)
	return cmp.Or(append(slices.DeleteFunc(append(candidates, v4...), meansLocalhost), "localhost")...)
}

func meansLocalhost(name string) bool {
	return slices.ContainsFunc([]string{"localhost", "ip6-", "ipv6-", "127.", "0.0.0.0", "::1"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// FQDN returns the host's fully qualified name as it is now. It may wait for DNS.
func FQDN() (string, error) {
	hostname, err := os.Hostname()
	return newNamer("/", hostname).fqdn(), err
}
