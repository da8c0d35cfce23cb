package schedule

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

func load(t *testing.T, text string) *value.Map {
	t.Helper()
	v, err := yaml.Load(source.Text{Content: text})
	if err != nil {
		t.Fatal(err)
	}
	return v.(*value.Map)
}

func TestNext(t *testing.T) {
	monday := time.Date(2027, 1, 4, 12, 0, 0, 0, time.Local)
	for timing, want := range map[string]string{
		"minutes: 1, seconds: 30":                   "2027-01-04 12:01:30",
		"cron: '*/15 * * * *'":                      "2027-01-04 12:15:00",
		"cron: '0 3 * * 7'":                         "2027-01-10 03:00:00",
		"when: 5:00pm":                              "2027-01-04 17:00:00",
		"when: ['Mon 11am', 'Friday 8:30 AM']":      "2027-01-08 08:30:00",
		"when: Monday 11am":                         "2027-01-11 11:00:00",
		"when: '2026-01-01 10:00'":                  "0001-01-01 00:00:00",
		"once: '2027-02-01T01:02:03'":               "2027-02-01 01:02:03",
		"once: 1.2.27, once_fmt: '%-d.%-m.%y'":      "2027-02-01 00:00:00",
		"when: teatime":                             "is not a time",
		"hours: 1, cron: '* * * * *'":               "only one of",
		"cron: '* *'":                               "cron: expected exactly 5 fields",
		"seconds: 1, splay: {start: 5, end: 1}":     "smaller one first",
		"seconds: 1, returner: mysql":               "does not support",
		"seconds: 1, range: {start: 8am, end: tea}": "is not a time",
	} {
		var got string
		if job, err := Parse("j", load(t, "{function: f, "+timing+"}"), nil); err != nil {
			got = err.Error()
		} else {
			got = job.Next(monday).Format(time.DateTime)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s", timing, got)
		}
	}
}

func TestRunsInADay(t *testing.T) {
	for timing, want := range map[string]int32{
		"hours: 1":                     24,
		"hours: 1, run_on_start: True": 25,
		"hours: 1, splay: 30":          24,
		"hours: 1, enabled: False":     0,
		"minutes: 6":                   120, // a run takes ten minutes
		"minutes: 6, maxrunning: 2":    240,
		"cron: '7 * * * *', range: {start: 10pm, end: 2am}":             4,
		"cron: '7 * * * *', skip_during_range: {start: 10pm, end: 2am}": 20,
	} {
		synctest.Test(t, func(t *testing.T) {
			var runs atomic.Int32
			clock := &Clock{Ctx: t.Context(), Log: slog.New(slog.DiscardHandler), Run: func(*Job) { runs.Add(1); time.Sleep(10 * time.Minute) }}
			for range 11 { // setting the same schedule again keeps its rhythm
				clock.Set(load(t, "j: {function: f, "+timing+"}"))
				time.Sleep(131 * time.Minute)
			}
			clock.Set(nil)
			if time.Sleep(24 * time.Hour); runs.Load() != want {
				t.Errorf("%s: %d runs", timing, runs.Load())
			}
		})
	}
}
