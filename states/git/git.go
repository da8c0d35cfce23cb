// Package git holds the states of repositories and of git's configuration. None
// discards local work unless an argument says so, and looking writes nothing.
// It may import states, toolplan, modules/git and the packages below them.
package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/process"
	"brine/internal/value"
	"brine/modules/file"
	"brine/modules/git"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{latestState(), clonedState(), detachedState(), presentState(), configSetState(), configUnsetState()}
}

// step is one thing that is done to a repository.
type step struct {
	would, did string
	changes    *value.Map
	effects    []states.Effect
	run        func() error
	// then, if set, gives the steps that can be known only after this one.
	then func() ([]step, error)
}

// changeOf returns the Change that takes steps in turn. It may bring any files, so it is opaque.
func changeOf(steps []step, idle string) *states.Change {
	if len(steps) == 0 {
		return states.Unchanged("%s", idle)
	}
	change := &states.Change{Predicted: value.NewMap(0), Opaque: true}
	var would []string
	for _, s := range steps {
		would = append(would, s.would)
		change.Predicted.Update(s.changes)
		change.Effects = append(change.Effects, s.effects...)
	}
	change.Comment = sentences(would)
	change.Apply = func() (states.Outcome, error) {
		done := progress{changes: value.NewMap(0)}
		err := done.take(steps)
		if err != nil && len(done.said) > 0 {
			err = fmt.Errorf("%w\n\nChanges already made: %s", err, sentences(done.said))
		}
		return states.Outcome{Comment: sentences(done.said), Changes: done.changes}, err
	}
	return change
}

type progress struct {
	said    []string
	changes *value.Map
}

// take takes steps. Those after one with a "then" were only a guess, which it replaces.
func (p *progress) take(steps []step) error {
	for _, s := range steps {
		if err := s.run(); err != nil {
			return err
		}
		if s.did != "" {
			p.said = append(p.said, s.did)
		}
		p.changes.Update(s.changes)
		if s.then != nil {
			rest, err := s.then()
			if err != nil {
				return err
			}
			return p.take(rest)
		}
	}
	return nil
}

func sentences(parts []string) string {
	if len(parts) > 1 {
		return strings.Join(parts, ". ") + "."
	}
	return strings.Join(parts, "")
}

// moved is the change of one thing. What is "" is None.
func moved(key, old, now string) *value.Map {
	orNone := func(text string) value.Value {
		if text == "" {
			return nil
		}
		return value.String(text)
	}
	return value.MapOf(key, value.MapOf("old", orNone(old), "new", orNone(now)))
}

func short(id string) string { return id[:min(len(id), 7)] }

// exists says whether a repository would be there.
func exists(c *states.Context, r git.Repo, bare bool) bool {
	return r.Exists(bare) && !removed(c, r.Dir)
}

func removed(c *states.Context, path string) bool { return !c.Forecast.Exists(states.Path, path, true) }

// makeRoom returns the step that empties a folder, if it needs one and force allows it. The argument's name goes in the error.
func makeRoom(c *states.Context, dir string, force bool, argument, key string) ([]step, error) {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) || removed(c, dir) || err == nil && len(entries) == 0:
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("Target '%s' exists and is not a folder that can be read, cannot proceed: %w", dir, err)
	case !force:
		return nil, fmt.Errorf("Target '%s' exists, is non-empty and is not a git repository. Set the '%s' option to True to remove this directory's contents and proceed", dir, argument)
	}
	return []step{{
		would: fmt.Sprintf("The contents of %s would be deleted", dir), did: fmt.Sprintf("The contents of %s were deleted", dir),
		changes: value.MapOf(key, true), effects: toolplan.Emptying(dir, entries), run: func() error {
			for _, entry := range entries {
				if err := file.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
					return err
				}
			}
			return nil
		},
	}}, nil
}

func checkTarget(target string) error {
	if !filepath.IsAbs(target) || filepath.Clean(target) == "/" {
		return fmt.Errorf("target '%s' is not an absolute path below /", target)
	}
	return nil
}

// missingIfRefused is for a remote or a repository that git cannot read, and that an earlier state may yet provide.
func missingIfRefused(err error) error {
	if _, failed := errors.AsType[*process.ExitError](err); failed {
		return &states.MissingError{Err: err}
	}
	return err
}
