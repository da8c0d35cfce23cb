// Package match has the functions that match targets against the minion
// itself. It may import modules, targeting and the packages below them.
package match

import (
	"cmp"
	"errors"
	"strings"

	"brine/internal/function"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
	"brine/targeting"
	"brine/targeting/rangeserver"
)

// Functions returns the match.* functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		byID(targeting.Glob, "Say whether the minion's id matches a glob.", "'web*'"),
		byID(targeting.PCRE, "Say whether the minion's id starts with a match of a regular expression.", `'web\d+'`),
		byID(targeting.List, "Say whether the minion's id is in a list.", "web1,web2"),
		byID(targeting.Compound, "Say whether the minion matches a compound target.", "'web* and G@os:Debian'"),
		byData(targeting.Grain, "Say whether a grain matches a glob.", "'os:Deb*'"),
		byData(targeting.GrainPCRE, "Say whether a grain matches a regular expression.", "'os:(Debian|Ubuntu)'"),
		byData(targeting.Pillar, "Say whether a value of the pillar matches a glob.", "role:web"),
		byData(targeting.PillarPCRE, "Say whether a value of the pillar matches a regular expression.", "'role:(web|db)'"),
		modules.Declare(function.Info{Name: "match.ipcidr", Effect: function.Pure, Example: "10.0.0.0/24",
			Doc: "Say whether the minion has an address, or one in a subnet."}, ipcidr),
		modules.Declare(function.Info{Name: "match.filter_by", Effect: function.Pure, Example: "'{web*: 80, G@role:db: 5432}'",
			Doc: "Return the first entry of a table whose key is a target that the minion matches."}, filterBy),
		modules.Declare(function.Info{Name: "match.search_by", Effect: function.Pure, Example: "'{web: [web1, web2], db: [db*]}'",
			Doc: "List the keys of a table that have a target which the minion matches, or return None."}, searchBy),
		modules.Declare(function.Info{Name: "match.ifelse", Effect: function.Pure, Example: "'web*' 80 'db*' 5432 0",
			Doc: "Return the value after the first target that the minion matches, or else the last argument."}, ifelse),
		modules.Declare(function.Info{Name: top.RangeFunction, Effect: function.Reads, Example: "%web",
			Doc: "List the hosts that the range_server gives for a range expression."}, rangeHosts),
	}
}

// A question is a target of some kind. An id, if given, stands in for the minion's.
type question struct {
	kind, delimiter, id string
}

func (q question) ask(h *modules.Host, expression value.Value) (bool, error) {
	target, err := q.parse(h, expression)
	if err != nil {
		return false, err
	}
	return target.Match(targeting.Minion{ID: cmp.Or(q.id, h.Config.Text("id")), Grains: h.Grains, Pillar: h.Pillar})
}

func (q question) parse(h *modules.Host, expression value.Value) (*targeting.Target, error) {
	options := top.TargetOptions(h.Minion.MasterSettings(h.Config), h)
	options.Delimiter = q.delimiter
	switch items, isList := value.Items(expression); {
	case isList && q.kind == targeting.Compound:
		return targeting.ParseWords(value.Strs(items), options)
	case isList && q.kind == targeting.List:
		return targeting.Parse(q.kind, strings.Join(value.Strs(items), ","), options)
	}
	return targeting.Parse(q.kind, value.Str(expression), options)
}

type idArgs struct {
	MinionID string `arg:"minion_id" doc:"An id to match instead of the minion's."`
}

func byID(kind, doc, example string) *modules.Func {
	type matchArgs struct {
		Target value.Value `arg:"tgt,required" doc:"The target."`
		idArgs
	}
	info := function.Info{Name: "match." + kind, Effect: function.Pure, Doc: doc, Example: example}
	return modules.Declare(info, func(h *modules.Host, args matchArgs) (bool, error) {
		return question{kind: kind, id: args.MinionID}.ask(h, args.Target)
	})
}

type targetArgs struct {
	Target string `arg:"tgt,required" doc:"The target."`
}

func byData(kind, doc, example string) *modules.Func {
	type matchArgs struct {
		targetArgs
		Delimiter string `arg:"delimiter" default:":" doc:"What separates nested keys, and the last key from the value."`
	}
	info := function.Info{Name: "match." + kind, Effect: function.Pure, Doc: doc, Example: example}
	return modules.Declare(info, func(h *modules.Host, args matchArgs) (bool, error) {
		return question{kind: kind, delimiter: args.Delimiter}.ask(h, value.String(args.Target))
	})
}

func ipcidr(h *modules.Host, args targetArgs) (bool, error) {
	return question{kind: targeting.IPCIDR}.ask(h, value.String(args.Target))
}

func rangeHosts(h *modules.Host, args targetArgs) ([]string, error) {
	server := h.Minion.MasterSettings(h.Config).Text("range_server")
	if server == "" {
		return nil, errors.New("a range needs the setting range_server, as HOST:PORT")
	}
	return rangeserver.Hook(h.Ctx, server)(args.Target)
}
