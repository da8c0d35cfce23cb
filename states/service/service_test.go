package service_test

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

func TestRunningAndDead(t *testing.T) {
	underBoth(t, func(t *testing.T, system initSystem) {
		up := sls("demo: {service.running: [enable: True]}")
		up.Verify = func(t *testing.T) { system.expect(t, "running enabled") }
		up.Drift = func(t *testing.T) { call(t, "service.disable", "demo") }
		result := statetest.Check(t, up).Of(t, "demo")
		same(t, result.Comment+value.Repr(result.Changes), "Service demo has been enabled, and is running{'demo': True}")
		same(t, actions(t), "start")

		down := sls("demo: {service.dead: [enable: False]}")
		down.Verify = func(t *testing.T) { system.expect(t, "stopped disabled") }
		down.Drift = func(t *testing.T) { call(t, "service.start", "demo") }
		statetest.Check(t, down)
	})
}

func TestEnabledAndDisabled(t *testing.T) {
	underBoth(t, func(t *testing.T, system initSystem) {
		statetest.Check(t, sls("demo: service.enabled\nagain: {service.enabled: [name: demo]}"))
		system.expect(t, "stopped enabled")
		statetest.Check(t, sls("demo: service.disabled"))
		system.expect(t, "stopped disabled")
	})
}

const watching = `
/run/conf: {file.managed: [contents: "%d"]}
demo: {service.running: [watch: [/run/conf], reload: %t]}`

func TestWatch(t *testing.T) {
	underBoth(t, func(t *testing.T, system initSystem) {
		for i, want := range []string{"start", "reload", system.restart} {
			statetest.Check(t, sls(fmt.Sprintf(watching, i, want == "reload")))
			same(t, actions(t), want)
		}
		write(t, "/run/broken", "")
		fails(t, statetest.Apply(t, sls(fmt.Sprintf(watching, 9, false))).Of(t, "demo"), "Failed to restart the service")
	})
}

func TestModWatch(t *testing.T) {
	underBoth(t, func(t *testing.T, _ initSystem) {
		for _, step := range [][2]string{{"running", "Service started"}, {"running", "Service restarted"}, {"dead", "Service stopped"}, {"dead", "Service is already stopped"}} {
			same(t, statetest.Apply(t, sls("demo: {service.mod_watch: [sfun: "+step[0]+"]}"))[0].Comment, step[1])
		}
	})
}

func TestFailures(t *testing.T) {
	underBoth(t, func(t *testing.T, _ initSystem) {
		write(t, "/run/broken", "")
		c := sls("demo: service.running\nghost: service.running\n--help: service.dead\nslip: {service.dead: [enabled: True]}\ngone: service.dead")
		results := statetest.Apply(t, c)
		fails(t, results.Of(t, "demo"), "Service demo failed to start")
		fails(t, results.Of(t, "ghost"), "The named service ghost is not available")
		fails(t, results.Of(t, "--help"), "is not the name of a service")
		fails(t, results.Of(t, "slip"), `Perhaps "enable"`)
		if gone := results.Of(t, "gone"); gone.Failed || gone.Changed() {
			t.Error(gone)
		}
	})
}

func TestDryRunLooksAhead(t *testing.T) {
	underBoth(t, func(t *testing.T, system initSystem) {
		testhost.Shell(t, "rm "+system.path)
		fails(t, statetest.DryRun(t, sls("demo: service.running"))[0], "is not available")
		if result := statetest.DryRun(t, sls("'true': cmd.run\ndemo: service.running"))[1]; !result.Unknown() {
			t.Error(result)
		}
		c := sls(system.path + ": {file.managed: [source: 'salt://demo', mode: '755']}\ndemo: {service.running: [enable: True]}")
		c.Tree = map[string]string{"demo": system.definition}
		same(t, statetest.DryRun(t, c)[1].Comment, "Service demo is set to start")
		statetest.Check(t, c)
		system.expect(t, "running enabled")
	})
}

func TestFunctions(t *testing.T) {
	underBoth(t, func(t *testing.T, _ initSystem) {
		for _, step := range [][3]string{
			{"available", "demo", "True"}, {"missing", "ghost", "True"}, {"status", "demo", "False"}, {"start", "demo", "True"},
			{"status", "dem?", "{'demo': True}"}, {"force_reload", "demo", "True"}, {"disabled", "demo", "True"},
			{"enable", "demo", "True"}, {"enabled", "demo", "True"}, {"masked", "demo", "False"}, {"stop", "demo", "True"}, {"stop", "ghost", "False"},
		} {
			same(t, step[0]+" "+call(t, "service."+step[0], step[1]), step[0]+" "+step[2])
		}
		for name, want := range map[string]bool{"get_all": true, "get_enabled": true, "get_disabled": false} {
			if got := call(t, "service."+name); strings.Contains(got, "'demo'") != want {
				t.Errorf("%s gave %s", name, got)
			}
		}
	})
}

func TestSignature(t *testing.T) {
	underSysV(t, func(t *testing.T) {
		sysv.install(t)
		same(t, call(t, "service.status", "demo", `^sleep 6\d+$`), "False")
		testhost.Shell(t, "sleep 600 >/dev/null 2>&1 & until grep -qx sleep /proc/$!/comm; do :; done")
		same(t, statetest.Apply(t, sls(`demo: {service.running: [sig: '^sleep 6\d+$']}`))[0].Comment, "The service demo is already running")
	})
}

// Salt reports success here, and does nothing.
func TestSystemdThatDoesNotRunIsNotUsed(t *testing.T) {
	underSysV(t, func(t *testing.T) {
		testhost.Shell(t, "mkdir -p /etc/systemd/system")
		systemd.install(t)
		c := sls("demo: service.running")
		fails(t, statetest.Apply(t, c)[0], "systemd is not running")
		sysv.install(t)
		statetest.Check(t, c)
		sysv.expect(t, "running disabled")

		c.Settings = value.MapOf("providers", value.MapOf("service", "systemd_service"))
		fails(t, statetest.Apply(t, c)[0], "needs systemd")
		fails(t, statetest.Apply(t, sls("demo: service.masked"))[0], "masking not available")
	})
}
