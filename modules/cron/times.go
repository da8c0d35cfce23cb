package cron

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Times is a schedule, in the order of timeFields.
type Times [len(timeFields)]string

// timeFields holds each field's name, the numbers that "random" picks from, and the highest that cron takes.
var timeFields = [...]struct {
	name                 string
	first, last, highest int
}{{"minute", 0, 59, 59}, {"hour", 0, 23, 23}, {"daymonth", 1, 28, 31}, {"month", 1, 12, 12}, {"dayweek", 0, 6, 7}}

// TimeArgs are the parameters of a schedule.
type TimeArgs struct {
	Minute   string `arg:"minute" doc:"As in a crontab, and * by default. Any of the five can be random, or FIRST:LAST for a random number in that range; it is picked once."`
	Hour     string `arg:"hour" doc:"The hour."`
	DayMonth string `arg:"daymonth" doc:"The day of the month."`
	Month    string `arg:"month" doc:"The month."`
	DayWeek  string `arg:"dayweek" doc:"The day of the week."`
}

// Times returns the schedule, with "" for a field that was not given.
func (a TimeArgs) Times() Times {
	times := Times{a.Minute, a.Hour, a.DayMonth, a.Month, a.DayWeek}
	for i, text := range times {
		times[i] = strings.ToLower(strings.TrimSpace(text))
	}
	return times
}

// settle returns the schedule to write. It keeps what was picked for old, where that still fits.
func (t Times) settle(old Times) (Times, error) {
	for i, text := range t {
		field := timeFields[i]
		first, last, isRange := parseRange(text)
		picked, notNumber := strconv.Atoi(old[i])
		switch {
		case text == "":
			t[i] = "*"
		case text == "random" && old[i] != "" && old[i] != "*", isRange && notNumber == nil && first <= picked && picked <= last:
			t[i] = old[i]
		case text == "random":
			t[i] = strconv.Itoa(field.first + rand.IntN(field.last-field.first+1))
		case isRange:
			t[i] = strconv.Itoa(first + rand.IntN(last-first+1))
		case !isField(text, field.first, field.highest) || i == 0 && !strings.Contains("*~0123456789", text[:1]):
			return t, fmt.Errorf("%q is no valid %s; write it as in a crontab, such as 5, 1-5, 0,30 or */10", text, field.name)
		}
	}
	return t, nil
}

// isField catches what no cron takes. Names and steps are left to crontab, since crons differ in them.
func isField(text string, lowest, highest int) bool {
	for item := range strings.SplitSeq(text, ",") {
		span, _, _ := strings.Cut(item, "/")
		for end := range strings.SplitSeq(span, "-") {
			if n, err := strconv.Atoi(end); err == nil && (n < lowest || n > highest) {
				return false
			}
		}
	}
	return strings.Trim(text, "*,-/~#0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

func parseRange(text string) (first, last int, ok bool) {
	from, to, _ := strings.Cut(text, ":")
	a, errFrom := strconv.ParseUint(from, 10, 8)
	b, errTo := strconv.ParseUint(to, 10, 8)
	return int(min(a, b)), int(max(a, b)), errFrom == nil && errTo == nil
}

// covers says whether each field that t gives describes that of other.
func (t Times) covers(other Times) bool {
	settled, _ := t.settle(other)
	for i := range t {
		if t[i] != "" && settled[i] != other[i] {
			return false
		}
	}
	return true
}
