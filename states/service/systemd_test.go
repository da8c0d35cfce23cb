package service_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"brine/internal/testhost"
	"brine/modules/service/servicetest"
	"brine/states/statetest"
)

func TestMasks(t *testing.T) {
	underSystemd(t, func(t *testing.T) {
		testhost.Shell(t, "mv /etc/systemd/system/demo.service /lib/systemd/system")
		for _, runtime := range []bool{false, true} {
			statetest.Check(t, sls(fmt.Sprintf("demo: {service.masked: [runtime: %t]}", runtime)))
			same(t, call(t, "service.masked", "demo", runtime), "True")
			fails(t, statetest.Apply(t, sls("demo: service.running"))[0], "masked")
			statetest.Check(t, sls(fmt.Sprintf("demo: {service.unmasked: [runtime: %t]}", runtime)))
		}
		same(t, call(t, "service.mask", "demo"), "True")
		statetest.Check(t, sls("demo: {service.running: [unmask: True, enable: True]}"))
		systemd.expect(t, "running enabled")
	})
}

func TestChangedUnitFileIsRead(t *testing.T) {
	underSystemd(t, func(t *testing.T) {
		statetest.Check(t, sls("demo: service.running"))
		for _, step := range [][2]string{{"[]", "start"}, {"[watch: [unit]]", "stop start"}} {
			c := sls("unit: {file.managed: [name: " + systemd.path + ", source: 'salt://unit']}\ndemo: {service.running: " + step[0] + "}")
			c.Tree = map[string]string{"unit": unit + "[Unit]\nDescription=" + step[1] + "\n"}
			statetest.Check(t, c)
			same(t, testhost.Shell(t, "systemctl show --value -p Description demo"), step[1])
			same(t, actions(t), step[1])
		}
	})
}

func TestUnchangedServiceCostsOneCommand(t *testing.T) {
	underSystemd(t, func(t *testing.T) {
		c := sls("demo: {service.running: [enable: True]}")
		statetest.Check(t, c)
		write(t, "/usr/local/sbin/systemctl", "#!/bin/sh\necho $1 >>/run/calls\nexec /bin/systemctl \"$@\"\n")
		t.Setenv("PATH", "/usr/local/sbin:"+os.Getenv("PATH"))
		statetest.Apply(t, c)
		same(t, testhost.Shell(t, "cat /run/calls"), "show")
	})
}

func TestOtherKindsOfUnit(t *testing.T) {
	underSystemd(t, func(t *testing.T) {
		write(t, "/etc/systemd/system/many@.service", unit)
		write(t, "/etc/systemd/system/demo.timer", "[Timer]\nOnActiveSec=1d\n[Install]\nWantedBy=multi-user.target\n")
		write(t, "/etc/systemd/system/static.service", "[Service]\nExecStart=/bin/sleep 600\n")
		write(t, "/etc/init.d/old", strings.ReplaceAll(script, "demo", "old"))
		const names = "all: {service.%s: [names: [many@one, demo.timer, static, old], enable: %t]}"
		statetest.Check(t, sls(fmt.Sprintf(names, "running", true)))
		same(t, call(t, "service.get_running"), "['init.scope', 'static']")
		same(t, call(t, "service.get_enabled"), "['demo.timer', 'old']")
		if shown := call(t, "service.show", "static"); !strings.Contains(shown, "'ExecStart': {'path': '/bin/sleep'") {
			t.Error(shown)
		}
		statetest.Check(t, sls(fmt.Sprintf(names, "dead", false)))
	})
}

const minionVariable = "BRINE_TEST_MINION"

func TestMinionRestartsItsOwnService(t *testing.T) {
	if os.Getenv(minionVariable) != "" {
		actAsMinion(t)
		return
	}
	underSystemd(t, func(t *testing.T) {
		write(t, "/etc/systemd/system/minion.service",
			fmt.Sprintf("[Service]\nEnvironment=%s=1\nExecStart=%s -test.run=%s\n", minionVariable, os.Args[0], t.Name()))
		testhost.Shell(t, "systemctl start minion")
		servicetest.Eventually(t, "the minion has finished its job, and started again", func() bool {
			log, _ := os.ReadFile("/run/log")
			return string(log) == "Service restarted\nlater state\nThe service minion is already running\nlater state\n"
		})
	})
}

// actAsMinion runs a job, which ends with the test, and then lives on as a daemon does.
func actAsMinion(t *testing.T) {
	t.Cleanup(func() { time.Sleep(time.Minute) })
	results := statetest.Apply(t, sls(`
/run/conf: {file.managed: [contents: new]}
minion: {service.running: [watch: [/run/conf]]}
sleep 0.3; echo later state: cmd.run`))
	testhost.Shell(t, fmt.Sprintf("printf '%%s\\n' '%s' '%s' >>/run/log", results[1].Comment, results[2].Changes.At("stdout")))
}
