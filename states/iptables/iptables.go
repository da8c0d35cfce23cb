// Package iptables holds the states of the kernel's packet filter. It may
// import states, toolplan, modules/iptables and the packages below them.
package iptables

import (
	"fmt"
	"path/filepath"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/iptables"
	"brine/states"
	"brine/states/toolplan"
)

// States returns the state functions of this package.
func States() []*states.Func {
	return []*states.Func{chainPresent(), chainAbsent(), setPolicy(), flush(), appendRule(), insertRule(), deleteRule()}
}

// What a dry run tells later states. Emptied is a chain, or a table, that has lost its rules.
const (
	chainKind   states.Kind = "iptables chain"
	ruleKind    states.Kind = "iptables rule"
	emptiedKind states.Kind = "iptables rules"
	savedKind   states.Kind = "saved iptables chain"
)

type tableArgs struct {
	Name string `arg:"name,required" doc:"A name for the state's messages."`
	iptables.TableArg
	iptables.FamilyArg
}

func (a tableArgs) place() tableArgs { return a }

// table is a table as the pending steps of a dry run would leave it.
type table struct {
	iptables.Table
	forecast *states.Forecast
	chains   map[string]iptables.Chain
	state    string // the name
}

func declare[A interface{ place() tableArgs }](info function.Info, observe func(table, A) (*states.Change, error)) *states.Func {
	return toolplan.Declare(info, func(c *states.Context, a A) (_ *states.Change, err error) {
		t := table{Table: iptables.Table{Host: c.Host, Family: a.place().Family, Name: a.place().Table}, forecast: c.Forecast, state: a.place().Name}
		if t.chains, err = t.Chains(); err != nil {
			return nil, err
		}
		return observe(t, a)
	})
}

func (t table) key(name string) string { return fmt.Sprintf("%s %s %s", t.Family, t.Name, name) }

func (t table) effect(action states.Action, kind states.Kind, name string) states.Effect {
	return states.Effect{Action: action, Kind: kind, Name: t.key(name)}
}

func (t table) hasChain(name string) bool {
	_, found := t.chains[name]
	return t.forecast.Exists(chainKind, t.key(name), found)
}

func (t table) needChain(name string) error {
	if !t.hasChain(name) {
		return states.Missing("the %s table of %s has no chain %s; make it with iptables.chain_present", t.Name, t.Family, name)
	}
	return nil
}

func (t table) isEmptied(chain string) bool {
	return t.forecast.Exists(emptiedKind, t.key(chain), false) || t.forecast.Exists(emptiedKind, t.key(""), false)
}

// step has Salt's changes, whose key is "locale".
func (t table) step(would, did string, run func() error, effects ...states.Effect) *states.Change {
	return toolplan.Step{Would: would, Did: did, Changes: value.MapOf("locale", t.state), Effects: effects}.By(run)
}

type saveArg struct {
	Save value.Value `arg:"save" doc:"Write all rules to this file, or with True to the one that the host loads at boot."`
}

// saving makes a change save the rules, if that is asked for. Without a step, it saves them if the file has the chain otherwise.
func (t table) saving(a saveArg, chain string, change *states.Change) (_ *states.Change, err error) {
	path := value.Str(a.Save)
	switch {
	case !value.Truth(a.Save):
		return change, nil
	case a.Save == value.Bool(true):
		if path, err = iptables.BootFile(t.Host, t.Family); err != nil {
			return nil, err
		}
	case !filepath.IsAbs(path):
		return nil, fmt.Errorf("save is '%s', which is neither True nor an absolute path", path)
	}
	save, saved := func() error { return iptables.Save(t.Host, t.Family, path) }, states.Effect{Action: states.Update, Kind: savedKind, Name: path}
	if change.Apply == nil {
		if is, err := t.IsSaved(chain, path); is || err != nil || t.forecast.Exists(savedKind, path, false) {
			return change, err
		}
		return t.step(change.Comment+"\nThe rules need to be saved to "+path, change.Comment+"\nSaved the rules to "+path, save, saved), nil
	}
	apply := change.Apply
	change.Effects, change.Apply = append(change.Effects, saved), func() (states.Outcome, error) {
		outcome, err := apply()
		if err != nil {
			return outcome, err
		}
		outcome.Comment += "\nSaved the rules to " + path
		return outcome, save()
	}
	return change, nil
}
