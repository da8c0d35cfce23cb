package status_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/status"
)

func TestFigures(t *testing.T) {
	testhost.Need(t, "w", "who")
	moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{status.Functions()}}, [][2]string{
		{`{{ salt.status.loadavg() | list }} {{ salt.status.nproc() }}`, "['1-min', '5-min', '15-min'] " + testhost.Shell(t, "nproc")},
		{`{{ salt.status.meminfo().MemTotal.values() | join(' ') }}`, testhost.Shell(t, "grep MemTotal /proc/meminfo | tr -s ' ' | cut -d' ' -f2-")},
		{`{{ salt.status.cpustats().btime }} {{ salt.status.cpustats().cpu.idle > 0 }}`, testhost.Shell(t, "sed -n 's/^btime //p' /proc/stat") + " True"},
		{`{{ (salt.status.uptime().since_t - salt.status.cpustats().btime) | abs < 5 }}`, "True"},
		{`{{ salt.status.uptime().users >= salt.status.w() | length }}`, "True"},
		{`{{ salt.status.netdev().lo | length }} {{ salt.status.vmstats().pgfault > 0 }} {{ 'processor' in salt.status.cpuinfo() }}`, "17 True True"},
		{`{{ salt.status.diskstats() | length }}`, testhost.Shell(t, "wc -l </proc/diskstats")},
		{`{{ salt.status.diskusage('/')['/'].total }} {{ '/proc' in salt.status.diskusage('pro?') }}`, testhost.Shell(t, "echo $(($(stat -f -c '%b * %S' /)))") + " True"},
		{`{{ salt.status.version() }} {{ salt.status.time('%Y') }}`, testhost.Shell(t, "echo \"$(cat /proc/version) $(date +%Y)\"")},
	})
}
