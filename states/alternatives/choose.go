package alternatives

import (
	"fmt"

	"brine/internal/value"
	"brine/modules/alternatives"
	"brine/states"
)

func set(c *states.Context, a alternatives.Candidate) (*states.Change, error) {
	path := string(a.Path)
	g, err := find(c, a.Named)
	switch {
	case err != nil:
		return nil, err
	case g.Current == path:
		return states.Unchanged("Alternative for %s already set to %s", a.Name, path), nil
	case !g.Has(path):
		return nil, states.Missing("Alternative %s for %s doesn't exist", path, a.Name)
	}
	g.Manual, g.Current = true, path
	return &states.Change{
		Comment: fmt.Sprintf("Alternative for %s will be set to path %s", a.Name, path), Effects: effects(a.Named, g),
		Apply: func() (states.Outcome, error) {
			if _, err := alternatives.Set(c.Host, a); err != nil {
				return states.Outcome{}, err
			}
			return states.Outcome{Comment: fmt.Sprintf("Alternative for %s set to path %s", a.Name, path), Changes: value.MapOf("path", path)}, nil
		},
	}, nil
}

func auto(c *states.Context, a alternatives.Named) (*states.Change, error) {
	g, err := find(c, a)
	switch {
	case err != nil:
		return nil, err
	case len(g.Choices) == 0:
		return nil, states.Missing("Alternative for %s doesn't exist", a.Name)
	case !g.Manual:
		return states.Unchanged("%s already in auto mode", a.Name), nil
	}
	g.Manual = false
	return &states.Change{
		Comment: fmt.Sprintf("%s will be put in auto mode", a.Name), Effects: effects(a, g),
		Apply: func() (states.Outcome, error) {
			report, err := alternatives.Auto(c.Host, a)
			if err != nil {
				return states.Outcome{}, err
			}
			return states.Outcome{Changes: value.MapOf("result", report)}, nil
		},
	}, nil
}
