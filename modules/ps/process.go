package ps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/procfs"
)

// ticks is how many of /proc's units of time make a second, on every architecture.
const ticks = 100

// A process is a reading of /proc/PID/stat. Its methods read on, and give zero values once it has ended.
type process struct {
	pid  int
	name string
	stat []string // from the third field on
}

// The places in stat.
const (
	stateField, parentField, userTimeField, systemTimeField = 0, 1, 11, 12
	childUserField, childSystemField, niceField             = 13, 14, 16
	threadsField, startField, waitField                     = 17, 19, 39
)

func readProcess(pid int) (p process, ok bool) {
	text, _ := os.ReadFile(procfs.Of(pid, "stat"))
	// The name may hold blanks and brackets.
	start, end := strings.IndexByte(string(text), '('), strings.LastIndexByte(string(text), ')')
	if start < 0 || end < start {
		return p, false
	}
	p = process{pid, string(text[start+1 : end]), strings.Fields(string(text[end+1:]))}
	return p, len(p.stat) > waitField
}

func processes() (all []process, err error) {
	pids, err := procfs.PIDs()
	for _, pid := range pids {
		if p, running := readProcess(pid); running {
			all = append(all, p)
		}
	}
	return all, err
}

func (p process) number(field int) int64    { return procfs.Number(p.stat[field]) }
func (p process) seconds(field int) float64 { return float64(p.number(field)) / ticks }
func (p process) busy() int64               { return p.number(userTimeField) + p.number(systemTimeField) }

func (p process) commandLine() []string {
	text, _ := os.ReadFile(procfs.Of(p.pid, "cmdline"))
	if len(text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimRight(string(text), "\x00"), "\x00")
}

// fullName completes a name that the kernel has cut to 15 bytes.
func (p process) fullName() string {
	if len(p.name) == 15 {
		if words := p.commandLine(); words != nil && strings.HasPrefix(filepath.Base(words[0]), p.name) {
			return filepath.Base(words[0])
		}
	}
	return p.name
}

// numbers returns the first three on a line of /proc/PID/status, such as the real, effective and saved uid.
func (p process) numbers(label string) (ids []int) {
	words, _ := procfs.Line(procfs.Of(p.pid, "status"), label)
	for _, word := range words[:min(3, len(words))] {
		ids = append(ids, int(procfs.Number(word)))
	}
	return ids
}

func (p process) user() string {
	if uids := p.numbers("Uid:"); uids != nil {
		return account.UserName(uids[0])
	}
	return ""
}

func (p process) link(name string) value.Value {
	if target, err := os.Readlink(procfs.Of(p.pid, name)); err == nil {
		return value.String(target)
	}
	return nil
}

func (p process) status() string {
	return map[string]string{
		"R": "running", "S": "sleeping", "D": "disk-sleep", "T": "stopped", "t": "tracing-stop", "Z": "zombie", "X": "dead", "I": "idle", "P": "parked",
	}[p.stat[stateField]]
}

func (p process) times() *value.Map {
	return value.MapOf("user", p.seconds(userTimeField), "system", p.seconds(systemTimeField),
		"children_user", p.seconds(childUserField), "children_system", p.seconds(childSystemField), "iowait", p.seconds(waitField))
}

func (p process) memory() *value.Map {
	var size, resident, shared, text, lib, data, dirty int
	pages, _ := os.ReadFile(procfs.Of(p.pid, "statm"))
	_, _ = fmt.Sscan(string(pages), &size, &resident, &shared, &text, &lib, &data, &dirty)
	page := os.Getpagesize()
	return value.MapOf("rss", resident*page, "vms", size*page, "shared", shared*page, "text", text*page, "lib", lib*page, "data", data*page, "dirty", dirty*page)
}
