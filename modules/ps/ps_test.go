package ps_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/ps"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{ps.Functions()}}

func TestProcesses(t *testing.T) {
	testhost.Need(t, "ps")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "cp /bin/sleep '/tmp/a (rather) long name'")
		sleeper := exec.CommandContext(t.Context(), "/tmp/a (rather) long name", "600")
		if err := sleeper.Start(); err != nil {
			t.Fatal(err)
		}
		pid := fmt.Sprint(sleeper.Process.Pid)
		own := setup
		own.Pillar = value.MapOf("pid", sleeper.Process.Pid)
		moduletest.Templates(t, own, [][2]string{
			{`{{ salt.ps.pgrep('(rather) long name') }} {{ salt.ps.pgrep('rather', user='bin') }} {{ salt.ps.pgrep('name 600') }}`, "[" + pid + "] None None"},
			{`{{ salt.ps.pgrep('name 60+$', 'root', True, True) }} {{ pillar.pid in salt.ps.get_pid_list() }}`, "[" + pid + "] True"},
			{`{{ salt.ps.proc_info(pillar.pid, ['cmdline', 'ppid', 'uids']) }}`, fmt.Sprintf("{'cmdline': ['/tmp/a (rather) long name', '600'], 'ppid': %d, 'uids': [0, 0, 0]}", os.Getpid())},
			{`{{ salt.ps.proc_info(pillar.pid, ['environ']) }}`, "error: invalid attr name 'environ'"},
			{`{{ salt.ps.psaux('long name')[2] }} {{ salt.ps.top(2, 0) | map(attribute='user') | list }}`, "1 occurence(s). ['root', 'root']"},
			{`{{ salt.ps.pkill('(rather) long name', signal=0) }}`, "{'killed': [" + pid + "]}"},
			{`{{ salt.ps.pkill('', signal=0) }}`, "error: would match every process"},
			{`{{ salt.ps.kill_pid(0, 0) }}`, "error: not the id of a process"},
			{`{{ salt.ps.kill_pid(pillar.pid) }}`, "True"},
		})
		if err := sleeper.Wait(); fmt.Sprint(err) != "signal: terminated" {
			t.Error(err)
		}
		moduletest.Templates(t, own, [][2]string{{`{{ salt.ps.kill_pid(pillar.pid, 0) }}`, "False"}})
	})
}

func TestUsage(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.ps.num_cpus() }} {{ salt.ps.cpu_percent(0, True) | length == salt.ps.num_cpus() }}`, testhost.Shell(t, "getconf _NPROCESSORS_ONLN") + " True"},
		{`{{ 0 <= salt.ps.cpu_percent(0.05) <= 100 }} {{ salt.ps.boot_time() }}`, "True " + testhost.Shell(t, "sed -n 's/^btime //p' /proc/stat")},
		{`{{ salt.ps.virtual_memory().total // 1024 }}`, testhost.Shell(t, "grep MemTotal /proc/meminfo | tr -dc 0-9")},
	})
}
