package network

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/procfs"
)

type familyArgs struct {
	Family string `arg:"family" doc:"Only inet or only inet6."`
}

type route struct {
	Family      string `value:"addr_family"`
	Destination string `value:"destination"`
	Gateway     string `value:"gateway"`
	Netmask     string `value:"netmask"`
	Flags       string `value:"flags"`
	Interface   string `value:"interface"`
}

func routeFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "network.routes", Doc: "List the routes.", Effect: function.Reads}, routes),
		modules.Declare(function.Info{Name: "network.default_route", Doc: "List the default routes.", Effect: function.Reads},
			func(h *modules.Host, a familyArgs) ([]route, error) {
				all, err := routes(h, a)
				return slices.DeleteFunc(all, func(r route) bool { return r.Netmask != "0.0.0.0" && r.Destination != "::/0" }), err
			}),
		modules.Reader("network.arp", "Map the neighbours' hardware addresses to their IPv4 addresses.", arp),
	}
}

func routes(_ *modules.Host, a familyArgs) ([]route, error) {
	switch a.Family {
	case "inet":
		return routes4()
	case "inet6":
		return routes6()
	case "":
		v4, err4 := routes4()
		v6, err6 := routes6()
		return append(v4, v6...), errors.Join(err4, err6)
	}
	return nil, fmt.Errorf("Invalid address family %s: use inet or inet6", a.Family)
}

func routes4() (found []route, err error) {
	const device, destination, gateway, flags, mask = 0, 1, 2, 3, 7
	rows, err := procfs.Table("/proc/net/route", mask+1)
	for _, row := range rows {
		found = append(found, route{
			"inet", nativeAddress(row[destination]).String(), nativeAddress(row[gateway]).String(),
			nativeAddress(row[mask]).String(), flagLetters(row[flags]), row[device],
		})
	}
	return found, err
}

func routes6() (found []route, err error) {
	const destination, length, gateway, flags, device = 0, 1, 4, 8, 9
	rows, err := procfs.Rows("/proc/net/ipv6_route", device+1)
	for _, row := range rows {
		if hexNumber(row[flags])&unix.RTF_REJECT == 0 {
			network := netip.PrefixFrom(hexAddress(row[destination]), int(hexNumber(row[length])))
			found = append(found, route{"inet6", network.String(), hexAddress(row[gateway]).String(), "", flagLetters(row[flags]), row[device]})
		}
	}
	return found, unlessAbsent(err)
}

// unlessAbsent forgives a missing table: a kernel without IPv6 has none.
func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func flagLetters(word string) (letters string) {
	flags := hexNumber(word)
	if flags&unix.RTF_REJECT != 0 {
		return "!"
	}
	for i, flag := range []uint64{unix.RTF_UP, unix.RTF_GATEWAY, unix.RTF_HOST, unix.RTF_DYNAMIC, unix.RTF_MODIFIED} {
		if flags&flag != 0 {
			letters += "UGHDM"[i : i+1]
		}
	}
	return letters
}

func hexNumber(word string) uint64 {
	n, _ := strconv.ParseUint(word, 16, 64) // the kernel wrote it
	return n
}

func hexAddress(word string) netip.Addr {
	bytes, _ := hex.DecodeString(word)
	address, _ := netip.AddrFromSlice(bytes)
	return address
}

// nativeAddress reads an address that is written as 32-bit words in the host's byte order.
func nativeAddress(word string) netip.Addr {
	bytes := hexAddress(word).AsSlice()
	for part := range slices.Chunk(bytes, 4) {
		binary.NativeEndian.PutUint32(part, binary.BigEndian.Uint32(part))
	}
	address, _ := netip.AddrFromSlice(bytes)
	return address
}

func arp() (*value.Map, error) {
	const address, flags, hardware = 0, 2, 3
	rows, err := procfs.Table("/proc/net/arp", hardware+1)
	neighbours := value.NewMap(len(rows))
	for _, row := range rows {
		if answered := row[flags] != "0x0"; answered {
			neighbours.Set(row[hardware], value.String(row[address]))
		}
	}
	return neighbours, err
}
