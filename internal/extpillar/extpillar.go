// Package extpillar reads the setting ext_pillar, and fetches pillar from the
// commands, secret stores and git remotes that it names. It may import modules,
// pillar, vault, gitfs and the packages below them.
package extpillar

import (
	"fmt"
	"sync"

	"brine/internal/config"
	"brine/internal/function"
	"brine/internal/gitfs"
	"brine/internal/json"
	"brine/internal/secret"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/modules"
	"brine/pillar"
)

// fetch returns a source's data for the minion of h, given its pillar so far.
type fetch func(h *modules.Host, soFar *value.Map) (*value.Map, error)

// A kind prepares a source from its entry in the setting.
type kind = function.Func[*config.Config, fetch]

var kinds = sync.OnceValue(func() *function.Registry[*kind] {
	return function.NewRegistry("external pillar", []*kind{
		function.Declare(function.Info{Name: "cmd_yaml"}, commandPrinting(yaml.Load)),
		function.Declare(function.Info{Name: "cmd_json"}, commandPrinting(json.Load)),
		function.Declare(function.Info{Name: "vault", Lacks: []string{"merge_strategy", "merge_lists"}}, vaultSource),
	})
})

// Source is an entry of ext_pillar. Goroutines may share it.
type Source struct {
	name  string
	fetch fetch
	git   *gitfs.Pillar // in place of fetch
}

// New checks the setting. It runs nothing, and adds the git remotes to remotes.
func New(c *config.Config, remotes *gitfs.Remotes) (sources []Source, err error) {
	setting, _ := c.Get("ext_pillar")
	for _, item := range value.Listed(setting) {
		named, _ := item.(*value.Map)
		if named.Len() != 1 {
			return nil, fmt.Errorf("%s: each entry of ext_pillar is one kind with its arguments, as in '- cmd_yaml: inventory %%s'", c.Text("conf_file"))
		}
		key := named.Keys()[0]
		s := Source{name: value.Str(key)}
		if s.name == "git" {
			s.git, err = remotes.AddPillar(named.At(s.name))
		} else {
			s.fetch, err = prepare(c, s.name, named.At(s.name))
		}
		if err != nil {
			return nil, source.Errorf(named.Pos(key), "ext_pillar: %w", err)
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func prepare(c *config.Config, name string, given value.Value) (fetch, error) {
	k, err := kinds().Lookup(name)
	if err != nil {
		return nil, err
	}
	if keywords, isMap := given.(*value.Map); isMap {
		return k.Call(c, function.Args{Keywords: keywords})
	}
	return k.Call(c, function.Args{Positional: value.Listed(given)})
}

// For returns the source as one minion's pillar uses it.
func (s Source) For(h *modules.Host) pillar.External {
	name := "ext_pillar " + s.name
	if s.git != nil {
		return pillar.External{Name: name, Trees: func(pillarenv string) []pillar.Tree { return gitTrees(s.git, h, pillarenv) }}
	}
	return pillar.External{Name: name, Fetch: func(soFar *value.Map) (*value.Map, error) {
		h.MarkImpure()
		return s.fetch(h, soFar)
	}}
}

func markSecret(h *modules.Host, data *value.Map) { h.MarkSecret(secret.Leaves(data)...) }
