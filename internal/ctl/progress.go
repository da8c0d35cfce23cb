package ctl

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"brine/internal/output"
	"brine/pubsub"
)

// progress is the last line of a terminal while a job is slow. A nil one shows nothing.
type progress struct {
	terminal *os.File
	next     time.Time // when to draw again
	shown    bool
	steps    map[string]string
}

func newProgress(terminal *os.File) *progress {
	return &progress{terminal: terminal, next: time.Now().Add(2 * idleInterval), steps: map[string]string{}}
}

const eraseLine = "\r\x1b[K"

func (p *progress) clear() {
	if p != nil && p.shown {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = false
	}
}

func (p *progress) setStep(minion, step string) {
	if p != nil {
		p.steps[minion] = step
	}
}

func (p *progress) draw(t *tally, answered, failed, missing int) {
	if p == nil || time.Now().Before(p.next) || len(t.open) == 0 {
		return
	}
	p.next, p.shown = time.Now().Add(idleInterval/2), true
	width, _, _ := term.GetSize(int(p.terminal.Fd()))
	line := []rune(p.line(t, answered, failed, missing))
	if width > 1 {
		line = line[:min(len(line), width-1)]
	}
	fmt.Fprint(p.terminal, eraseLine+string(line))
}

func (p *progress) line(t *tally, answered, failed, missing int) string {
	const named = 3
	running := slices.DeleteFunc(slices.Sorted(maps.Keys(t.open)), func(minion string) bool { return t.statuses[minion] == pubsub.Queued })
	line := fmt.Sprintf("%d of %d answered, %d running, %d failed, %d not connected", answered, len(t.statuses), len(running), failed, missing)
	for _, minion := range running[:min(len(running), named)] {
		line += " | " + strings.TrimSuffix(minion+": "+p.steps[minion], ": ")
	}
	return strings.Join(strings.Fields(output.Escape(line)), " ")
}
