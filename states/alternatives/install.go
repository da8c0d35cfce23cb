package alternatives

import (
	"fmt"
	"slices"

	"brine/internal/value"
	"brine/modules/alternatives"
	"brine/states"
	"brine/states/fileplan"
)

func install(c *states.Context, a alternatives.Offer) (*states.Change, error) {
	path := string(a.Path)
	g, err := find(c, a.Named)
	if err != nil {
		return nil, err
	}
	if target, err := fileplan.New(c).Stat(path); err != nil {
		return nil, err
	} else if !target.Exists {
		return nil, states.Missing("Alternative for %s not installed: alternative path %s doesn't exist", a.Name, path)
	}
	if g.Has(path) {
		return states.Unchanged("Alternative %s for %s is already registered", path, a.Name), nil
	}
	g.Link, g.Choices = string(a.Link), append(slices.Clone(g.Choices), alternatives.Choice{Path: path, Priority: a.Priority})
	return &states.Change{
		Comment: fmt.Sprintf("Alternative will be set for %s to %s with priority %d", a.Name, path, a.Priority),
		Effects: effects(a.Named, g),
		Apply: func() (states.Outcome, error) {
			if _, err := alternatives.Install(c.Host, a); err != nil {
				return states.Outcome{}, fmt.Errorf("Alternative for %s not installed: %w", a.Name, err)
			}
			after, err := a.Read()
			comment := fmt.Sprintf("Alternative %s for %s registered with priority %d and not set to default", path, a.Name, a.Priority)
			if after.Current == path {
				comment = fmt.Sprintf("Alternative for %s set to path %s with priority %d", a.Name, path, a.Priority)
			}
			return states.Outcome{Comment: comment, Changes: value.MapOf("name", a.Name, "link", a.Link, "path", path, "priority", a.Priority)}, err
		},
	}, nil
}
