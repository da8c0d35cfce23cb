// Package status reports the host's load and counters, mostly from /proc. It may import modules and the packages below it.
package status

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/moby/sys/mountinfo"
	"github.com/ncruces/go-strftime"
	"golang.org/x/sys/unix"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/procfs"
	"brine/modules/ps"
	"brine/modules/timezone"
)

type timeArgs struct {
	Format string `arg:"format" default:"%A, %d. %B %Y %I:%M%p" doc:"A format of strftime."`
}

type pidArgs struct {
	Sig string `arg:"sig,required" doc:"A regular expression to search for in command lines."`
}

type usageArgs struct {
	Selectors []string `arg:"args,variadic" doc:"Paths, and globs for types of file system. Without any, all mounts."`
}

// Functions returns the status functions.
func Functions() []*modules.Func {
	reads := func(name, doc, example string) function.Info {
		return function.Info{Name: name, Doc: doc, Example: example, Effect: function.Reads}
	}
	return append(counters(),
		modules.Reader("status.loadavg", "Return the load averages.", loadavg),
		modules.Reader("status.nproc", "Return how many processors the minion may use.", func() (int, error) { return runtime.NumCPU(), nil }),
		modules.Reader("status.version", "Return the kernel's version line.", func() (string, error) {
			text, err := os.ReadFile("/proc/version")
			return strings.TrimSpace(string(text)), err
		}),
		modules.Declare(reads("status.time", "Return the local time.", "%H:%M"),
			func(_ *modules.Host, a timeArgs) (string, error) {
				return strftime.Format(a.Format, timezone.Now()), nil
			}),
		modules.Declare(reads("status.uptime", "Say how long the host has been up, and how many are logged in.", ""), uptime),
		modules.Declare(reads("status.w", "Say who is logged in, and what they do.", ""), sessions),
		modules.Declare(reads("status.pid", "Return the ids of matching processes, one on each line.", "sshd"), pid),
		modules.Declare(reads("status.diskusage", "Say how many bytes file systems have, and how many are free.", "/ ext?"), diskUsage),
	)
}

func loadavg() (*value.Map, error) {
	text, err := os.ReadFile("/proc/loadavg")
	var one, five, fifteen float64
	if err == nil {
		_, err = fmt.Sscan(string(text), &one, &five, &fifteen)
	}
	return value.MapOf("1-min", one, "5-min", five, "15-min", fifteen), err
}

func uptime(h *modules.Host, _ modules.NoArgs) (*value.Map, error) {
	const day = 24 * 3600
	text, err := os.ReadFile("/proc/uptime") // in a container, unlike sysinfo(2), it may tell the container's
	if err != nil {
		return nil, err
	}
	whole, _, _ := strings.Cut(string(text), ".")
	seconds := procfs.Number(whole)
	boot := time.Now().UTC().Add(-time.Duration(seconds) * time.Second)
	logins, err := h.Exec("who")
	return value.MapOf("seconds", seconds, "since_iso", boot.Format("2006-01-02T15:04:05.000000"), "since_t", boot.Unix(),
		"days", seconds/day, "time", fmt.Sprintf("%d:%d", seconds%day/3600, seconds%3600/60), "users", strings.Count(logins, "\n")), err
}

// sessions counts on --from to leave out the column of remote hosts, which w shows by default.
func sessions(h *modules.Host, _ modules.NoArgs) (all []*value.Map, err error) {
	report, err := h.Exec("w", "--no-header", "--from")
	for line := range strings.Lines(report) {
		if w := strings.Fields(line); len(w) >= 6 {
			all = append(all, value.MapOf("idle", w[3], "jcpu", w[4], "login", w[2], "pcpu", w[5], "tty", w[1], "user", w[0], "what", strings.Join(w[6:], " ")))
		}
	}
	return all, err
}

func pid(_ *modules.Host, a pidArgs) (string, error) {
	pids, err := ps.Search{Pattern: a.Sig, Full: true, Regexp: true}.Find()
	lines := make([]string, len(pids))
	for i, pid := range pids {
		lines[i] = strconv.Itoa(pid)
	}
	return strings.Join(lines, "\n"), err
}

func diskUsage(_ *modules.Host, a usageArgs) (*value.Map, error) {
	mounts, err := mountinfo.GetMounts(nil)
	paths := slices.DeleteFunc(slices.Clone(a.Selectors), func(selector string) bool { return !strings.HasPrefix(selector, "/") })
	for _, m := range mounts {
		if len(a.Selectors) == 0 || slices.ContainsFunc(a.Selectors, func(glob string) bool { return pattern.Match(glob, m.FSType) }) {
			paths = append(paths, m.Mountpoint)
		}
	}
	usage := value.NewMap(len(paths))
	for _, path := range paths {
		var s unix.Statfs_t
		if unix.Statfs(path, &s) == nil {
			usage.Set(path, value.MapOf("available", s.Bavail*uint64(s.Frsize), "total", s.Blocks*uint64(s.Frsize)))
		}
	}
	return usage, err
}
