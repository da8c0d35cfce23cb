package targeting

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"brine/internal/value"
)

func compileTerm(expr Expr) (node, error) {
	n := node{term: Expr{Kind: expr.Kind, Pattern: expr.Pattern, Delimiter: expr.Delimiter, Names: expr.Names}}
	var err error
	switch expr.Kind {
	case Glob, PCRE:
		var matches textTest
		matches, err = idTest(expr)
		n.test = func(f facts) (bool, error) { return matches(f.id) }
	case List:
		ids := setOf(expr.Names)
		n.test = func(f facts) (bool, error) { return ids[f.id], nil }
	case Range:
		hosts := setOf(expr.Names)
		n.needs = needsGrains
		n.test = func(f facts) (bool, error) {
			fqdn, _ := f.grains.At("fqdn").(value.String)
			return hosts[f.id] || hosts[string(fqdn)], nil
		}
	case IPCIDR:
		n.needs = needsGrains
		n.test, err = subnetTest(expr.Pattern)
	case Grain, GrainPCRE, GrainExact:
		var splits splits
		splits, err = compileNested(expr)
		n.needs = needsGrains
		n.test = func(f facts) (bool, error) { return splits.match(f.grains) }
	case Pillar, PillarPCRE, PillarExact:
		var splits splits
		splits, err = compileNested(expr)
		n.needs = needsPillar
		n.test = func(f facts) (bool, error) { return splits.match(f.pillar) }
	default:
		err = fmt.Errorf("a resolved target has no term of the kind '%s'", expr.Kind)
	}
	return n, err
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func subnetTest(text string) (func(facts) (bool, error), error) {
	subnet, err := parseSubnet(text)
	if err != nil {
		return nil, err
	}
	grain := "ipv6"
	if subnet.Addr().Is4() {
		grain = "ipv4"
	}
	inSubnet := func(item value.Value) bool {
		address, err := netip.ParseAddr(value.Str(item))
		return err == nil && subnet.Contains(address.WithZone(""))
	}
	return func(f facts) (bool, error) {
		return slices.ContainsFunc(value.Listed(f.grains.At(grain)), inSubnet), nil
	}, nil
}

// parseSubnet reads an address, alone or with a prefix length or a netmask.
func parseSubnet(text string) (netip.Prefix, error) {
	host, length, hasLength := strings.Cut(text, "/")
	if address, err := netip.ParseAddr(host); err == nil && !hasLength {
		return address.Prefix(address.BitLen())
	}
	if mask, err := netip.ParseAddr(length); err == nil && mask.Is4() {
		if ones, bits := net.IPMask(mask.AsSlice()).Size(); bits != 0 {
			length = strconv.Itoa(ones)
		}
	}
	subnet, err := netip.ParsePrefix(host + "/" + length)
	switch {
	case err != nil:
		return subnet, fmt.Errorf("'%s' is neither an IP address nor a subnet such as 10.0.0.0/24", text)
	case subnet != subnet.Masked():
		return subnet, fmt.Errorf("the subnet '%s' has host bits set; did you mean %s?", text, subnet.Masked())
	}
	return subnet, nil
}
