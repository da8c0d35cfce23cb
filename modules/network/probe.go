package network

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

type connectArgs struct {
	Host    string  `arg:"host,required" doc:"A name or an address."`
	Port    string  `arg:"port" doc:"A number or a service's name."`
	Proto   string  `arg:"proto" default:"tcp" doc:"tcp or udp. A UDP port must answer a datagram."`
	Timeout float64 `arg:"timeout" default:"5" doc:"Seconds to wait."`
	Family  string  `arg:"family" doc:"Only ipv4 or only ipv6."`
}

type pingArgs struct {
	Host    string      `arg:"host,required" doc:"A name or an address."`
	Timeout value.Value `arg:"timeout" doc:"Seconds to wait for an answer."`
	Boolean bool        `arg:"return_boolean" doc:"Return whether the host answered, not ping's report."`
}

type verdict struct {
	Result  bool   `value:"result"`
	Comment string `value:"comment"`
}

func probes() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "network.connect", Doc: "Try to connect to a port.", Example: "db.example 5432", Effect: function.Reads}, connect),
		modules.Declare(function.Info{Name: "network.ping", Doc: "Send a host four pings.", Example: "db.example", Effect: function.Reads}, ping),
	}
}

func connect(h *modules.Host, a connectArgs) (verdict, error) {
	family, known := map[string]string{"": "ip", "ipv4": "ip4", "ipv6": "ip6"}[a.Family]
	switch {
	case !known || a.Proto != "tcp" && a.Proto != "udp":
		return verdict{}, fmt.Errorf("proto must be tcp or udp and family ipv4 or ipv6, not '%s' and '%s'", a.Proto, a.Family)
	case a.Host == "":
		return verdict{false, "Required argument, host, is missing."}, nil
	case a.Port == "":
		return verdict{false, "Required argument, port, is missing."}, nil
	}
	ctx, cancel := context.WithTimeout(h.Ctx, time.Duration(a.Timeout*float64(time.Second)))
	defer cancel()
	where := fmt.Sprintf("on %s port %s", a.Proto, a.Port)
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, family, a.Host)
	if err != nil {
		return verdict{false, fmt.Sprintf("Unable to resolve host %s %s", a.Host, where)}, nil
	}
	address := addresses[0].Unmap()
	if a.reach(ctx, address) != nil {
		return verdict{false, fmt.Sprintf("Unable to connect to %s (%s) %s", a.Host, address, where)}, nil
	}
	return verdict{true, fmt.Sprintf("Successfully connected to %s (%s) %s", a.Host, address, where)}, nil
}

func (a connectArgs) reach(ctx context.Context, address netip.Addr) error {
	connection, err := new(net.Dialer).DialContext(ctx, a.Proto, net.JoinHostPort(address.String(), a.Port))
	if err != nil {
		return err
	}
	defer connection.Close()
	if a.Proto == "tcp" {
		return nil
	}
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	if _, err = connection.Write([]byte("ping")); err == nil {
		_, err = connection.Read(make([]byte, 256))
	}
	return err
}

func ping(h *modules.Host, a pingArgs) (value.Value, error) {
	args := []string{"ping", "-c", "4"}
	if value.Truth(a.Timeout) {
		args = append(args, "-W", value.Str(a.Timeout))
	}
	result, err := h.Run(modules.Command{Args: append(args, "--", a.Host), MergeStderr: true})
	if a.Boolean {
		return value.Bool(result.Status == 0), err
	}
	return value.String(strings.TrimSpace(result.Stdout)), err
}
