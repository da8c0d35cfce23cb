// Package acl is the one check of what an operator may ask of a master: the
// settings publisher_acl, external_auth and publisher_acl_blacklist. What they do
// not allow is refused. It may import control, targeting, words and the packages below them.
package acl

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"brine/internal/account"
	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/internal/words"
	"brine/pubsub"
	"brine/targeting"
)

// Rules says who may do what. Root and the master's own user may do all that is not banned.
type Rules struct {
	accounts, externals          []section // of publisher_acl, and of external_auth
	permissive                   bool      // external_auth's "*" also holds for users that have a section
	bannedUsers, bannedFunctions []string
}

// section is what a setting says below one user.
type section struct {
	user    string // a name, a pattern, or a group's name and "%"
	written []value.Value
	grants  []grant
}

// grant is a right to call some functions: on some minions, or else on the master.
type grant struct {
	scope    string // on the master: "runner", "wheel" or one of their modules, as written after "@"
	minions  *targeting.Target
	function string
	args     []string
	keywords *value.Map
}

// Refusal is the error of a request that the rules do not allow.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// settingOf names the setting that gives a caller rights.
func settingOf(caller control.Caller) string {
	if caller.External {
		return "external_auth"
	}
	return "publisher_acl"
}

// AdmitsOthers says whether any account but an administrator's has a right.
func (r *Rules) AdmitsOthers() bool { return len(r.accounts) > 0 }

func isAdmin(caller control.Caller) bool {
	return !caller.External && (caller.UID == 0 || caller.UID == os.Geteuid())
}

// Knows says whether a caller has any right at all.
func (r *Rules) Knows(caller control.Caller) bool {
	return isAdmin(caller) || len(r.grantsOf(caller)) > 0
}

func (r *Rules) sectionsOf(caller control.Caller) []section {
	if caller.External {
		return r.externalSections(caller)
	}
	return naming(r.accounts, caller)
}

func naming(sections []section, caller control.Caller) []section {
	return slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return !names(s.user, caller) })
}

func (r *Rules) grantsOf(caller control.Caller) (grants []grant) {
	for _, s := range r.sectionsOf(caller) {
		grants = append(grants, s.grants...)
	}
	return grants
}

func names(entry string, caller control.Caller) bool {
	name, isGroup := strings.CutSuffix(entry, "%")
	if !isGroup {
		return pattern.MatchEither(entry, caller.Name)
	}
	group, groupErr := account.GroupByName(name)
	user, userErr := account.UserByID(caller.UID)
	if groupErr != nil || userErr != nil {
		return false
	}
	gids, _ := user.GroupIDs() // groups that cannot be looked up give no rights
	return slices.Contains(gids, group.GID)
}

func (r *Rules) checkBan(caller control.Caller) error {
	if slices.ContainsFunc(r.bannedUsers, func(entry string) bool { return names(entry, caller) }) {
		return refuse("publisher_acl_blacklist bans the user %s", caller.Name)
	}
	return nil
}

// ForAdmin says whether a caller may use runners and change keys.
func (r *Rules) ForAdmin(caller control.Caller) error {
	if !isAdmin(caller) {
		return refuse("%s may not do this: only root and the master's own user may", caller.Name)
	}
	return r.checkBan(caller)
}

// Permit is a right to a job, on some minions.
type Permit struct {
	caller control.Caller
	calls  []permittedCall // nil for an administrator
}

type permittedCall struct {
	function string
	grants   []grant
}

// ForJob returns a caller's right to a job, or why there is none on any minion.
func (r *Rules) ForJob(caller control.Caller, job pubsub.Job, targetsPillar bool, catalog function.Catalog) (Permit, error) {
	permit := Permit{caller: caller}
	if err := r.checkBan(caller); err != nil {
		return permit, err
	}
	admin, grants := isAdmin(caller), slices.DeleteFunc(r.grantsOf(caller), func(g grant) bool { return g.scope != "" })
	if !admin && (job.ShowSecrets || targetsPillar) && !slices.ContainsFunc(grants, grant.readsAllPillar) {
		// Which minions a pillar target matches tells what their pillar holds.
		return permit, refuse("%s may neither show secrets nor target by pillar, without a right to pillar.items on every minion", caller.Name)
	}
	for _, call := range job.Calls {
		signature := words.SignatureOf(catalog, call.Function)
		if r.bans(signature) {
			return permit, refuse("publisher_acl_blacklist bans the function %s", call.Function)
		}
		if admin {
			continue
		}
		args := words.Args(signature, call, job.Verbatim)
		fitting := slices.DeleteFunc(slices.Clone(grants), func(g grant) bool { return !g.allows(call.Function, args) })
		if len(fitting) == 0 {
			return permit, refuse("%s does not let %s run %s, or not with these arguments", settingOf(caller), caller.Name, call.Function)
		}
		permit.calls = append(permit.calls, permittedCall{call.Function, fitting})
	}
	return permit, nil
}

// bans looks at every name of a function, so that an alias is no way around.
func (r *Rules) bans(signature *function.Signature) bool {
	return slices.ContainsFunc(r.bannedFunctions, func(entry string) bool {
		return slices.ContainsFunc(append([]string{signature.Name}, signature.Aliases...), func(name string) bool {
			module, _, _ := strings.Cut(name, ".")
			return pattern.MatchEither(entry, name) || entry == module
		})
	})
}

func (g grant) readsAllPillar() bool {
	return g.minions == nil && g.allows("pillar.items", function.Args{})
}

func (g grant) allows(name string, args function.Args) bool {
	if !pattern.MatchWhole(g.function, name) {
		return false
	}
	for i, want := range g.args {
		if want != "" && (i >= len(args.Positional) || !pattern.MatchWhole(want, value.Str(args.Positional[i]))) {
			return false
		}
	}
	for key, want := range g.keywords.All() {
		if given, found := args.Keywords.GetKey(key); value.Truth(want) && (!found || !pattern.MatchWhole(value.Str(want), value.Str(given))) {
			return false
		}
	}
	return true
}

// On says whether the right holds on a minion.
func (p Permit) On(minion targeting.Minion) error {
	for _, call := range p.calls {
		if !slices.ContainsFunc(call.grants, func(g grant) bool { return g.covers(minion) }) {
			return refuse("%s does not let %s run %s on %s; narrow the target", settingOf(p.caller), p.caller.Name, call.function, minion.ID)
		}
	}
	return nil
}

func (g grant) covers(minion targeting.Minion) bool {
	if g.minions == nil {
		return true
	}
	matches, err := g.minions.Match(minion)
	return matches && err == nil
}
