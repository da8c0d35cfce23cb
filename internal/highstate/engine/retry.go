package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"brine/internal/function"
	"brine/internal/value"
)

// retryPlan is the global argument retry. Times are in seconds.
type retryPlan struct {
	until           bool
	attempts        int
	interval, splay float64
}

func (c *call) retryPlan() (plan retryPlan, wanted bool) {
	given, _ := c.global("retry")
	options, isMap := given.(*value.Map)
	if !isMap && !value.Truth(given) {
		return plan, false
	}
	plan = retryPlan{until: true, attempts: 2, interval: 30}
	if !isMap && given != value.Bool(true) {
		c.warnAt("retry", "retry takes True or a map with attempts, until, interval and splay; the defaults were used")
	}
	for key, v := range options.All() {
		if err := plan.set(value.Str(key), v); err != nil {
			c.warnAt("retry", "retry: %s was ignored: %v", value.Str(key), err)
		}
	}
	return plan, true
}

func (p *retryPlan) set(key string, v value.Value) (err error) {
	changed := *p
	switch key {
	case "until":
		err = function.Convert(&changed.until, v)
	case "attempts":
		err = function.Convert(&changed.attempts, v)
	case "interval":
		err = function.Convert(&changed.interval, v)
	case "splay":
		err = function.Convert(&changed.splay, v)
	default:
		err = errors.New("expected attempts, until, interval or splay")
	}
	if err == nil && v != nil {
		*p = changed
	}
	return err
}

// retry makes attempts until the state's retry argument is content.
func (c *call) retry(try func() error) {
	if c.hopeless {
		return
	}
	c.attempt(try)
	plan, wanted := c.retryPlan()
	if !wanted || c.hopeless || c.Status == Withheld {
		return
	}
	if c.dry {
		c.Comment += fmt.Sprintf("  The state would be retried every %v seconds (with a splay of up to %v seconds) "+
			"a maximum of %d times or until a result of %s is returned", plan.interval, plan.splay, plan.attempts, value.Str(value.Bool(plan.until)))
		return
	}
	var history strings.Builder
	for made := 1; made < plan.attempts && (c.Status == Succeeded) != plan.until && c.sleep(plan.interval+rand.Float64()*plan.splay); made++ {
		fmt.Fprintf(&history, "Attempt %d: Returned a result of \"%s\", with the following comment: \"%s\"\n",
			made, value.Str(value.Bool(c.Status == Succeeded)), c.Comment)
		c.attempt(try)
	}
	c.Comment = history.String() + c.Comment
}

// sleep says whether the job has lived through the wait.
func (c *call) sleep(seconds float64) bool {
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-c.host.Ctx.Done():
	}
	return c.host.Ctx.Err() == nil
}
