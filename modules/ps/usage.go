package ps

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/procfs"
	"brine/modules/timezone"
)

type percentArgs struct {
	Interval float64 `arg:"interval" default:"0.1" doc:"Seconds to measure for."`
	PerCPU   bool    `arg:"per_cpu" doc:"Give a figure for each processor."`
}

type bootArgs struct {
	Format string `arg:"time_format" doc:"A format of strftime, in place of seconds since 1970."`
}

func usageFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Reader("ps.virtual_memory", "Say how memory is used, in bytes.", virtualMemory),
		modules.Reader("ps.num_cpus", "Return how many processors are online.", func() (int, error) {
			all, err := loads()
			return len(all) - 1, err
		}),
		modules.Declare(reads("ps.cpu_percent", "Measure how busy the processors are.", "interval=1"), cpuPercent),
		modules.Declare(reads("ps.boot_time", "Return when the host was booted.", ""), func(_ *modules.Host, a bootArgs) (value.Value, error) {
			boot, err := bootTime()
			if a.Format == "" {
				return value.Int(boot), err
			}
			return value.String(strftime.Format(a.Format, time.Unix(boot, 0).In(timezone.Location()))), err
		}),
	}
}

func bootTime() (int64, error) {
	words, err := procfs.Line("/proc/stat", "btime")
	if err != nil {
		return 0, err
	}
	return procfs.Number(words[0]), nil
}

func pause(h *modules.Host, seconds float64) error {
	select {
	case <-h.Ctx.Done():
		return context.Cause(h.Ctx)
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return nil
	}
}

func percent(part, whole int64) float64 {
	return math.Round(1000*float64(max(0, part))/float64(max(1, whole))) / 10
}

// A load is the ticks that a processor has spent since the boot.
type load struct{ busy, total int64 }

// loads returns that of all processors together, and then that of each.
func loads() (all []load, err error) {
	const idle, iowait, guest = 4, 5, 9 // a guest's time is part of the user's
	rows, err := procfs.Rows("/proc/stat", guest)
	for _, row := range rows {
		if strings.HasPrefix(row[0], "cpu") {
			var total int64
			for _, word := range row[1:guest] {
				total += procfs.Number(word)
			}
			all = append(all, load{total - procfs.Number(row[idle]) - procfs.Number(row[iowait]), total})
		}
	}
	return all, err
}

func cpuPercent(h *modules.Host, a percentArgs) (value.Value, error) {
	before, err := loads()
	err = errors.Join(err, pause(h, a.Interval))
	after, afterErr := loads()
	if err = errors.Join(err, afterErr); err != nil {
		return nil, err
	}
	shares := make([]float64, min(len(before), len(after)))
	for i := range shares {
		shares[i] = percent(after[i].busy-before[i].busy, after[i].total-before[i].total)
	}
	if a.PerCPU {
		return value.Of(shares[1:]), nil
	}
	return value.Float(shares[0]), nil
}

func virtualMemory() (*value.Map, error) {
	fields, err := procfs.Fields("/proc/meminfo")
	bytes := map[string]int64{}
	for _, field := range fields {
		bytes[field.Name] = procfs.Number(strings.TrimSuffix(field.Text, " kB")) * 1024
	}
	total, available, free, cached := bytes["MemTotal"], bytes["MemAvailable"], bytes["MemFree"], bytes["Cached"]+bytes["SReclaimable"]
	return value.MapOf("total", total, "available", available, "percent", percent(total-available, total),
		"used", total-free-cached-bytes["Buffers"], "free", free, "active", bytes["Active"], "inactive", bytes["Inactive"],
		"buffers", bytes["Buffers"], "cached", cached, "shared", bytes["Shmem"], "slab", bytes["Slab"]), err
}
