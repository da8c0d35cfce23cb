package mine

import (
	"cmp"
	"errors"
	"fmt"

	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

// Setting names the functions to publish, in the settings and in the pillar.
const Setting = "mine_functions"

// source is one entry of mine_functions.
type source struct {
	entry    pubsub.MineEntry
	function string // "" if it is the entry's own name
	args     function.Args
}

// readSource takes a map of keywords, or a list in which maps are keywords and the rest is positional.
func readSource(name string, definition value.Value) source {
	s := source{entry: pubsub.MineEntry{Function: name}, args: function.Keywords()}
	if keywords, isMap := definition.(*value.Map); isMap {
		s.args.Keywords.Update(keywords)
	}
	items, _ := value.Items(definition)
	for _, item := range items {
		if keywords, isMap := item.(*value.Map); isMap {
			s.args.Keywords.Update(keywords)
		} else {
			s.args.Positional = append(s.args.Positional, item)
		}
	}
	s.takeOwnKeywords()
	return s
}

// takeOwnKeywords removes the keywords that are meant for the mine, and not for the function.
func (s *source) takeOwnKeywords() {
	take := func(name string) value.Value {
		defer s.args.Keywords.Delete(name)
		return cmp.Or(s.args.Keywords.At(name), value.Of(""))
	}
	s.function = value.Str(take("mine_function"))
	if allow, kind := take("allow_tgt"), take("allow_tgt_type"); value.Truth(allow) {
		s.entry.AllowKind, s.entry.Allow = targeting.Given(value.Str(kind), allow)
	}
}

func (s source) run(h *modules.Host) (pubsub.MineEntry, error) {
	result, err := h.Evaluate(cmp.Or(s.function, s.entry.Function), s.args)
	if err != nil {
		return s.entry, fmt.Errorf("the mine's %s: %w", s.entry.Function, err)
	}
	s.entry.Value = pack.Of(result)
	return s.entry, nil
}

func configured(h *modules.Host) (*value.Map, error) {
	merged, err := h.Call("config.merge", function.Positional(Setting))
	definitions, isMap := merged.(*value.Map)
	if err == nil && !isMap && value.Truth(merged) {
		err = fmt.Errorf("%s must map the names of functions to their arguments", Setting)
	}
	return definitions, err
}

type updateArgs struct {
	Clear     bool        `arg:"clear" doc:"Withdraw all else that this minion has published."`
	Functions value.Value `arg:"mine_functions" doc:"A map or a list of functions, in place of the configured ones."`
}

func (args updateArgs) definitions(h *modules.Host) (*value.Map, error) {
	if !value.Truth(args.Functions) {
		return configured(h)
	}
	definitions, isMap := args.Functions.(*value.Map)
	if !isMap {
		definitions = value.NewMap(0)
		for _, name := range value.Listed(args.Functions) {
			definitions.Set(value.Str(name), nil)
		}
	}
	return definitions, nil
}

// update publishes the results that it has, even if other functions fail.
func update(h *modules.Host, args updateArgs) (value.Value, error) {
	definitions, err := args.definitions(h)
	if err != nil || definitions.Len() == 0 && !args.Clear {
		return nil, err
	}
	change := pubsub.MineChange{Clear: args.Clear}
	for name, definition := range definitions.All() {
		entry, failure := readSource(value.Str(name), value.Copy(definition)).run(h)
		if err = errors.Join(err, failure); failure == nil {
			change.Set = append(change.Set, entry)
		}
	}
	return value.Bool(true), errors.Join(err, storeOf(h).ChangeMine(h.Ctx, change))
}

type sendArgs struct {
	Name     string        `arg:"name,required" alias:"func" doc:"The name to publish under, which is the function unless mine_function names one."`
	Args     []value.Value `arg:"args,variadic" doc:"The function's arguments."`
	Keywords *value.Map    `arg:"kwargs,keywords" doc:"The function's keywords, and mine_function, allow_tgt and allow_tgt_type."`
}

func send(h *modules.Host, args sendArgs) (bool, error) {
	s := source{entry: pubsub.MineEntry{Function: args.Name}, args: function.Args{Positional: args.Args, Keywords: args.Keywords}}
	s.takeOwnKeywords()
	entry, err := s.run(h)
	if err != nil {
		return false, err
	}
	return true, storeOf(h).ChangeMine(h.Ctx, pubsub.MineChange{Set: []pubsub.MineEntry{entry}})
}

func valid(h *modules.Host, _ modules.NoArgs) (value.Value, error) {
	definitions, err := configured(h)
	if definitions.Len() == 0 {
		return nil, err
	}
	usable := value.NewMap(definitions.Len())
	for name, definition := range definitions.All() {
		s := readSource(value.Str(name), definition)
		if s.function != "" {
			args := value.NewList(s.args.Positional...)
			for key, v := range s.args.Keywords.All() {
				args.Append(value.MapOf(key, v))
			}
			definition = value.MapOf(s.function, args)
		}
		if h.Has(cmp.Or(s.function, s.entry.Function)) {
			usable.SetKey(name, definition)
		}
	}
	return usable, nil
}
