// Package toolplan holds what the states share that work through a program of
// the host, such as git, pip or psql. It may import states and the packages below it.
package toolplan

import (
	"errors"
	"io/fs"
	"path/filepath"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/process"
	"brine/internal/value"
	"brine/states"
)

// Declare is states.Declare for a state whose program, user, folder or file an earlier state may yet make.
func Declare[A any](info function.Info, observe func(*states.Context, A) (*states.Change, error)) *states.Func {
	return states.Declare(info, func(c *states.Context, a A) (*states.Change, error) {
		change, err := observe(c, a)
		return Excuse(c, change, err)
	})
}

// DeclareClient is Declare for a state that asks a server. A dry run cannot judge it
// while that server, its settings or a login may be yet to come.
func DeclareClient[A any](info function.Info, unreachable func(error) bool, observe func(*states.Context, A) (*states.Change, error)) *states.Func {
	return Declare(info, func(c *states.Context, a A) (*states.Change, error) {
		switch change, err := observe(c, a); {
		case !unreachable(err):
			return change, err
		case c.Forecast.Pending():
			return Unknown(err), nil
		default:
			return nil, &states.MissingError{Err: err}
		}
	})
}

// Excuse turns an error about something that is not there into a *states.MissingError,
// or into "known after apply" if a pending step makes it.
func Excuse(c *states.Context, change *states.Change, err error) (*states.Change, error) {
	kind, name, missing := missingThing(err)
	switch {
	case !missing:
		return change, err
	case c.Forecast.Exists(kind, name, false):
		return Unknown(err), nil
	}
	return nil, &states.MissingError{Err: err}
}

func missingThing(err error) (kind states.Kind, name string, missing bool) {
	if e, is := errors.AsType[*process.NotFoundError](err); is {
		return states.Path, filepath.Clean(e.Program), true
	}
	if e, is := errors.AsType[*process.NoFolderError](err); is {
		return states.Path, filepath.Clean(e.Dir), true
	}
	if e, is := errors.AsType[*account.NotFoundError](err); is {
		return states.User, e.Name, true
	}
	if e, is := errors.AsType[*fs.PathError](err); is && errors.Is(e, fs.ErrNotExist) {
		return states.Path, filepath.Clean(e.Path), true
	}
	return "", "", false
}

// Unknown returns the Change of a state that a dry run cannot judge before an earlier step is taken.
func Unknown(why error) *states.Change {
	return &states.Change{
		Comment: states.KnownAfterApply + ": " + why.Error(), Opaque: true,
		Apply: func() (states.Outcome, error) { return states.Outcome{}, why },
	}
}

// Step is a step whose outcome is known beforehand.
type Step struct {
	Would, Did string
	Predicted  *value.Map
	Changes    *value.Map
	Effects    []states.Effect
	Opaque     bool
}

// By returns the Change that takes the step by calling run.
func (s Step) By(run func() error) *states.Change {
	return &states.Change{
		Comment: s.Would, Predicted: s.Predicted, Effects: s.Effects, Opaque: s.Opaque,
		Apply: func() (states.Outcome, error) {
			if err := run(); err != nil {
				return states.Outcome{}, err
			}
			return states.Outcome{Comment: s.Did, Changes: s.Changes}, nil
		},
	}
}

// Emptying returns the effects of removing the entries of a folder.
func Emptying(dir string, entries []fs.DirEntry) (effects []states.Effect) {
	for _, entry := range entries {
		effects = append(effects, states.Effect{Action: states.Remove, Kind: states.Path, Name: filepath.Join(dir, entry.Name())})
	}
	return effects
}
