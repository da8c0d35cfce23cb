package iptables

import (
	"fmt"

	"brine/internal/function"
	"brine/states"
)

type chainArgs struct {
	Chain string `arg:"name,required" doc:"The chain."`
	tableArgs
}

func (a chainArgs) place() tableArgs {
	a.Name = a.Chain
	return a.tableArgs
}

func chainPresent() *states.Func {
	return declare(function.Info{
		Name: "iptables.chain_present", Doc: "Ensures that a chain exists.", Example: "- name: ssh",
	}, func(t table, a chainArgs) (*states.Change, error) {
		if t.hasChain(a.Chain) {
			return states.Unchanged("iptables %s chain is already exist in %s table for %s", a.Chain, t.Name, t.Family), nil
		}
		subject := fmt.Sprintf("iptables %s chain in %s table", a.Chain, t.Name)
		return t.step(subject+" needs to be set for "+string(t.Family), subject+" create success for "+string(t.Family),
			func() error { return t.Run("-N", a.Chain) }, t.effect(states.Create, chainKind, a.Chain)), nil
	})
}

func chainAbsent() *states.Func {
	return declare(function.Info{
		Name: "iptables.chain_absent", Doc: "Ensures that a chain does not exist. No rule may jump to it.", Example: "- name: ssh",
	}, func(t table, a chainArgs) (*states.Change, error) {
		if !t.hasChain(a.Chain) {
			return states.Unchanged("iptables %s chain is already absent in %s table for %s", a.Chain, t.Name, t.Family), nil
		} else if t.chains[a.Chain].Policy != "" {
			return nil, fmt.Errorf("%s is built in, and cannot be removed; iptables.flush empties it", a.Chain)
		}
		subject := fmt.Sprintf("iptables %s chain in %s table", a.Chain, t.Name)
		return t.step(subject+" needs to be removed "+string(t.Family), subject+" delete success for "+string(t.Family),
			func() error { return t.RemoveChain(a.Chain) }, t.effect(states.Remove, chainKind, a.Chain), t.effect(states.Create, emptiedKind, a.Chain)), nil
	})
}

type policyArgs struct {
	tableArgs
	Chain  string `arg:"chain,required" doc:"A built-in chain."`
	Policy string `arg:"policy,required" doc:"ACCEPT or DROP."`
	saveArg
}

func setPolicy() *states.Func {
	return declare(function.Info{
		Name: "iptables.set_policy", Doc: "Ensures what becomes of the packets that no rule of a chain decides.", Example: "- chain: FORWARD\n- policy: DROP\n- save: True",
	}, func(t table, a policyArgs) (*states.Change, error) {
		subject := fmt.Sprintf("iptables default policy for chain %s on table %s for %s", a.Chain, t.Name, t.Family)
		switch t.chains[a.Chain].Policy {
		case "":
			return nil, fmt.Errorf("%s is no built-in chain of the %s table, so it has no policy", a.Chain, t.Name)
		case a.Policy:
			return t.saving(a.saveArg, a.Chain, states.Unchanged("%s already set to %s", subject, a.Policy))
		}
		return t.saving(a.saveArg, a.Chain, t.step(subject+" needs to be set to "+a.Policy, fmt.Sprintf("Set default policy for %s to %s family %s", a.Chain, a.Policy, t.Family),
			func() error { return t.SetPolicy(a.Chain, a.Policy) }))
	})
}

type flushArgs struct {
	tableArgs
	Chain string `arg:"chain" doc:"The chain; by default, all of the table."`
}

func flush() *states.Func {
	return declare(function.Info{
		Name: "iptables.flush", Doc: "Ensures that a table or a chain has no rules. The policies stay.", Example: "- table: nat",
	}, func(t table, a flushArgs) (*states.Change, error) {
		if a.Chain != "" {
			if err := t.needChain(a.Chain); err != nil {
				return nil, err
			}
		}
		subject := fmt.Sprintf("iptables rules in %s table %s chain %s family", t.Name, a.Chain, t.Family)
		for name, chain := range t.chains {
			if (a.Chain == "" || a.Chain == name) && chain.Rules > 0 && !t.isEmptied(name) {
				return t.step(subject+" needs to be flushed", "Flush "+subject, func() error { return t.Run("-F", a.Chain) }, t.effect(states.Create, emptiedKind, a.Chain)), nil
			}
		}
		return states.Unchanged("There are no %s", subject), nil
	})
}
