package alternatives

import (
	"fmt"
	"slices"

	"brine/internal/value"
	"brine/modules/alternatives"
	"brine/states"
)

func remove(c *states.Context, a alternatives.Candidate) (*states.Change, error) {
	path := string(a.Path)
	g, err := find(c, a.Named)
	switch {
	case err != nil:
		return nil, err
	case !g.Has(path) && g.Current != "":
		return states.Unchanged("Alternative for %s is set to it's default path %s", a.Name, g.Current), nil
	case !g.Has(path):
		return states.Unchanged("Alternative for %s doesn't exist", a.Name), nil
	}
	g.Manual = g.Manual && g.Current != path
	g.Choices = slices.DeleteFunc(slices.Clone(g.Choices), func(choice alternatives.Choice) bool { return choice.Path == path })
	return &states.Change{
		Comment: fmt.Sprintf("Alternative for %s will be removed", a.Name), Effects: effects(a.Named, g),
		Apply: func() (states.Outcome, error) {
			if _, err := alternatives.Remove(c.Host, a); err != nil {
				return states.Outcome{}, err
			}
			after, err := a.Read()
			comment := fmt.Sprintf("Alternative for %s removed", a.Name)
			if after.Current == "" {
				return states.Outcome{Comment: comment, Changes: value.MapOf("path", nil)}, err
			}
			return states.Outcome{Comment: comment + ". Falling back to path " + after.Current, Changes: value.MapOf("path", after.Current)}, err
		},
	}, nil
}
