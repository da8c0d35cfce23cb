package timezone_test

import (
	"os"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/timezone"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	if _, err := os.Stat("/usr/share/zoneinfo/Asia/Tokyo"); err != nil {
		testhost.Skip(t, "needs tzdata")
	}
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `mkdir -p /etc/sysconfig; echo 'ZONE="UTC"' >/etc/sysconfig/clock; echo UTC >/etc/timezone; printf '0.1 5 0\n5\nLOCAL\n' >/etc/adjtime`)
		statetest.Check(t, statetest.Case{
			SLS:     "Asia/Tokyo: timezone.system\nonce-more: {timezone.system: [name: Asia/Tokyo]}",
			Folders: []string{"/etc/localtime", "/etc/timezone", "/etc/adjtime", "/etc/sysconfig"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "env -u TZ date +%Z; cat /etc/timezone /etc/sysconfig/clock /etc/adjtime", "JST\nAsia/Tokyo\nZONE=\"Asia/Tokyo\"\n0.1 5 0\n5\nUTC")
			},
			Drift: func(t *testing.T) { testhost.Shell(t, "rm /etc/localtime; cp /usr/share/zoneinfo/UTC /etc/localtime") },
		})
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{timezone.Functions()}}, [][2]string{
			{`{{ salt.timezone.get_zone() }} {{ salt.timezone.get_zonecode() }} {{ salt.timezone.zone_compare('Etc/UTC') }}`, "Asia/Tokyo JST False"},
			{`{{ salt.timezone.set_zone('Asia/Kolkata') }} {{ salt.timezone.get_offset() }}`, "True +0530"},
			{`{{ salt.timezone.set_hwclock('localtime') }} {{ salt.timezone.get_hwclock() }}`, "True localtime"},
		})
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`Mars/Olympus: timezone.system`:           "Can't find a local timezone",
		`Europe: timezone.system`:                 "Can't find a local timezone",
		`../../../etc/localtime: timezone.system`: "Can't find a local timezone",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
