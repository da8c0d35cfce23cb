package master

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/keys"
)

// wheels are the functions with which reactors and orchestrations manage keys.
var wheels = sync.OnceValue(func() *function.Registry[*runner] {
	return function.NewRegistry("wheel function", []*runner{
		declareKeyChange("accept", keys.Accepted), declareKeyChange("reject", keys.Rejected), declareKeyChange("delete", ""),
		declare(function.Info{Name: "key.list_all", Effect: function.Reads, Doc: "List every key."},
			func(o *operator, _ noArgs) (keysByState, error) {
				return o.listKeys(keys.States, func(string) bool { return true })
			}),
		declare(function.Info{Name: "key.list", Effect: function.Reads, Doc: "List the keys in one state."}, listKeysIn),
		declare(function.Info{Name: "key.name_match", Effect: function.Reads, Doc: "List the keys that match."},
			func(o *operator, args matchArgs) (keysByState, error) { return o.matchKeys(args.Match, keys.States) }),
		declare(function.Info{Name: "key.print", Aliases: []string{"key.key_str"}, Effect: function.Reads, Doc: "Return the keys that match."},
			func(o *operator, args matchArgs) (*value.Map, error) {
				return o.describeKeys(args, func(pem []byte) (string, error) { return string(pem), nil })
			}),
		declare(function.Info{Name: "key.finger", Effect: function.Reads, Lacks: []string{"hash_type"}, Doc: "Return the fingerprints of the keys that match."},
			func(o *operator, args matchArgs) (*value.Map, error) {
				return o.describeKeys(args, func(pem []byte) (string, error) { return keys.Fingerprint(pem, o.config.Text("hash_type")) })
			}),
	})
})

type keysByState map[keys.State][]string

type matchArgs struct {
	Match value.Value `arg:"match,required" doc:"Ids or globs, in a list or with commas between; or a map from each state to ids."`
}

func (m *master) listKeys(states []keys.State, test func(id string) bool) (keysByState, error) {
	found := keysByState{}
	for _, state := range states {
		ids, err := m.keys.List(state)
		if err != nil {
			return nil, err
		}
		found[state] = slices.DeleteFunc(ids, func(id string) bool { return !test(id) })
	}
	return found, nil
}

func listKeysIn(o *operator, args matchArgs) (keysByState, error) {
	return o.listKeys(keys.StatesCalled(value.Str(args.Match)), func(string) bool { return true })
}

// matchKeys leaves out the states in which nothing matches.
func (m *master) matchKeys(match value.Value, states []keys.State) (keysByState, error) {
	all, err := m.listKeys(keys.States, func(string) bool { return true })
	var globs []string
	// A reactor passes on the id that a stranger has chosen, so an id such as "*" stands only for itself.
	for _, text := range value.Strs(value.Listed(match)) {
		if !slices.ContainsFunc(keys.States, func(state keys.State) bool { return slices.Contains(all[state], text) }) {
			globs = append(globs, strings.Split(text, ",")...)
		}
	}
	found := keysByState{}
	for _, state := range states {
		exact := value.Listed(match)
		if byState, isMap := match.(*value.Map); isMap {
			exact, globs = value.Listed(byState.At(string(state))), nil
		}
		for _, id := range all[state] {
			if value.Contains(exact, value.String(id)) || slices.ContainsFunc(globs, func(glob string) bool { return pattern.Match(glob, id) }) {
				found[state] = append(found[state], id)
			}
		}
	}
	return found, err
}

func (m *master) describeKeys(args matchArgs, describe func(pem []byte) (string, error)) (*value.Map, error) {
	found, err := m.matchKeys(args.Match, keys.States)
	described := value.NewMap(0)
	for _, state := range keys.States {
		for _, id := range found[state] {
			pem, readErr := m.keys.Text(state, id)
			text, describeErr := describe(pem)
			described.Merge(value.MapOf(string(state), value.MapOf(id, text)), false)
			err = errors.Join(err, readErr, describeErr)
		}
	}
	return described, err
}

type changeArgs struct {
	matchArgs
	Accepted bool `arg:"include_accepted" doc:"Reject accepted keys too."`
	Rejected bool `arg:"include_rejected" doc:"Accept rejected keys too."`
	Denied   bool `arg:"include_denied" doc:"Take denied keys too."`
}

func declareKeyChange(verb string, to keys.State) *runner {
	info := function.Info{Name: "key." + verb, Aliases: []string{"key." + verb + "_dict"}, Doc: "Change the keys that match: " + verb + " them."}
	return declare(info, func(o *operator, args changeArgs) (keysByState, error) {
		included := map[keys.State]bool{keys.Unaccepted: true, keys.Accepted: args.Accepted, keys.Rejected: args.Rejected, keys.Denied: args.Denied}
		from := slices.DeleteFunc(slices.Clone(keys.States), func(state keys.State) bool { return to != "" && (state == to || !included[state]) })
		found, err := o.matchKeys(args.Match, from)
		var changes []control.KeyChange
		for _, state := range from {
			for _, id := range found[state] {
				changes = append(changes, control.KeyChange{ID: id, From: state, To: to})
			}
		}
		if err == nil && changes != nil {
			_, err = o.changeKeys(changes)
		}
		if err != nil {
			return nil, err
		}
		return o.matchKeys(args.Match, keys.States)
	})
}
