package output

import (
	"fmt"
	"strconv"
	"strings"

	"brine/internal/value"
)

// summary adds up a state run.
type summary struct {
	succeeded, pending, failed int
	changed, warned            int
	serial, longestParallel    float64 // milliseconds
}

func (t *summary) count(s state) {
	switch {
	case s.failed():
		t.failed++
	case s.pending():
		t.pending++
	default:
		t.succeeded++
	}
	if s.changed {
		t.changed++
	}
	if s.Has("__parallel__") {
		t.longestParallel = max(t.longestParallel, s.number("duration"))
	} else {
		t.serial += s.number("duration")
	}
}

func (p *page) summary(host string, t summary) {
	passed, total := t.succeeded+t.pending, t.succeeded+t.pending+t.failed
	columns := len("Succeeded: ")
	if total > 0 {
		columns += len(strconv.Itoa(max(t.succeeded, t.pending, t.failed, t.warned)))
	}
	tally := func(c color, label, count string) {
		p.row(0, c, fmt.Sprintf("%s: %*s", label, columns-len(label)-2, count))
	}
	failureColor := cyan
	if t.failed > 0 {
		failureColor = red
	}
	dashes := strings.Repeat("-", columns)
	p.row(0, cyan, "\nSummary for ", host, "\n", dashes)
	tally(green, "Succeeded", strconv.Itoa(passed))
	p.changeCounts(t)
	tally(failureColor, "Failed", strconv.Itoa(t.failed))
	if p.Percent && total > 0 {
		tally(green, "Success %", percent(passed, total))
		tally(failureColor, "Failure %", percent(t.failed, total))
	}
	if t.warned > 0 {
		tally(lightRed, "Warnings", strconv.Itoa(t.warned))
	}
	p.row(0, cyan, dashes, fmt.Sprintf("\nTotal states run: %*d", columns-7, total))
	if !p.HideTimes {
		took, unit := t.serial+t.longestParallel, "ms"
		if took > 999 {
			took, unit = took/1000, "s"
		}
		p.row(0, cyan, fmt.Sprintf("Total run time: %*.3f %s", columns-5, took, unit))
	}
}

func (p *page) changeCounts(t summary) {
	if t.pending+t.changed == 0 {
		return
	}
	p.text(" (")
	if t.pending > 0 {
		p.colored(lightYellow, "unchanged=", strconv.Itoa(t.pending))
	}
	if t.pending > 0 && t.changed > 0 {
		p.text(", ")
	}
	if t.changed > 0 {
		p.colored(green, "changed=", strconv.Itoa(t.changed))
	}
	p.text(")")
}

func percent(part, total int) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2f", float64(part)/float64(total)*100), 64)
	return value.Repr(value.Float(rounded))
}
