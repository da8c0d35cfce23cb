package master

import (
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/value"
	"brine/pillar"
)

func cacheRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "cache.grains", Effect: function.Reads, Example: "'web*'", Doc: "Return the grains that the master trusts."}, cachedGrains),
		declare(function.Info{Name: "cache.pillar", Effect: function.Reads, Example: "'web*'", Doc: "Return each minion's current pillar."}, cachedPillar),
		declare(function.Info{Name: "cache.clear_pillar", Aliases: []string{"pillar.clear_pillar_cache"}, Example: "'web*'",
			Doc: "Drop rendered pillar from memory.\nThis is never needed for a job to see an edit."}, clearPillar),
		declare(function.Info{Name: "cache.clear_grains", Aliases: []string{"cache.clear_all"}, Example: "'web*'",
			Doc: "Drop rendered pillar, and the grains that an operator set but the minion does not report.\n" +
				"Grains that would unlock pillar still need 'salt-key --trust-grains'."}, clearGrains),
		declare(function.Info{Name: "pillar.show_pillar", Effect: function.Reads, Example: "web1",
			Doc: "Render a minion's pillar, and say in full why if that fails."}, showPillar),
	}
}

// eachMatch maps the minions that a target matches to what describe gives for them, unless that is None.
func (o *operator) eachMatch(args targetArgs, describe func(*minion) (value.Value, error)) (*value.Map, error) {
	target, err := o.parseTarget(args.Kind, args.Target, "")
	if err != nil {
		return nil, err
	}
	matches, err := o.resolve(target)
	described := value.NewMap(len(matches))
	for _, found := range matches {
		description, err := describe(found.minion)
		if err = errors.Join(found.undecided, err); err != nil {
			return nil, fmt.Errorf("%s: %s", found.id, detail(err))
		}
		if description != nil {
			described.Set(found.id, description)
		}
	}
	return described, err
}

func cachedGrains(o *operator, args targetArgs) (*value.Map, error) {
	return o.eachMatch(args, func(mn *minion) (value.Value, error) {
		if grains := o.grainsOf(mn, nil); grains != nil {
			return grains, nil
		}
		return nil, nil
	})
}

func cachedPillar(o *operator, args targetArgs) (*value.Map, error) {
	view := o.pillarView()
	return o.eachMatch(args, func(mn *minion) (value.Value, error) {
		pillar, err := o.subject(mn, view, nil).Pillar()
		return value.Of(pillar), err
	})
}

func clearPillar(o *operator, args targetArgs) (bool, error) {
	cleared, err := o.eachMatch(args, func(mn *minion) (value.Value, error) {
		o.clearPillarOf(mn)
		return value.Bool(true), nil
	})
	if err == nil {
		o.partners.dropTheirPillars(cleared.Names())
	}
	return true, err
}

func (m *master) clearPillarOf(mn *minion) {
	mn.facts.Lock()
	defer mn.facts.Unlock()
	m.dropPillars(mn)
}

func clearGrains(o *operator, args targetArgs) (bool, error) {
	if _, err := clearPillar(o, args); err != nil {
		return true, err
	}
	_, err := o.eachMatch(args, func(mn *minion) (value.Value, error) {
		mn.facts.Lock()
		defer mn.facts.Unlock()
		mn.record.Disputed = mn.record.Reported != nil
		return nil, o.settleDispute(mn)
	})
	return true, err
}

type showPillarArgs struct {
	Minion string     `arg:"minion" default:"*" doc:"The id, which need not be accepted."`
	Env    string     `arg:"pillarenv" alias:"saltenv" doc:"The one environment to read."`
	Grains *value.Map `arg:"grains,keywords" doc:"Grains to render with, over the trusted ones."`
}

// grainsByID returns a copy of the trusted grains, which for an id that is not accepted are only that id.
func (o *operator) grainsByID(id string) *value.Map {
	grains := value.MapOf("id", id)
	for _, mn := range o.lookUp([]string{id}) {
		grains.Update(o.grainsOf(mn, nil))
	}
	return grains
}

func showPillar(o *operator, args showPillarArgs) (*value.Map, error) {
	grains := o.grainsByID(args.Minion)
	grains.Update(args.Grains)
	compiled, err := o.render(args.Minion, grains, o.pillarView(), pillar.Request{Env: args.Env})
	if err != nil {
		return nil, errors.New(detail(err))
	}
	return compiled.Data, nil
}
