// Package firewalld holds the states of firewalld's zones and services. They
// change the permanent configuration, and then reload it. It may import states, toolplan and modules.
package firewalld

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/modules/firewalld"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{present(), service()}
}

// A job collects how one zone or service differs.
type job struct {
	firewalld.Object
	c        *states.Context
	settings map[string][]string
	steps    toolplan.Steps
}

func observe(c *states.Context, object firewalld.Object) (*job, error) {
	j := &job{Object: object, c: c}
	names, err := j.Siblings(c.Host)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(names, j.Name) {
		j.steps.Add(j.Name, names, j.Name, func() error { return j.Create(c.Host) })
		return j, nil
	}
	j.settings, err = j.Settings(c.Host)
	return j, err
}

// A list is a setting that has several items.
type list struct {
	key, heading string // in the changes; in firewalld's description
	add, remove  string // the options
	wanted       []string
	prune        bool
}

func (j *job) planList(l list) {
	old := j.settings[l.heading]
	var options, now []string
	for _, item := range old {
		if l.prune && !holds(l.wanted, item) {
			options = append(options, l.remove+"="+item)
		} else {
			now = append(now, item)
		}
	}
	for _, item := range l.wanted {
		if !holds(now, item) {
			options, now = append(options, l.add+"="+item), append(now, item)
		}
	}
	if options == nil {
		return
	}
	j.steps.Add(l.key, old, now, func() (err error) {
		// One call each: firewall-cmd succeeds if any one of several options does.
		for i := 0; i < len(options) && err == nil; i++ {
			err = j.Change(j.c.Host, options[i])
		}
		return err
	})
}

// holds overlooks quotes and spacing, which firewalld adds to a rich rule.
func holds(items []string, item string) bool {
	words := func(text string) []string {
		return strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(text))
	}
	return slices.ContainsFunc(items, func(other string) bool { return slices.Equal(words(other), words(item)) })
}

func (j *job) reload() error {
	_, err := firewalld.Run(j.c.Host, "--reload")
	return err
}

func (j *job) change() *states.Change {
	if len(j.steps) == 0 {
		return states.Unchanged("'%s' is already in the desired state.", j.Name)
	}
	change := j.steps.Change(fmt.Sprintf("Configuration for '%s' will change.", j.Name), fmt.Sprintf("'%s' was configured.", j.Name))
	configure := change.Apply
	change.Apply = func() (states.Outcome, error) {
		// Also after a failure: the next run would not notice what is stored but not in effect.
		outcome, err := configure()
		return outcome, errors.Join(err, j.reload())
	}
	return change
}
