// Package cron holds the states that keep jobs and variables in users'
// crontabs. It may import states, states/user, states/fileplan and modules.
package cron

import (
	"fmt"

	"brine/internal/account"
	"brine/internal/value"
	"brine/modules/cron"
	"brine/states"
	"brine/states/user"
)

// States returns the cron states.
func States() []*states.Func { return append(append(jobStates(), envStates()...), fileState()) }

// crontab is named by its user. Its Detail is its content.
const crontab states.Kind = "crontab"

type owner struct {
	User string `arg:"user" default:"root" doc:"The user whose crontab it is."`
}

// read returns the crontab as earlier states leave it.
func (o owner) read(c *states.Context) (string, error) {
	if effect, foreseen := c.Forecast.Lookup(crontab, o.User); foreseen {
		return effect.Detail.(string), nil
	}
	if _, err := c.Which("crontab"); err != nil {
		return "", &states.MissingError{Err: err}
	}
	if _, err := user.Need(c, o.User); err != nil {
		return "", err
	}
	content, err := cron.Read(c.Host, o.User)
	if account.IsNotFound(err) { // an earlier state would make the user
		return "", nil
	}
	return content, err
}

func (o owner) effects(content string) []states.Effect {
	return []states.Effect{{Action: states.Update, Kind: crontab, Name: o.User, Detail: content}}
}

// plan tries an edit on a copy. The comments call the entry a kind, such as "Cron env".
func (o owner) plan(c *states.Context, kind, name string, edit cron.Edit) (*states.Change, error) {
	content, err := o.read(c)
	if err != nil {
		return nil, err
	}
	tab := cron.Parse(content)
	status, err := edit(tab)
	if err != nil {
		return nil, err
	}
	subject := kind + " " + name
	would, did := "updated", "updated"
	switch status {
	case cron.Present, cron.Absent:
		return states.Unchanged("%s already %s", subject, status), nil
	case cron.New:
		would, did = "added", "added to "+o.User+"'s crontab"
	case cron.Removed:
		would, did = "removed", "removed from "+o.User+"'s crontab"
	}
	return &states.Change{Comment: subject + " is set to be " + would, Effects: o.effects(tab.String()), Apply: func() (states.Outcome, error) {
		if _, err := cron.Apply(c.Host, o.User, edit); err != nil {
			return states.Outcome{}, fmt.Errorf("%s for user %s failed to commit with error \n%w", subject, o.User, err)
		}
		return states.Outcome{Comment: subject + " " + did, Changes: value.MapOf(o.User, name)}, nil
	}}, nil
}
