package cron

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Status says what an edit did, in the word that the functions return.
type Status string

// The statuses.
const (
	New     Status = "new"
	Updated Status = "updated"
	Removed Status = "removed"
	Present Status = "present"
	Absent  Status = "absent"
)

// Changed says whether the crontab has to be written.
func (s Status) Changed() bool { return s != Present && s != Absent }

// Edit changes a Tab.
type Edit func(*Tab) (Status, error)

// find knows a job by its identifier, and one that has none by its command.
func (t *Tab) find(wanted Job, fits func(Job) bool) int {
	if at := slices.IndexFunc(t.Jobs, func(j Job) bool { return j.Identifier != "" && j.Identifier == wanted.Identifier && fits(j) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(t.Jobs, func(j Job) bool { return j.Identifier == "" && j.Command == wanted.Command && fits(j) })
}

func (j Job) trimmed() Job {
	j.Command, j.Identifier, j.Special = strings.TrimSpace(j.Command), strings.TrimSpace(j.Identifier), strings.TrimSpace(j.Special)
	return j
}

func (j Job) check() error {
	switch {
	case j.Command == "" || strings.ContainsAny(j.Command+j.Identifier, "\n\x00"):
		return errors.New("a cron job's command and identifier are one line each; put longer commands in a script")
	case j.Special != "" && (j.Special[0] != '@' || len(strings.Fields(j.Special)) != 1):
		return fmt.Errorf("%q is not a special schedule, such as @reboot or @daily", j.Special)
	case j.Comment != nil && strings.Contains(*j.Comment, identifierLabel):
		return errors.New("a comment cannot hold " + identifierLabel)
	}
	return nil
}

// SetJob adds or replaces a job. Without a Comment, it keeps the old one.
func SetJob(wanted Job) Edit {
	return func(t *Tab) (_ Status, err error) {
		job, old := wanted.trimmed(), Job{}
		if err := job.check(); err != nil {
			return "", err
		}
		at := t.find(job, func(Job) bool { return true })
		if at >= 0 {
			old = t.Jobs[at]
		}
		if job.Comment = cmp.Or(job.Comment, old.Comment); job.Comment != nil {
			job.Comment = new(tidyComment(*job.Comment))
		}
		if job.Times, err = job.Times.settle(old.Times); err != nil {
			return "", err
		}
		return put(&t.Jobs, at, job, at >= 0 && job.String() == old.String()), nil
	}
}

// put moves an entry that it replaces to the end, as Salt does.
func put[T any](entries *[]T, at int, entry T, same bool) Status {
	if same {
		return Present
	}
	status := New
	if remove(entries, at) == Removed {
		status = Updated
	}
	*entries = append(*entries, entry)
	return status
}

func remove[T any](entries *[]T, at int) Status {
	if at < 0 {
		return Absent
	}
	*entries = slices.Delete(*entries, at, at+1)
	return Removed
}

// RemoveJob removes a job, if it has as much of a schedule as is given.
func RemoveJob(unwanted Job) Edit {
	return func(t *Tab) (Status, error) {
		return remove(&t.Jobs, t.find(unwanted.trimmed(), func(j Job) bool {
			return unwanted.Times.covers(j.Times) && (unwanted.Special == "" || unwanted.Special == j.Special)
		})), nil
	}
}

func (t *Tab) findVariable(name string) int {
	return slices.IndexFunc(t.Env, func(v Variable) bool { return v.Name == name })
}

// SetVariable adds or replaces a variable.
func SetVariable(name, text string) Edit {
	return func(t *Tab) (Status, error) {
		v := Variable{name, cmp.Or(strings.TrimSpace(text), `""`)}
		if !slices.Equal(Parse(marker+"\n"+v.Name+"="+v.Value).Env, []Variable{v}) {
			return "", fmt.Errorf("cannot set %q: a variable's name is one word, and its value is one line", name)
		}
		at := t.findVariable(name)
		return put(&t.Env, at, v, at >= 0 && t.Env[at] == v), nil
	}
}

// RemoveVariable removes every line that sets a variable.
func RemoveVariable(name string) Edit {
	return func(t *Tab) (Status, error) {
		status := Absent
		for remove(&t.Env, t.findVariable(strings.TrimSpace(name))) == Removed {
			status = Removed
		}
		return status, nil
	}
}
