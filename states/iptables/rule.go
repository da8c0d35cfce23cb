package iptables

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/iptables"
	"brine/states"
)

type ruleArgs struct {
	tableArgs
	Chain string `arg:"chain,required" doc:"The chain."`
	saveArg
	Options *value.Map `arg:"kwargs,keywords" doc:"The rule: any option of iptables without its dashes, such as jump, protocol, source, dport, match and comment; also if, of and connstate. A value that begins with ! is negated."`
}

type insertArgs struct {
	ruleArgs
	Position int `arg:"position,required" doc:"Where a missing rule goes, from 1. With -1, before the last rule."`
}

const example = "- chain: INPUT\n- protocol: tcp\n- dport: 22\n- jump: ACCEPT\n- save: True"

func appendRule() *states.Func {
	return declare(function.Info{
		Name: "iptables.append", Doc: "Ensures that a chain holds a rule, and adds a missing one at the end.", Example: example, Lacks: []string{"rules", "position"},
	}, func(t table, a ruleArgs) (*states.Change, error) {
		return t.add(a, func(rule []string) error { return t.Run("-A", a.Chain, rule...) }, "-A")
	})
}

func insertRule() *states.Func {
	return declare(function.Info{
		Name: "iptables.insert", Doc: "Ensures that a chain holds a rule, and puts a missing one at a position.", Example: "- position: 1\n" + example, Lacks: []string{"rules"},
	}, func(t table, a insertArgs) (*states.Change, error) {
		if a.Position == 0 {
			return nil, errors.New("position counts from 1, or back from -1")
		}
		return t.add(a.ruleArgs, func(rule []string) error { return t.Insert(a.Chain, a.Position, rule) }, "-I", strconv.Itoa(a.Position))
	})
}

func deleteRule() *states.Func {
	return declare(function.Info{
		Name: "iptables.delete", Doc: "Ensures that a chain lacks a rule.", Example: example, Lacks: []string{"rules", "position"},
	}, func(t table, a ruleArgs) (*states.Change, error) {
		r, err := t.find(a)
		if err != nil {
			return nil, err
		}
		shown := shellquote.Join(t.Command("-D", a.Chain, r.words...)...)
		if !r.there {
			return t.saving(a.saveArg, a.Chain, states.Unchanged("iptables rule for %s already absent for %s (%s)", a.Name, t.Family, shown))
		}
		return t.saving(a.saveArg, a.Chain, t.step(
			fmt.Sprintf("iptables rule for %s needs to be deleted for %s (%s)", a.Name, t.Family, shown), fmt.Sprintf("Delete iptables rule for %s %s", a.Name, shown),
			func() error { return t.deleteAll(a.Chain, r.words) }, t.effect(states.Remove, ruleKind, r.name)))
	})
}

// deleteAll also deletes the copies of a rule.
func (t table) deleteAll(chain string, rule []string) (err error) {
	for there := true; there && err == nil; {
		if err = t.Run("-D", chain, rule...); err == nil {
			there, err = t.Has(chain, rule)
		}
	}
	return err
}

type rule struct {
	words []string
	name  string // in the forecast
	there bool
}

func (t table) find(a ruleArgs) (r rule, err error) {
	if r.words, err = iptables.Rule(a.Options); err != nil {
		return r, err
	}
	r.name = a.Chain + " " + shellquote.Join(r.words...)
	now, err := t.Has(a.Chain, r.words)
	r.there = t.forecast.Exists(ruleKind, t.key(r.name), now && !t.isEmptied(a.Chain))
	return r, err
}

func (t table) add(a ruleArgs, put func(rule []string) error, command string, position ...string) (*states.Change, error) {
	if err := t.needChain(a.Chain); err != nil {
		return nil, err
	}
	r, err := t.find(a)
	if err != nil {
		return nil, err
	}
	shown := shellquote.Join(t.Command(command, a.Chain, append(position, r.words...)...)...)
	if r.there {
		return t.saving(a.saveArg, a.Chain, states.Unchanged("iptables rule for %s already set (%s) for %s", a.Name, shown, t.Family))
	}
	return t.saving(a.saveArg, a.Chain, t.step(
		fmt.Sprintf("iptables rule for %s needs to be set (%s) for %s", a.Name, shown, t.Family), fmt.Sprintf("Set iptables rule for %s to: %s for %s", a.Name, shown, t.Family),
		func() error { return put(r.words) }, t.effect(states.Create, ruleKind, r.name)))
}
