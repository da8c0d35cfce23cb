package grains

import (
	"net/netip"
	"os"
	"slices"
	"testing"

	"brine/internal/config"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func hostWith(t *testing.T, files map[string]string) root {
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, files)
	return root(dir)
}

func grainsOf(t *testing.T, files map[string]string) *value.Map {
	return core(config.New(config.Minion, value.MapOf("id", "web1.example.com")), hostWith(t, files))
}

func expect(t *testing.T, grains *value.Map, want map[string]string) {
	t.Helper()
	for path, want := range want {
		if got, _ := value.Traverse(grains, path, ":"); value.Str(got) != want {
			t.Errorf("%s: got %s, want %s", path, value.Str(got), want)
		}
	}
}

func TestHardware(t *testing.T) {
	expect(t, grainsOf(t, map[string]string{
		"proc/cpuinfo":                   "processor\t: 0\nvendor_id\t: X\nmodel name\t: Fast @ 2GHz\nflags\t: fpu sse\n\nprocessor\t: 1\n",
		"proc/meminfo":                   "MemTotal:        8126464 kB\nSwapTotal:             0 kB\n",
		"proc/cmdline":                   `root=UUID=12 quiet note="a b"`,
		"proc/mdstat":                    "Personalities : [raid1]\nmd1 : active raid1\nmd0 : active raid1\n",
		"sys/class/dmi/id/sys_vendor":    "QEMU\n",
		"sys/class/dmi/id/product_uuid":  "AB-CD\n",
		"sys/block/sda/device/x":         "",
		"sys/block/sda/queue/rotational": "1\n",
		"sys/block/vdb/device/x":         "",
		"sys/block/vdb/queue/rotational": "0\n",
		"sys/block/dm-0/dm/name":         "main--vg-log--files\n",
		"sys/block/dm-0/dm/uuid":         "LVM-abc\n",
		"sbin/lvm":                       "",
		"sys/bus/pci/devices/a/class":    "0x030000\n",
		"sys/bus/pci/devices/a/vendor":   "0x10de\n",
		"sys/bus/pci/devices/a/device":   "0x1eb8\n",
		"usr/share/misc/pci.ids":         "#\n10de  NVIDIA\n\t0001  Old\n\t1eb8  TU104GL\n8086  Intel\n",
	}), map[string]string{
		"num_cpus": "2", "cpu_model": "Fast @ 2GHz", "cpu_flags": "['fpu', 'sse']", "mem_total": "7936", "swap_total": "0",
		"kernelparams": "[('root', 'UUID=12'), ('quiet', None), ('note', 'a b')]",
		"manufacturer": "QEMU", "uuid": "ab-cd", "virtual": "kvm", "virtual_subtype": "None",
		"disks": "['sda']", "ssds": "['vdb']", "mdadm": "['md0', 'md1']", "lvm": "{'main-vg': ['log-files']}",
		"gpus": "[{'vendor': 'nvidia', 'model': 'TU104GL'}]",
	})
}

func TestInitAndContainers(t *testing.T) {
	expect(t, grainsOf(t, map[string]string{
		"run/systemd/system/x": "", "usr/bin/systemctl": "", "proc/1/environ": "TERM=x\x00container=lxc\x00",
		"usr/lib/x86_64-linux-gnu/systemd/libsystemd-shared-252.so": "x\x00+PAM +AUDIT\x00y",
	}), map[string]string{
		"init": "systemd", "systemd": "{'version': '252', 'features': '+PAM +AUDIT'}", "virtual": "container", "virtual_subtype": "LXC",
	})
	expect(t, grainsOf(t, map[string]string{"proc/1/cmdline": "/sbin/tini\x00--\x00app", ".dockerenv": ""}),
		map[string]string{"init": "tini", "virtual_subtype": "Docker"})
	expect(t, grainsOf(t, nil), map[string]string{"init": "unknown", "virtual": "physical", "os": "Linux", "num_cpus": "0"})
}

func TestNetwork(t *testing.T) {
	hostname, _ := os.Hostname()
	expect(t, grainsOf(t, map[string]string{
		"etc/hosts":       "127.0.0.1 localhost\n127.0.1.1 elm.example.org " + hostname + " # us\n",
		"etc/resolv.conf": "nameserver 192.0.2.53 ; ours\nnameserver 2001:db8::53\nsearch a.example b.example\n",
		"proc/net/route":  "Iface Destination Gateway Flags RefCnt Use Metric Mask\neth0 00000000 0A02020A 0003 0 0 0 00000000\n",
	}), map[string]string{
		"host": "elm", "fqdn": "elm.example.org", "domain": "example.org",
		"dns:ip4_nameservers": "['192.0.2.53']", "dns:ip6_nameservers": "['2001:db8::53']", "dns:search:1": "b.example",
		"ip_gw": "True", "ip4_gw": "10.2.2.10", "ip6_gw": "False",
		"ip4_interfaces:lo:0": "127.0.0.1", "hwaddr_interfaces:lo": "00:00:00:00:00:00",
	})
}

func TestInterfaces(t *testing.T) {
	all, err := Interfaces()
	i := slices.IndexFunc(all, func(link Interface) bool { return link.Name == "lo" })
	if err != nil || i < 0 {
		t.Fatal(all, err)
	}
	want := Address{Prefix: netip.MustParsePrefix("127.0.0.1/8"), Label: "lo", Scope: "host"}
	if !slices.Contains(all[i].Addresses, want) {
		t.Errorf("got %+v, want %+v among them", all[i].Addresses, want)
	}
}

// The numbers are those of Python 3.10, with PYTHONHASHSEED=0.
func TestServerID(t *testing.T) {
	c := config.New(config.Minion, value.NewMap(0))
	got := []int{
		serverID(c, "web1.example.com"), serverID(c, "db"),
		serverID(c.With("server_id_use_crc", "crc32"), "web1"), serverID(c.With("server_id_use_crc", "adler32"), "web1"),
	}
	if !slices.Equal(got, []int{1629228531, 676605403, 2678409197, 67371376}) {
		t.Error(got)
	}
}

func TestPickID(t *testing.T) {
	addresses := []netip.Addr{netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("192.0.2.7")}
	for _, c := range []struct {
		full, hostname, hosts string
		addresses             []netip.Addr
		want                  string
	}{
		{"elm.example", "elm", "", addresses, "elm.example"},
		{"localhost.localdomain", "elm", "", addresses, "elm"},
		{"", "localhost", "192.0.2.9 other\n127.0.1.1 oak\n", addresses, "oak"},
		{"", "localhost", "::1 ip6-loopback\n", addresses, "192.0.2.7"},
		{"", "localhost", "", nil, "localhost"},
	} {
		n := newNamer(hostWith(t, map[string]string{"etc/hosts": c.hosts}), c.hostname)
		if got := n.pickID(c.full, c.addresses); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
