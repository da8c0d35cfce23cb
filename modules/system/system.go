// Package system stops and restarts the host, tells its time, and names it. It may import modules and the packages below it.
package system

import (
	"fmt"
	"os"
	"strings"
	"time"

	"brine/internal/function"
	"brine/modules"
	"brine/modules/timezone"
)

type atArgs struct {
	At string `arg:"at_time" doc:"Minutes to wait, or a time such as 23:30."`
}

type offsetArgs struct {
	Offset string `arg:"utc_offset" doc:"An offset such as -0500, in place of the host's time zone."`
}

// Functions returns the system functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "system.reboot", Doc: "Restart the host.", Example: "5"}, shutdown("-r")),
		modules.Declare(function.Info{Name: "system.shutdown", Doc: "Shut the host down.", Example: "5"}, shutdown("-h")),
		modules.Declare(function.Info{Name: "system.poweroff", Doc: "Switch the host off."},
			func(h *modules.Host, _ modules.NoArgs) (string, error) { return h.Exec("poweroff") }),
		modules.Declare(function.Info{Name: "system.halt", Doc: "Halt the host."},
			func(h *modules.Host, _ modules.NoArgs) (string, error) { return h.Exec("halt") }),
		clock("system.get_system_date_time", "Return the date and the time.", time.DateTime),
		clock("system.get_system_date", "Return the date.", "Mon 01/02/2006"),
		clock("system.get_system_time", "Return the time.", "03:04:05 PM"),
		modules.Reader("system.get_computer_name", "Return the host's name.", os.Hostname),
		modules.Declare(function.Info{
			Name: "system.set_computer_name", Aliases: []string{"network.mod_hostname"}, Example: "web1",
			Doc: "Rename the host, also in /etc/hostname and /etc/hosts.",
		}, rename),
	}
}

func shutdown(flag string) func(*modules.Host, atArgs) (string, error) {
	return func(h *modules.Host, a atArgs) (string, error) {
		if a.At == "" {
			a.At = "now"
		}
		if a.At != "now" && strings.Trim(a.At, "+:0123456789") != "" {
			return "", fmt.Errorf("at_time must be minutes or a time such as 23:30, not '%s'", a.At)
		}
		report, err := h.Output(modules.Command{Args: []string{"shutdown", flag, a.At}, MergeStderr: true})
		return strings.TrimSpace(report), err
	}
}

func clock(name, doc, layout string) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Effect: function.Reads}, func(_ *modules.Host, a offsetArgs) (string, error) {
		if a.Offset == "" {
			return timezone.Now().Format(layout), nil
		}
		if a.Offset[0] != '-' {
			a.Offset = "+" + strings.TrimPrefix(a.Offset, "+")
		}
		there, err := time.Parse("-0700", a.Offset)
		if err != nil {
			return "", fmt.Errorf("Invalid UTC offset '%s': write it as -0500 or +0130", a.Offset)
		}
		_, seconds := there.Zone()
		return time.Now().In(time.FixedZone("", seconds)).Format(layout), nil
	})
}
