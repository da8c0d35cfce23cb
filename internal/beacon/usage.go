package beacon

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules/procfs"
)

type loadArgs struct {
	Averages *value.Map `arg:"averages,required"`
	OnChange bool       `arg:"onchangeonly"`
	AtStart  bool       `arg:"emitatstartup" default:"True"`
}

// load reports the averages while one is outside its bounds or, with onchangeonly, when one leaves them.
func (b *beacon) load(args loadArgs) error {
	periods := []string{"1m", "5m", "15m"}
	bounds, sides := map[int][]float64{}, map[int]int{}
	for name, given := range args.Averages.All() {
		var pair []float64
		at := slices.Index(periods, value.Str(name))
		if err := function.Convert(&pair, given); err != nil || len(pair) != 2 || at < 0 {
			return fmt.Errorf("averages maps 1m, 5m and 15m to [LOW, HIGH], and not %s to %s", value.Str(name), value.Repr(given))
		}
		bounds[at] = pair
	}
	return b.poll(func() error {
		var info unix.Sysinfo_t
		err := unix.Sysinfo(&info)
		averages, isNews := value.NewMap(3), false
		for at, period := range periods {
			average, side := math.Round(float64(info.Loads[at])/(1<<unix.SI_LOAD_SHIFT)*100)/100, 0
			if pair := bounds[at]; pair != nil && average < pair[0] {
				side = -1
			} else if pair != nil && average > pair[1] {
				side = 1
			}
			last, looked := sides[at]
			isNews = isNews || side != 0 && (!args.OnChange || side != last && (looked || args.AtStart))
			sides[at] = side
			averages.Set(period, value.Float(average))
		}
		if isNews && err == nil {
			b.emit("", averages)
		}
		return err
	})
}

// diskUsage reports each file system whose mount point matches a pattern, while it is at least that full.
func (b *beacon) diskUsage(settings *value.Map) error {
	limits := map[string]float64{}
	for mount, given := range settings.All() {
		limit, err := strconv.ParseFloat(strings.TrimSuffix(value.Str(given), "%"), 64)
		if limits[value.Str(mount)] = limit; err != nil {
			return fmt.Errorf("%s: %s is not a share such as 90%%", value.Str(mount), value.Repr(given))
		}
	}
	return b.poll(func() error {
		mounts, err := procfs.Rows("/proc/self/mounts", 2)
		full := map[string]float64{}
		for _, row := range mounts {
			mount := strings.ReplaceAll(row[1], `\040`, " ")
			for expr, limit := range limits {
				var disk unix.Statfs_t
				if !pattern.MatchWhole(expr, mount) || unix.Statfs(mount, &disk) != nil {
					continue
				}
				used := float64(disk.Blocks - disk.Bfree)
				if share := math.Round(1000*used/max(used+float64(disk.Bavail), 1)) / 10; share >= limit {
					full[mount] = share
				}
			}
		}
		for _, mount := range slices.Sorted(maps.Keys(full)) {
			b.emit("", value.MapOf("diskusage", full[mount], "mount", mount))
		}
		return err
	})
}
