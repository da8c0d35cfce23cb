package grains

import (
	"path"
	"strconv"
	"strings"

	"brine/internal/value"
)

const dmi = "/sys/class/dmi/id/"

var firmwareFiles = []struct{ grain, file string }{
	{"biosversion", "bios_version"},
	{"biosvendor", "bios_vendor"},
	{"biosreleasedate", "bios_date"},
	{"boardname", "board_name"},
	{"productname", "product_name"},
	{"manufacturer", "sys_vendor"},
	{"serialnumber", "product_serial"},
}

func addHardware(grains *value.Map, host root) {
	addGroup(grains, func() *value.Map { return cpu(host.read("/proc/cpuinfo")) }, "num_cpus", "cpu_model", "cpu_flags")
	addGroup(grains, func() *value.Map { return memory(host.read("/proc/meminfo")) }, "mem_total", "swap_total")
	addGroup(grains, func() *value.Map { return gpus(host) }, "num_gpus", "gpus")
	addLazy(grains, "efi", func() bool { return host.has("/sys/firmware/efi/efivars", "/sys/firmware/efi/vars") })
	addLazy(grains, "efi-secure-boot", func() bool {
		return strings.HasSuffix(host.read(host.glob("/sys/firmware/efi/efivars/SecureBoot-*")...), "\x01")
	})
	if !host.has(dmi) {
		return
	}
	for _, f := range firmwareFiles {
		if host.has(dmi + f.file) {
			addLazy(grains, f.grain, func() string { return strings.ToValidUTF8(host.read(dmi+f.file), "\uFFFD") })
		}
	}
	if host.has(dmi + "product_uuid") {
		addLazy(grains, "uuid", func() string { return strings.ToLower(host.read(dmi + "product_uuid")) })
	}
}

func cpu(cpuinfo string) *value.Map {
	count, model, flags := 0, "Unknown", ""
	for key, v := range pairs(cpuinfo, ":") {
		switch key {
		case "processor":
			count++
		case "# processors": // s390x
			count, _ = strconv.Atoi(v)
		case "vendor_id", "model name", "cpu":
			model = v
		case "flags", "Features":
			flags = v
		}
	}
	return value.MapOf("num_cpus", count, "cpu_model", model, "cpu_flags", strings.Fields(flags))
}

func memory(meminfo string) *value.Map {
	mebibytes := map[string]int{}
	for key, v := range pairs(meminfo, ":") {
		kibibytes, _ := strconv.Atoi(strings.TrimSuffix(v, " kB"))
		mebibytes[key] = kibibytes / 1024
	}
	return value.MapOf("mem_total", mebibytes["MemTotal"], "swap_total", mebibytes["SwapTotal"])
}

func gpus(host root) *value.Map {
	const displayClass = "0x03"
	var found []*value.Map
	for _, class := range host.glob("/sys/bus/pci/devices/*/class") {
		if !strings.HasPrefix(host.read(class), displayClass) {
			continue
		}
		vendor := strings.TrimPrefix(host.read(path.Dir(class)+"/vendor"), "0x")
		device := strings.TrimPrefix(host.read(path.Dir(class)+"/device"), "0x")
		names := host.read("/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids")
		found = append(found, value.MapOf("vendor", gpuVendor(vendor), "model", deviceName(names, vendor, device)))
	}
	return value.MapOf("num_gpus", len(found), "gpus", found)
}

func gpuVendor(id string) string {
	switch id {
	case "10de":
		return "nvidia"
	case "1002", "1022":
		return "amd"
	case "8086":
		return "intel"
	case "15ad":
		return "vmware"
	case "102b":
		return "matrox"
	case "1a03":
		return "aspeed"
	}
	return "unknown"
}

// deviceName looks a device up in pci.ids, where it is indented below its vendor.
func deviceName(names, vendor, device string) string {
	_, below, _ := strings.Cut(names, "\n"+vendor+"  ")
	_, below, _ = strings.Cut(below, "\n")
	for line := range strings.Lines(below) {
		if name, found := strings.CutPrefix(line, "\t"+device+"  "); found {
			return strings.TrimSpace(name)
		}
		if line[0] != '\t' && line[0] != '#' {
			break
		}
	}
	return "Device " + device
}
