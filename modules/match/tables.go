package match

import (
	"errors"
	"fmt"
	"slices"

	"brine/internal/value"
	"brine/modules"
)

type kindArgs struct {
	Kind string `arg:"tgt_type" default:"compound" doc:"The kind of the targets, such as glob or grain."`
	idArgs
}

// matches takes True and False for themselves, so that a template can mix conditions with targets.
func (args kindArgs) matches(h *modules.Host, target value.Value) (bool, error) {
	if truth, ok := target.(value.Bool); ok {
		return bool(truth), nil
	}
	return question{kind: args.Kind, id: args.MinionID}.ask(h, target)
}

type mergeArgs struct {
	Merge      *value.Map `arg:"merge" doc:"Values to merge into the entry that matches."`
	MergeLists bool       `arg:"merge_lists" doc:"Join lists while merging."`
}

func (args mergeArgs) into(entry value.Value) (value.Value, error) {
	if args.Merge.Len() == 0 {
		return entry, nil
	}
	switch entry := entry.(type) {
	case nil:
		return args.Merge, nil
	case *value.Map:
		entry.Merge(args.Merge.Copy(), args.MergeLists)
		return entry, nil
	}
	return nil, fmt.Errorf("can merge only into a map, but the entry is of type %s", entry.TypeName())
}

type filterByArgs struct {
	Table *value.Map `arg:"lookup,required" doc:"The entries, under their targets."`
	kindArgs
	mergeArgs
	Default value.Value `arg:"default" default:"default" doc:"The key of the entry to take if none matches."`
}

func filterBy(h *modules.Host, args filterByArgs) (value.Value, error) {
	for target, entry := range args.Table.All() {
		// The default key need not be a valid target of this kind.
		if matched, err := args.matches(h, target); err != nil && !value.Equal(target, args.Default) {
			return nil, err
		} else if matched {
			return args.into(entry)
		}
	}
	entry, _ := args.Table.GetKey(args.Default)
	return entry, nil
}

type searchByArgs struct {
	Table *value.Map `arg:"lookup,required" doc:"A list of targets under each key."`
	kindArgs
}

func searchBy(h *modules.Host, args searchByArgs) (value.Value, error) {
	var keys []value.Value
	for key, targets := range args.Table.All() {
		for _, target := range value.Listed(targets) {
			if matched, err := args.matches(h, target); err != nil {
				return nil, err
			} else if matched {
				keys = append(keys, key)
			}
		}
	}
	if keys == nil {
		return nil, nil
	}
	return value.NewList(keys...), nil
}

type ifelseArgs struct {
	Branches []value.Value `arg:"args,variadic" doc:"Targets, each followed by its value, and then the value for no match."`
	kindArgs
	mergeArgs
}

func ifelse(h *modules.Host, args ifelseArgs) (value.Value, error) {
	if len(args.Branches)%2 == 0 {
		return nil, errors.New("The ifelse function must have an odd number of arguments!")
	}
	last := len(args.Branches) - 1
	for branch := range slices.Chunk(args.Branches[:last], 2) {
		if matched, err := args.matches(h, branch[0]); err != nil {
			return nil, err
		} else if matched {
			return args.into(branch[1])
		}
	}
	return args.Branches[last], nil
}
