package iptables

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/kballard/go-shellquote"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// FamilyArg is the parameter family.
type FamilyArg struct {
	Family Family `arg:"family" default:"ipv4" doc:"The protocol."`
}

// TableArg is the parameter table.
type TableArg struct {
	Table string `arg:"table" default:"filter" doc:"The table."`
}

type chainArg struct {
	Chain string `arg:"chain,required" doc:"The chain."`
}

type ruleArg struct {
	Rule words `arg:"rule" doc:"The rule, as on the command line of iptables."`
}

type (
	chainArgs struct {
		TableArg
		chainArg
		FamilyArg
	}
	flushArgs struct {
		TableArg
		Chain string `arg:"chain" doc:"The chain; by default, all."`
		FamilyArg
	}
	policyArgs struct {
		TableArg
		chainArg
		Policy string `arg:"policy,required" doc:"ACCEPT or DROP."`
		FamilyArg
	}
	ruleArgs struct {
		TableArg
		chainArg
		ruleArg
		FamilyArg
	}
	placedArgs struct {
		TableArg
		chainArg
		Position int `arg:"position" doc:"The rule's number, from 1. To insert before the last rule, -1."`
		ruleArg
		FamilyArg
	}
	saveArgs struct {
		Filename string `arg:"filename" doc:"The file; by default, the one that the host loads at boot."`
		FamilyArg
	}
)

// words is a text that is split as a shell would, although none runs.
type words []string

func (*words) Takes() string { return "text" }

func (w *words) Bind(v value.Value) (err error) {
	*w, err = shellquote.Split(value.Str(v))
	return err
}

// Functions returns the iptables functions.
func Functions() []*modules.Func {
	const ssh = "filter INPUT rule='-p tcp --dport 22 -j ACCEPT'"
	onChain := func(name, command, doc string) *modules.Func {
		return modules.Declare(function.Info{Name: name, Doc: doc, Example: "filter ssh"}, func(h *modules.Host, a chainArgs) (bool, error) {
			return true, Table{h, a.Family, a.Table}.Run(command, a.Chain)
		})
	}
	return []*modules.Func{
		modules.Declare(function.Info{Name: "iptables.check", Doc: "Says whether a chain holds a rule.", Example: ssh, Effect: function.Reads}, check),
		modules.Declare(function.Info{Name: "iptables.append", Doc: "Adds a rule at the end of a chain, and says whether it was missing.", Example: ssh}, appendRule),
		modules.Declare(function.Info{Name: "iptables.insert", Doc: "Puts a rule into a chain, or returns False if it is there.", Example: ssh + " position=1"}, insert),
		modules.Declare(function.Info{Name: "iptables.delete", Doc: "Deletes a rule, given by its position or its text.", Example: ssh}, deleteRule),
		modules.Declare(function.Info{Name: "iptables.flush", Doc: "Deletes all rules of a table or a chain.", Example: "filter INPUT"}, flush),
		modules.Declare(function.Info{Name: "iptables.check_chain", Doc: "Says whether a chain exists.", Example: "filter ssh", Effect: function.Reads}, checkChain),
		onChain("iptables.new_chain", "-N", "Makes a chain."),
		onChain("iptables.delete_chain", "-X", "Deletes a chain that is empty and unused."),
		modules.Declare(function.Info{Name: "iptables.get_policy", Doc: "Returns a chain's policy.", Example: "filter INPUT", Effect: function.Reads}, getPolicy),
		modules.Declare(function.Info{Name: "iptables.set_policy", Doc: "Sets a chain's policy.", Example: "filter FORWARD DROP"}, setPolicy),
		modules.Declare(function.Info{Name: "iptables.save", Doc: "Writes the rules to a file, less the lines that match the setting iptables.save_filters.", Example: "family=ipv6"}, save),
	}
}

func check(h *modules.Host, a ruleArgs) (bool, error) {
	if len(a.Rule) == 0 {
		return false, errors.New("the argument rule is missing")
	}
	return Table{h, a.Family, a.Table}.Has(a.Chain, a.Rule)
}

func appendRule(h *modules.Host, a ruleArgs) (bool, error) {
	if there, err := check(h, a); there || err != nil {
		return false, err
	}
	return true, Table{h, a.Family, a.Table}.Run("-A", a.Chain, a.Rule...)
}

// insert, like the functions below, answers success with an empty text, as Salt does.
func insert(h *modules.Host, a placedArgs) (value.Value, error) {
	if a.Position == 0 {
		return nil, errors.New("give the position, from 1, or use iptables.append")
	}
	if there, err := check(h, ruleArgs{a.TableArg, a.chainArg, a.ruleArg, a.FamilyArg}); there || err != nil {
		return value.Bool(false), err
	}
	return value.String(""), Table{h, a.Family, a.Table}.Insert(a.Chain, a.Position, a.Rule)
}

func deleteRule(h *modules.Host, a placedArgs) (string, error) {
	if (a.Position > 0) == (len(a.Rule) > 0) {
		return "", errors.New("give either a position, from 1, or a rule")
	} else if a.Position > 0 {
		a.Rule = words{strconv.Itoa(a.Position)}
	}
	return "", Table{h, a.Family, a.Table}.Run("-D", a.Chain, a.Rule...)
}

func flush(h *modules.Host, a flushArgs) (string, error) {
	return "", Table{h, a.Family, a.Table}.Run("-F", a.Chain)
}

func checkChain(h *modules.Host, a chainArgs) (bool, error) {
	chains, err := Table{h, a.Family, a.Table}.Chains()
	_, found := chains[a.Chain]
	return found, err
}

func getPolicy(h *modules.Host, a chainArgs) (value.Value, error) {
	chains, err := Table{h, a.Family, a.Table}.Chains()
	switch chain, found := chains[a.Chain]; {
	case !found:
		return nil, err
	case chain.Policy == "":
		return value.String("-"), nil
	default:
		return value.String(chain.Policy), nil
	}
}

func setPolicy(h *modules.Host, a policyArgs) (string, error) {
	return "", Table{h, a.Family, a.Table}.SetPolicy(a.Chain, a.Policy)
}

func save(h *modules.Host, a saveArgs) (_ string, err error) {
	if a.Filename == "" {
		if a.Filename, err = BootFile(h, a.Family); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf(`Wrote 1 lines to "%s"`, a.Filename), Save(h, a.Family, a.Filename)
}
