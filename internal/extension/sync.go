package extension

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/extension/synced"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
)

// SyncArgs are the arguments of the saltutil.sync_* functions and states.
type SyncArgs struct {
	Saltenv   []string    `arg:"saltenv" doc:"The environments to take code from, with commas between them. The default is those that the top file gives to the minion, or base."`
	Refresh   bool        `arg:"refresh" default:"True" doc:"Work out the custom grains again, even if their code has not changed."`
	Whitelist value.Value `arg:"extmod_whitelist" doc:"Take only these modules: names with commas between them, or a map from kinds to lists."`
	Blacklist value.Value `arg:"extmod_blacklist" doc:"Leave out these modules, given in the same way."`
}

// update is how the synced code differs from the state tree.
type update struct {
	h       *modules.Host
	tree    synced.Tree
	plans   []*synced.Plan
	refresh bool
}

func (a SyncArgs) plan(h *modules.Host, kinds ...synced.Kind) (*update, error) {
	envs, err := a.envs(h)
	if err != nil {
		return nil, err
	}
	u := &update{h: h, tree: synced.Tree{Files: h.Files, Envs: envs}, refresh: a.Refresh && slices.Contains(kinds, synced.Grains)}
	if err := u.tree.Prefetch(kinds...); err != nil {
		return nil, err
	}
	for _, kind := range kinds {
		allowed, limited := namesOf(a.Whitelist, h.Config.Map("extmod_whitelist"), kind)
		refused, _ := namesOf(a.Blacklist, h.Config.Map("extmod_blacklist"), kind)
		plan, err := u.tree.Plan(h.Config, kind, func(name string) bool {
			return (!limited || slices.Contains(allowed, name)) && !slices.Contains(refused, name)
		})
		if err != nil {
			return nil, fmt.Errorf("cannot sync %s: %w", kind.InTree(), err)
		}
		u.plans = append(u.plans, plan)
	}
	return u, nil
}

func (a SyncArgs) envs(h *modules.Host) ([]string, error) {
	if envs := splitCommas(a.Saltenv); envs != nil {
		return envs, nil
	}
	// With one environment, a top file that needs the code cannot stand in its way.
	if envs, err := h.Files.Envs(); err != nil || len(envs) == 1 && h.Config.Text("saltenv") == "" {
		return envs, err
	}
	forTop := *h
	forTop.Config = h.Minion.MasterSettings(h.Config)
	selection, err := top.States(forTop.Renderer())
	if err != nil {
		return nil, fmt.Errorf("Unable to render top file(s); give saltenv to do without: %w", err)
	}
	if len(selection) == 0 {
		return []string{h.Saltenv}, nil
	}
	return envsOf(selection), nil
}

func envsOf(selection top.Selection) (envs []string) {
	for _, env := range selection {
		envs = append(envs, env.Name)
	}
	return envs
}

// namesOf returns what an argument, or else its setting, lists for a kind, and whether it has such a list.
func namesOf(argument value.Value, byKind *value.Map, kind synced.Kind) ([]string, bool) {
	list, given := argument, argument != nil
	if m, isMap := argument.(*value.Map); isMap {
		list, given = m.Get(string(kind))
	} else if !given {
		list, given = byKind.Get(string(kind))
	}
	return splitCommas(value.Strs(value.Listed(list))), given
}

func splitCommas(lists []string) (names []string) {
	for _, list := range lists {
		names = append(names, strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return names
}

func (u *update) differs() bool { return slices.ContainsFunc(u.plans, (*synced.Plan).Differs) }

// changes lists the new and edited files of the kinds that have any.
func (u *update) changes() *value.Map {
	changes := value.NewMap(0)
	for _, plan := range u.plans {
		if plan.Changed != nil {
			changes.Set(string(plan.Kind), value.Of(plan.Changed))
		}
	}
	return changes
}

// apply syncs, so that the rest of the job sees the new code and grains. It says whether the grains were loaded again.
func (u *update) apply() (newGrains bool, err error) {
	h := u.h
	before := synced.GrainsVersion(h.Config)
	if u.differs() {
		defer Reload(h)
	}
	for _, plan := range u.plans {
		if err := plan.Apply(h.Files); err != nil {
			return false, fmt.Errorf("cannot sync %s: %w", plan.Kind.InTree(), err)
		}
	}
	if after := synced.GrainsVersion(h.Config); after == before && (after == "" || !u.refresh) {
		return false, nil
	}
	if err := h.Minion.ReloadGrains(h.Ctx); err != nil {
		return false, err
	}
	*h.Grains() = *h.Minion.Grains()
	return true, nil
}

// SyncForHighstate syncs the code of the environments that a top file has chosen, unless
// the settings forbid it. It says whether the grains, and so perhaps the pillar, have changed.
func SyncForHighstate(h *modules.Host, selection top.Selection) (newGrains bool, err error) {
	if sessionOf(h) == nil || !h.Config.Bool("autoload_dynamic_modules") {
		return false, nil
	}
	u, err := SyncArgs{Saltenv: envsOf(selection)}.plan(h, synced.Kinds...)
	if err != nil {
		return false, err
	}
	return u.apply()
}

// SyncKinds syncs the kinds of code with these names, or "all", from the job's environment. Its result is that of SyncForHighstate.
func SyncKinds(h *modules.Host, names []string) (newGrains bool, err error) {
	var kinds []synced.Kind
	for _, name := range splitCommas(names) {
		switch kind := synced.Kind(name); {
		case name == "all" || name == "True":
			kinds = synced.Kinds
		case slices.Contains(synced.Kinds, kind):
			kinds = append(kinds, kind)
		case name != "False":
			return false, fmt.Errorf("cannot sync '%s'; give all, modules, states, grains or utils", name)
		}
	}
	u, err := SyncArgs{Saltenv: []string{h.Saltenv}}.plan(h, kinds...)
	if err != nil {
		return false, err
	}
	return u.apply()
}

// SyncMaster syncs code for the pillar files that a master renders, and lists for each kind what is new or edited.
func SyncMaster(base modules.Host, a SyncArgs, kinds ...synced.Kind) (*value.Map, error) {
	if base.Minion = (unfinished{}); a.Saltenv == nil {
		a.Saltenv = []string{"base"}
	}
	u, err := a.plan(modules.NewHost(base), kinds...)
	if err != nil {
		return nil, err
	}
	changed := value.NewMap(len(kinds))
	for _, plan := range u.plans {
		changed.Set(string(plan.Kind), value.Of(plan.Changed))
	}
	_, err = u.apply()
	return changed, err
}
