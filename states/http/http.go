// Package http holds the states that check the answer to an HTTP request. It may import states and modules.
package http

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/modules/http"
	"brine/states"
)

type queryArgs struct {
	Name       string   `arg:"name,required" doc:"An http:// or https:// URL."`
	Match      *string  `arg:"match" doc:"Text that the body must hold."`
	MatchType  string   `arg:"match_type" default:"string" doc:"string, or pcre if match is a regular expression."`
	Status     []string `arg:"status" doc:"The status code that must come, or a list of those that may."`
	StatusType string   `arg:"status_type" default:"string" doc:"string or list, or pcre if status is a regular expression."`
	WaitFor    *float64 `arg:"wait_for" doc:"Seconds for which to repeat the request. For wait_for_successful_query, the default is 300."`
	Interval   float64  `arg:"request_interval" default:"1" doc:"Seconds between requests."`
	http.Request
}

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{
		declare("http.query", "Send an HTTP request, and fail unless the answer is as expected.", 0),
		declare("http.wait_for_successful_query", "Repeat an HTTP request until the answer is as expected.", 300),
	}
}

func declare(name, doc string, waitFor float64) *states.Func {
	return states.Declare(function.Info{
		Name: name, Doc: doc + "\n\nA dry run sends nothing, since a request may change anything.", Lacks: http.Lacks,
		Example: "- name: http://localhost:8080/health\n- status: 200",
	}, func(c *states.Context, a queryArgs) (*states.Change, error) {
		switch {
		case a.Match == nil && len(a.Status) == 0:
			return nil, errors.New("Either match text (match) or a status code (status) is required.")
		case a.MatchType != "string" && a.MatchType != "pcre":
			return nil, errors.New("match_type must be string or pcre")
		case !slices.Contains([]string{"string", "list", "pcre"}, a.StatusType):
			return nil, errors.New("status_type must be string, list or pcre")
		}
		return &states.Change{Comment: "A request would be sent to " + fetch.Redact(a.Name), Apply: func() (states.Outcome, error) {
			return a.query(c, *cmp.Or(a.WaitFor, &waitFor))
		}}, nil
	})
}

func (a queryArgs) query(c *states.Context, waitFor float64) (states.Outcome, error) {
	var verdict verdict
	err := http.Repeat(c.Host, waitFor, a.Interval, func() (bool, error) {
		answer, err := a.Ask(c.Host, a.Name)
		if err == nil {
			verdict, err = a.judge(answer)
		}
		return !verdict.failed, err
	})
	comment := strings.Join(verdict.sentences, " ")
	if err == nil && verdict.failed {
		err = errors.New(comment)
	}
	return states.Outcome{Comment: comment}, err
}

type verdict struct {
	sentences []string
	failed    bool
}

func (v *verdict) note(subject string, found bool) {
	if found {
		v.sentences = append(v.sentences, subject+" was found.")
	} else {
		v.sentences, v.failed = append(v.sentences, subject+" was not found."), true
	}
}

func (a queryArgs) judge(answer *value.Map) (v verdict, err error) {
	if answer.Has("error") {
		return verdict{[]string{"The request failed: " + value.Str(answer.At("error"))}, true}, nil
	}
	if a.Match != nil {
		expr, kind := *a.Match, "pattern"
		if a.MatchType == "string" {
			expr, kind = pattern.Escape(expr), "text"
		}
		found, err := textedit.Occurs(expr, 0, value.Str(answer.At("body")))
		if err != nil {
			return v, err
		}
		v.note(`Match `+kind+` "`+*a.Match+`"`, found)
	}
	switch status := value.Str(answer.At("status")); {
	case len(a.Status) == 0:
	case a.StatusType == "pcre":
		expr := strings.Join(a.Status, "|")
		var found bool
		found, err = textedit.Occurs(expr, 0, status)
		v.note(`Status pattern "`+expr+`"`, found)
	case slices.Contains(a.Status, status):
		v.note("Status "+status, true)
	default:
		v.note("Status "+strings.Join(a.Status, " or "), false)
		v.sentences = append(v.sentences, "The status was "+status+".")
	}
	return v, err
}
