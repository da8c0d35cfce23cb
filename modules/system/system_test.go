package system_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/system"
)

var setup = moduletest.Setup{Functions: [][]*modules.Func{system.Functions()}}

func TestShutdownArguments(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		// The real program must not run, so echo takes its place.
		testhost.Shell(t, `mkdir /tmp/stand-in; printf '#!/bin/sh\necho "$@"\n' >/tmp/stand-in/shutdown; chmod +x /tmp/stand-in/shutdown`)
		t.Setenv("PATH", "/tmp/stand-in")
		if path, _ := moduletest.NewHost(t, setup).Which("shutdown"); path != "/tmp/stand-in/shutdown" {
			t.Fatalf("shutdown is %s", path)
		}
		moduletest.Templates(t, setup, [][2]string{
			{`{{ salt.system.reboot() }}, {{ salt.system.shutdown(5) }}, {{ salt.system.reboot('23:30') }}`, "-r now, -h 5, -r 23:30"},
			{`{{ salt.system.reboot('-c') }}`, "error: at_time must be"},
		})
	})
}

func TestRename(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `printf '# testhost\n127.0.1.1  testhost testhost2\n' >/etc/hosts`)
		moduletest.Templates(t, setup, [][2]string{
			{`{{ salt.system.set_computer_name('a b') }}`, "error: is no host name"},
			{`{{ salt.system.set_computer_name('mill') }} {{ salt.system.get_computer_name() }}`, "True mill"},
		})
		testhost.Expect(t, "cat /etc/hostname /etc/hosts", "mill\n# testhost\n127.0.1.1  mill testhost2")
	})
}

func TestOffsets(t *testing.T) {
	moduletest.Templates(t, setup, [][2]string{
		{`{{ salt.system.get_system_date_time('1300')[:10] > salt.system.get_system_date_time('-1200')[:10] }}`, "True"},
		{`{{ salt.system.get_system_time('east') }}`, "error: Invalid UTC offset"},
	})
}
