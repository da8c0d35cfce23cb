package grains

import (
	"path"
	"slices"
	"strings"

	"brine/internal/value"
)

func addStorage(grains *value.Map, host root) {
	addGroup(grains, func() *value.Map { return disks(host) }, "disks", "ssds")
	addLazy(grains, "zfs_support", func() bool { return host.has("/sys/module/zfs") })
	addLazy(grains, "zfs_feature_flags", func() bool { return host.has("/sys/module/zfs/features.pool") })
	addLazy(grains, "transactional", func() bool { return host.has("/usr/sbin/transactional-update") })
	if host.has("/proc/mdstat") {
		addLazy(grains, "mdadm", func() []string { return raidDevices(host.read("/proc/mdstat")) })
	}
	if host.has("/sbin/lvm") {
		addLazy(grains, "lvm", func() map[string][]string { return logicalVolumes(host) })
	}
}

// disks leaves out virtual block devices, which have no device behind them.
func disks(host root) *value.Map {
	byRotation := map[string][]string{}
	for _, device := range host.glob("/sys/block/*/device") {
		block := path.Dir(device)
		rotates := host.read(block + "/queue/rotational")
		byRotation[rotates] = append(byRotation[rotates], path.Base(block))
	}
	return value.MapOf("disks", byRotation["1"], "ssds", byRotation["0"])
}

func raidDevices(mdstat string) []string {
	var devices []string
	for name := range pairs(mdstat, " : ") {
		if strings.HasPrefix(name, "md") {
			devices = append(devices, name)
		}
	}
	slices.Sort(devices)
	return devices
}

// logicalVolumes returns the active volumes of each group. The device mapper
// names one GROUP-VOLUME, with the dashes inside either name doubled.
func logicalVolumes(host root) map[string][]string {
	groups := map[string][]string{}
	for _, mapping := range host.glob("/sys/block/dm-*/dm") {
		// LVM's internal volumes have a suffix after their id.
		if id, isLVM := strings.CutPrefix(host.read(mapping+"/uuid"), "LVM-"); !isLVM || strings.Contains(id, "-") {
			continue
		}
		group, volume, _ := strings.Cut(strings.ReplaceAll(host.read(mapping+"/name"), "--", "/"), "-")
		group = strings.ReplaceAll(group, "/", "-")
		groups[group] = append(groups[group], strings.ReplaceAll(volume, "/", "-"))
		slices.Sort(groups[group])
	}
	return groups
}
