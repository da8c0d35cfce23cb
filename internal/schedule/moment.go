package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"brine/internal/value"
)

// moment is a date, or a time of day that comes back each day or each week.
type moment struct {
	at      time.Time
	every   int // days; 0 for a date
	weekday time.Weekday
}

func parseMoment(text string) (m moment, err error) {
	words := strings.Fields(strings.ToUpper(text))
	for day := time.Sunday; day <= time.Saturday && len(words) > 1; day++ {
		if len(words[0]) >= 3 && strings.HasPrefix(strings.ToUpper(day.String()), words[0]) {
			m.every, m.weekday, words = 7, day, words[1:]
		}
	}
	rest := strings.NewReplacer(" AM", "AM", " PM", "PM").Replace(strings.Join(words, " "))
	for _, date := range []string{"", "2006-01-02 ", "2006-01-02T", "1/2/2006 "} {
		for _, clock := range []string{"15:04", "15:04:05", "3PM", "3:04PM", "3:04:05PM", "15:04:05Z07:00", ""} {
			if m.at, err = time.ParseInLocation(strings.TrimSpace(date+clock), rest, time.Local); err == nil && rest != "" {
				if m.every = cmp.Or(m.every, 1); date != "" {
					m.every = 0
				}
				return m, nil
			}
		}
	}
	return m, fmt.Errorf("%q is not a time; write it in quotes, as '17:00', '5:00pm', 'Monday 5:00pm' or '2027-03-01 17:00'", text)
}

// around returns the moment on the day of now, or on the next such weekday.
func (m moment) around(now time.Time) time.Time {
	if m.every == 0 {
		return m.at
	}
	ahead := int(m.weekday-now.Weekday()+7) % m.every
	return time.Date(now.Year(), now.Month(), now.Day()+ahead, m.at.Hour(), m.at.Minute(), m.at.Second(), 0, time.Local)
}

// Next implements cron.Schedule.
func (m moment) Next(after time.Time) time.Time {
	for _, at := range []time.Time{m.around(after), m.around(after.AddDate(0, 0, 1))} {
		if at.After(after) {
			return at
		}
	}
	return time.Time{}
}

// within returns the test of whether a time lies in {start, end}. Such a span may pass midnight.
func within(span *value.Map) (func(time.Time) bool, error) {
	start, startErr := parseMoment(value.Str(span.At("start")))
	end, endErr := parseMoment(value.Str(span.At("end")))
	return func(now time.Time) bool {
		if start.every == 0 || end.every == 0 {
			return !now.Before(start.around(now)) && !now.After(end.around(now))
		}
		return end.Next(now).Before(start.Next(now))
	}, cmp.Or(startErr, endErr)
}

func (j *Job) readRestrictions() (err error) {
	span := func(span *value.Map, wanted bool) {
		if span.Len() > 0 {
			inside, spanErr := within(span)
			j.restrictions, err = append(j.restrictions, func(now time.Time) bool { return inside(now) == wanted }), cmp.Or(err, spanErr)
		}
	}
	limit := func(text string, passes func(now, limit time.Time) bool) {
		if text != "" {
			m, limitErr := parseMoment(text)
			j.restrictions, err = append(j.restrictions, func(now time.Time) bool { return passes(now, m.around(now)) }), cmp.Or(err, limitErr)
		}
	}
	span(j.Range, !value.Truth(j.Range.At("invert")))
	span(j.Skip, false)
	limit(j.After, time.Time.After)
	limit(j.Until, time.Time.Before)
	return err
}

func (j *Job) mayRun(now time.Time) bool {
	return !slices.ContainsFunc(j.restrictions, func(passes func(time.Time) bool) bool { return !passes(now) })
}
