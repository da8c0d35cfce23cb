package shadow

import (
	"errors"
	"strconv"
	"time"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Days is a number of days, or a date as the days since 1970. -1 is none.
type Days int

func (*Days) Takes() string { return "number of days, or YYYY-MM-DD" }

func (d *Days) Bind(v value.Value) error {
	if date, err := time.Parse(time.DateOnly, value.Str(v)); err == nil {
		*d = Days(date.Unix() / (24 * 60 * 60))
		return nil
	}
	if function.Convert((*int)(d), v) != nil || *d < account.Unset {
		return errors.New("expected a number of days, a date such as 2030-12-31, or -1 for none")
	}
	return nil
}

// Age is one of the numbers in a shadow entry.
type Age struct {
	Name   string // of its argument
	option string // of chage
	doc    string
	Field  func(*account.Shadow) *int
}

// Ages lists them all.
var Ages = [...]Age{
	{"date", "--lastday", "the day of a password's last change", func(s *account.Shadow) *int { return &s.LastChange }},
	{"mindays", "--mindays", "the fewest days between changes of a password", func(s *account.Shadow) *int { return &s.Min }},
	{"maxdays", "--maxdays", "the most days between changes of a password", func(s *account.Shadow) *int { return &s.Max }},
	{"inactdays", "--inactive", "the days for which an expired password can still be changed", func(s *account.Shadow) *int { return &s.Inactive }},
	{"warndays", "--warndays", "the days of warning before a password expires", func(s *account.Shadow) *int { return &s.Warn }},
	{"expire", "--expiredate", "the day on which an account expires", func(s *account.Shadow) *int { return &s.Expire }},
}

// Option returns the option for SetAges that sets this number.
func (a Age) Option(days int) string { return a.option + "=" + strconv.Itoa(days) }

// SetAges sets numbers in a user's shadow entry.
func SetAges(h *modules.Host, name string, options ...string) error {
	_, err := h.Exec("chage", append(options, "--", name)...)
	return err
}

type ageArgs struct {
	named
	Days Days `arg:"days,required" alias:"date,mindays,maxdays,inactdays,warndays,expire" doc:"The new number."`
}

func ageingFunctions() (functions []*modules.Func) {
	for _, age := range Ages {
		functions = append(functions, modules.Declare(
			function.Info{Name: "shadow.set_" + age.Name, Doc: "Set " + age.doc + ".", Example: "lena DAYS", Lacks: lacks},
			func(h *modules.Host, a ageArgs) (bool, error) {
				return h.Succeeded(SetAges(h, a.Name, age.Option(int(a.Days))))
			}))
	}
	return functions
}
