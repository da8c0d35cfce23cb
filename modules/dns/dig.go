// Package dns holds the look-ups of dig.*, which ask a name server through the
// program dig, and of dnsutil.*, which need no program. It may import modules and the packages below it.
package dns

import (
	"net/netip"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/modules"
)

type hostArgs struct {
	Host string `arg:"host,required" doc:"The name to look up."`
	serverArgs
}

type serverArgs struct {
	Nameserver string `arg:"nameserver" doc:"The server to ask, if not the host's own."`
}

type nsArgs struct {
	Domain  string `arg:"domain,required" doc:"The domain."`
	Resolve bool   `arg:"resolve" default:"True" doc:"Give the servers' addresses, not their names."`
	serverArgs
}

type mxArgs struct {
	Domain  string `arg:"domain,required" doc:"The domain."`
	Resolve bool   `arg:"resolve" doc:"Give each server's first address, not its name."`
	serverArgs
}

// Functions returns the dig and dnsutil functions.
func Functions() []*modules.Func {
	records := func(kind, doc string, ask func(*modules.Host, hostArgs, string) ([]string, error)) *modules.Func {
		return modules.Declare(digInfo(kind, doc), func(h *modules.Host, a hostArgs) ([]string, error) { return ask(h, a, kind) })
	}
	return append(dnsutilFunctions(),
		records("A", "List a name's IPv4 addresses.", digAddresses),
		records("AAAA", "List a name's IPv6 addresses.", digAddresses),
		records("TXT", "List a name's text records.", dig),
		records("PTR", "List an address's names.", dig),
		modules.Declare(digInfo("CNAME", "Return the name that an alias stands for."), func(h *modules.Host, a hostArgs) (string, error) {
			names, err := dig(h, a, "CNAME")
			return strings.Join(names, "\n"), err
		}),
		modules.Declare(digInfo("NS", "List a domain's name servers.", "dnsutil.NS"), nameServers),
		modules.Declare(digInfo("MX", "List a domain's mail servers, each after its preference.", "dnsutil.MX"), mailServers),
	)
}

func digInfo(kind, doc string, aliases ...string) function.Info {
	return function.Info{
		Name: "dig." + kind, Aliases: append(aliases, "dig."+strings.ToLower(kind)), Doc: doc, Example: "example.org", Effect: function.Reads,
	}
}

// dig gives no records, and a warning, if no server answers.
func dig(h *modules.Host, a hostArgs, kind string) ([]string, error) {
	args := []string{"dig", "+short", "-t", kind, "-q", a.Host}
	if kind == "PTR" {
		args = []string{"dig", "+short", "-x", a.Host}
	}
	if a.Nameserver != "" {
		args = append(args, "@"+a.Nameserver)
	}
	result, err := h.Run(modules.Command{Args: args})
	if result.Status != 0 {
		h.Log.Warn("dig got no answer", "name", a.Host, "status", result.Status)
		return nil, err
	}
	return slices.DeleteFunc(strings.Split(result.Stdout, "\n"), func(line string) bool { return line == "" || line[0] == ';' }), err
}

// digAddresses leaves out the aliases that lead to the addresses.
func digAddresses(h *modules.Host, a hostArgs, kind string) ([]string, error) {
	records, err := dig(h, a, kind)
	return slices.DeleteFunc(records, func(record string) bool {
		_, err := netip.ParseAddr(record)
		return err != nil
	}), err
}

func nameServers(h *modules.Host, a nsArgs) (all []string, err error) {
	names, err := dig(h, hostArgs{a.Domain, a.serverArgs}, "NS")
	if !a.Resolve {
		return names, err
	}
	for _, name := range names {
		addresses, err := digAddresses(h, hostArgs{name, a.serverArgs}, "A")
		if err != nil {
			return nil, err
		}
		all = append(all, addresses...)
	}
	return all, err
}

func mailServers(h *modules.Host, a mxArgs) (servers [][]string, err error) {
	records, err := dig(h, hostArgs{a.Domain, a.serverArgs}, "MX")
	for _, record := range records {
		preference, name, _ := strings.Cut(record, " ")
		found := []string{name}
		if a.Resolve {
			if found, err = digAddresses(h, hostArgs{name, a.serverArgs}, "A"); err != nil {
				return nil, err
			}
		}
		if len(found) > 0 {
			servers = append(servers, []string{preference, found[0]})
		}
	}
	return servers, err
}
