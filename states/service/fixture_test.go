package service_test

import (
	"os"
	"strings"
	"testing"

	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/service"
	"brine/modules/service/servicetest"
	"brine/states/statetest"
)

// script notes each action in /run/log. The service runs while /run/demo.up exists, and cannot start while /run/broken does.
const script = `#!/bin/sh
### BEGIN INIT INFO
# Provides: demo
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
[ "$1" = status ] || echo "$1" >>/run/log
case $1 in
  start | restart) rm -f /run/demo.up; [ ! -e /run/broken ] && touch /run/demo.up ;;
  stop) rm -f /run/demo.up ;;
  *) [ -e /run/demo.up ] ;;
esac
`

const unit = `[Unit]
StartLimitIntervalSec=0
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/local/bin/demo start
ExecStop=/usr/local/bin/demo stop
ExecReload=/usr/local/bin/demo reload
[Install]
WantedBy=multi-user.target
`

// initSystem is what the suite must know of one.
type initSystem struct {
	path, definition string // of the service demo
	restart          string // as the log shows one
	enabled          string // a pattern for the link that starts it at boot
}

var (
	sysv    = initSystem{"/etc/init.d/demo", script, "restart", "/etc/rc2.d/S??demo"}
	systemd = initSystem{"/etc/systemd/system/demo.service", unit, "stop start", "/etc/systemd/system/multi-user.target.wants/demo.service"}
)

func underSysV(t *testing.T, test func(t *testing.T)) {
	testhost.Need(t, "service", "update-rc.d")
	testhost.Run(t, test)
}

// underBoth runs a test under each init system, with the service demo stopped and disabled.
func underBoth(t *testing.T, test func(t *testing.T, system initSystem)) {
	t.Run("sysv", func(t *testing.T) { underSysV(t, func(t *testing.T) { test(t, sysv.install(t)) }) })
	t.Run("systemd", func(t *testing.T) { underSystemd(t, func(t *testing.T) { test(t, systemd) }) })
}

func underSystemd(t *testing.T, test func(t *testing.T)) {
	servicetest.UnderSystemd(t, func(t *testing.T) {
		systemd.install(t)
		test(t)
	})
}

func (s initSystem) install(t *testing.T) initSystem {
	write(t, "/usr/local/bin/demo", script)
	write(t, s.path, s.definition)
	return s
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func (s initSystem) expect(t *testing.T, want string) {
	t.Helper()
	same(t, testhost.Shell(t, `[ -e /run/demo.up ] && printf running || printf stopped; [ -L `+s.enabled+` ] && echo ' enabled' || echo ' disabled'`), want)
}

// actions returns and empties the log.
func actions(t *testing.T) string {
	return testhost.Shell(t, "touch /run/log; xargs </run/log; rm /run/log")
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func fails(t *testing.T, result statetest.Result, comment string) {
	t.Helper()
	if !result.Failed || result.Changed() || !strings.Contains(result.Comment, comment) {
		t.Errorf("want a failure without changes that says %q, got %s", comment, result)
	}
}

func sls(text string) statetest.Case {
	return statetest.Case{SLS: text, Grains: value.MapOf("os_family", "Debian"), Folders: []string{"/etc/systemd", "/etc/rc2.d", "/run/log"}}
}

// call returns a function's result as Python prints it, or its error.
func call(t *testing.T, name string, args ...any) string {
	h := moduletest.NewHost(t, moduletest.Setup{Grains: value.MapOf("os_family", "Debian"), Functions: [][]*modules.Func{service.Functions()}})
	result, err := h.Evaluate(name, function.Positional(args...))
	if err != nil {
		return err.Error()
	}
	return value.Repr(result)
}
