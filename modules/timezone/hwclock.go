package timezone

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"brine/internal/textedit"
	"brine/modules"
	"brine/modules/file"
)

// The third line of adjtime is UTC or LOCAL.
const adjtime = "/etc/adjtime"

type clockArgs struct {
	Clock string `arg:"clock,required" doc:"UTC or localtime."`
}

// HardwareClock returns "UTC" or "localtime".
func HardwareClock() (string, error) {
	content, err := file.Editable(adjtime, true)
	if slices.Contains(textedit.SplitLines(content), "LOCAL") {
		return "localtime", err
	}
	return "UTC", err
}

// SetHardwareClock takes "UTC" or "localtime". Under systemd the clock is converted at once; other init systems do that at shutdown.
func SetHardwareClock(h *modules.Host, clock string) error {
	word, known := map[string]string{"UTC": "UTC", "localtime": "LOCAL"}[clock]
	if !known {
		return fmt.Errorf("the clock must be UTC or localtime, not '%s'", clock)
	}
	if h.Grain("init") == "systemd" {
		_, err := h.Exec("timedatectl", "set-local-rtc", strconv.FormatBool(clock == "localtime"))
		return err
	}
	_, err := file.Editor{Path: adjtime, Create: true}.Run(h, func(content string) (string, error) {
		lines := append(textedit.SplitLines(content), "", "")
		return cmp.Or(lines[0], "0.0 0 0") + "\n" + cmp.Or(lines[1], "0") + "\n" + word + "\n", nil
	})
	return err
}
