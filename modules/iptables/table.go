// Package iptables reads, changes and saves the kernel's packet filter through
// iptables and ip6tables. It may import modules and the packages below it.
package iptables

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brine/internal/argv"
	"brine/internal/process"
	"brine/internal/value"
	"brine/modules"
)

// Family is ipv4 or ipv6.
type Family string

func (*Family) Takes() string { return "ipv4 or ipv6" }

func (f *Family) Bind(v value.Value) error {
	if *f = Family(value.Str(v)); *f != "ipv4" && *f != "ipv6" {
		return fmt.Errorf("'%s' is neither ipv4 nor ipv6", *f)
	}
	return nil
}

// Program is the command for the family.
func (f Family) Program() string {
	if f == "ipv6" {
		return "ip6tables"
	}
	return "iptables"
}

// Table is one table of one family.
type Table struct {
	Host   *modules.Host
	Family Family
	Name   string
}

// Command returns the words of a command, such as -A, on a chain, or on the whole table for "".
func (t Table) Command(command, chain string, rest ...string) []string {
	words := argv.List{t.Family.Program(), "--wait", "-t", t.Name, command}
	words.AddIf(chain != "", chain)
	return append(words, rest...)
}

// Run runs a Command that must succeed.
func (t Table) Run(command, chain string, rest ...string) error {
	_, err := t.output(command, chain, rest...)
	return err
}

func (t Table) output(command, chain string, rest ...string) (string, error) {
	if err := argv.CheckOperands(chain); err != nil {
		return "", err
	}
	return t.Host.Output(modules.Command{Args: t.Command(command, chain, rest...)})
}

// Chain is a chain as it stands.
type Chain struct {
	Policy string // "" for a user's chain
	Rules  int
}

// Chains returns the table's chains by name.
func (t Table) Chains() (map[string]Chain, error) {
	listing, err := t.output("-S", "")
	chains := map[string]Chain{}
	for line := range strings.Lines(listing) {
		switch words := strings.Fields(line); {
		case len(words) == 3 && words[0] == "-P":
			chains[words[1]] = Chain{Policy: words[2]}
		case len(words) == 2 && words[0] == "-N":
			chains[words[1]] = Chain{}
		case len(words) > 1 && words[0] == "-A":
			chains[words[1]] = Chain{chains[words[1]].Policy, chains[words[1]].Rules + 1}
		}
	}
	return chains, err
}

// Has says whether a chain holds a rule. It holds none that names a missing chain or set.
func (t Table) Has(chain string, rule []string) (bool, error) {
	err := t.Run("-C", chain, rule...)
	if failed, is := errors.AsType[*process.ExitError](err); is {
		says := func(text string) bool { return strings.Contains(failed.Stderr, text) }
		if failed.Status == 1 || slices.ContainsFunc([]string{"does not exist", "doesn't exist", "Couldn't load target"}, says) {
			return false, nil
		}
	}
	return err == nil, err
}

// Insert puts a rule at a position, from 1. At -1 it comes before the last rule.
func (t Table) Insert(chain string, position int, rule []string) error {
	if position < 0 {
		chains, err := t.Chains()
		if err != nil {
			return err
		}
		position = max(chains[chain].Rules+position+1, 1)
	}
	return t.Run("-I", chain, append([]string{strconv.Itoa(position)}, rule...)...)
}

// SetPolicy says what becomes of the packets that no rule of a built-in chain decides.
func (t Table) SetPolicy(chain, policy string) error {
	if err := argv.CheckOperands(policy); err != nil {
		return err
	}
	return t.Run("-P", chain, policy)
}

// RemoveChain deletes a chain with its rules in one transaction, so one that is still in use keeps them.
func (t Table) RemoveChain(chain string) error {
	if strings.ContainsFunc(t.Name+chain, func(r rune) bool { return r <= ' ' || r == '"' }) {
		return fmt.Errorf("%q is no name of a chain in %q", chain, t.Name)
	}
	script := fmt.Sprintf("*%s\n-F %s\n-X %[2]s\nCOMMIT\n", t.Name, chain)
	_, err := t.Host.Output(modules.Command{Args: []string{t.Family.Program() + "-restore", "--wait", "--noflush"}, Stdin: strings.NewReader(script)})
	return err
}
