// Package top reads the top files of a state or pillar tree and says which SLS
// files they give to a minion; and it finds the file of an SLS name. It may
// import targeting, render, fileserver and the packages below them.
package top

import (
	"slices"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/targeting"
)

// Selection is what the top files give to one minion, in order.
type Selection []Environment

// Environment is the part of a Selection that comes from one environment.
type Environment struct {
	Name  string
	Items []Item
}

// Item is a name in a top file. It may be a glob, and may come more than once.
type Item struct {
	Name          string
	Pos           source.Pos
	IgnoreMissing bool // in a pillar top file only
}

// Value gives the names by environment, as state.show_top does.
func (s Selection) Value() *value.Map {
	byEnv := value.NewMap(len(s))
	for _, env := range s {
		byEnv.Set(env.Name, value.Of(env.Names()))
	}
	return byEnv
}

// Names returns the names of the items.
func (e Environment) Names() []string {
	names := make([]string, len(e.Items))
	for i, item := range e.Items {
		names[i] = item.Name
	}
	return names
}

func (s *Selection) add(env string, items ...Item) {
	i := slices.IndexFunc(*s, func(e Environment) bool { return e.Name == env })
	if i < 0 {
		i, *s = len(*s), append(*s, Environment{Name: env})
	}
	(*s)[i].Items = append((*s)[i].Items, items...)
}

// matches says whether a rule's target picks the minion that r renders for.
func (rule rule) matches(r *render.Renderer) (bool, error) {
	target, err := targeting.Parse(rule.kind(), rule.target, TargetOptions(r.Config, r.Host))
	if err != nil {
		return false, &source.Error{Pos: rule.pos, Err: err}
	}
	return target.Match(targeting.Minion{ID: r.Config.Text("id"), Grains: r.Host.Grains, Pillar: r.Host.Pillar})
}

// RangeFunction is the execution function that expands a range. Going through it
// tells the job that what it renders depends on a service, and must not be cached.
const RangeFunction = "match.range_hosts"

// TargetOptions returns the node groups and the ranges that targets in a tree may refer to.
func TargetOptions(c *config.Config, host render.Host) targeting.Options {
	return targeting.Options{Nodegroups: c.Map("nodegroups"), Range: func(expression string) ([]string, error) {
		hosts, err := host.Evaluate(RangeFunction, function.Positional(expression))
		return value.Strs(value.Listed(hosts)), err
	}}
}
