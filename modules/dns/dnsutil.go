package dns

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type serialArgs struct {
	Zone   string `arg:"zone" doc:"The zone, if each has a serial number of its own."`
	Update bool   `arg:"update" doc:"Take the next number, and keep it in the grain dnsserial or dnsserial_ZONE."`
}

func dnsutilFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "dnsutil.A", Doc: "List a name's IPv4 addresses, from /etc/hosts or DNS.", Example: "example.org", Effect: function.Reads}, resolve("ip4")),
		modules.Declare(function.Info{Name: "dnsutil.AAAA", Doc: "List a name's IPv6 addresses, from /etc/hosts or DNS.", Example: "example.org", Effect: function.Reads}, resolve("ip6")),
		modules.Declare(function.Info{Name: "dnsutil.serial", Doc: "Return a zone's serial number, of the form YYYYMMDDNN.", Example: "example.org update=True"}, serial),
	}
}

// resolve gives no addresses, and a warning, for a name that cannot be resolved.
func resolve(family string) func(*modules.Host, hostArgs) ([]string, error) {
	return func(h *modules.Host, a hostArgs) (texts []string, _ error) {
		resolver := net.DefaultResolver
		if a.Nameserver != "" {
			resolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(a.Nameserver, "53"))
			}}
		}
		addresses, err := resolver.LookupIP(h.Ctx, family, a.Host)
		if err != nil {
			h.Log.Warn("unable to resolve a name", "name", a.Host, "error", err)
		}
		for _, address := range addresses {
			texts = append(texts, address.String())
		}
		return texts, nil
	}
}

func serial(h *modules.Host, a serialArgs) (string, error) {
	grain := "dnsserial"
	if a.Zone != "" {
		grain += "_" + a.Zone
	}
	stored, next := h.Grain(grain), time.Now().Format("20060102")+"01"
	if stored != "" && !a.Update {
		return stored, nil
	} else if !a.Update {
		return next, nil
	}
	if stored >= next {
		n, err := strconv.ParseUint(stored, 10, 64)
		if err != nil {
			return "", fmt.Errorf("the grain %s is not a number: %w", grain, err)
		}
		next = strconv.FormatUint(n+1, 10)
	}
	_, err := h.Call("grains.setval", function.Positional(grain, value.String(next)))
	return next, err
}
