package grains

import (
	"fmt"
	"slices"
	"sync"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// A setter is one function in two forms: for a minion, and for a map alone.
type setter struct {
	onHost  *modules.Func
	onDraft *function.Func[*Draft, value.Value]
}

var setters = sync.OnceValue(func() []setter {
	return []setter{
		declareSetter(function.Info{Name: "grains.setval", Example: "roles '[web, cache]'",
			Doc: "Set a grain in the grains file."}, setval),
		declareSetter(function.Info{Name: "grains.setvals", Example: "'{site: oslo, rack: 7}'",
			Doc: "Set several grains in the grains file."}, setvals),
		declareSetter(function.Info{Name: "grains.set", Example: "site:room 12",
			Doc: "Set a nested key of a grain, and keep the rest of it."}, set),
		declareSetter(function.Info{Name: "grains.append", Example: "roles proxy",
			Doc: "Add to a grain that is a list."}, appendItem),
		declareSetter(function.Info{Name: "grains.remove", Example: "roles proxy",
			Doc: "Remove an item from a grain that is a list."}, removeItem),
		declareSetter(function.Info{Name: "grains.delval", Example: "rack",
			Doc: "Set a grain to None."}, delval),
		declareSetter(function.Info{Name: "grains.delkey", Example: "rack",
			Doc: "Delete a grain from the grains file."}, delkey),
	}
})

func declareSetter[A any](info function.Info, edit func(*Draft, A) (value.Value, error)) setter {
	onHost := func(h *modules.Host, args A) (result value.Value, err error) {
		err = Edit(h, func(d *Draft) (err error) {
			result, err = edit(d, args)
			return err
		})
		return result, err
	}
	return setter{modules.Declare(info, onHost), function.Declare(info, edit)}
}

func setterFunctions() []*modules.Func {
	functions := make([]*modules.Func, len(setters()))
	for i, s := range setters() {
		functions[i] = s.onHost
	}
	return functions
}

func setterIndex(name string) int {
	return slices.IndexFunc(setters(), func(s setter) bool { return s.onDraft.Name == name })
}

// IsSetter says whether a function, such as "grains.setval", sets grains.
func IsSetter(name string) bool { return setterIndex(name) >= 0 }

// Replay returns what a call of a setter makes of grains, and touches nothing.
// With it the master follows an operator's job without trusting the minion's reply.
func Replay(grains *value.Map, name string, args function.Args) (*value.Map, error) {
	i := setterIndex(name)
	if i < 0 {
		return nil, fmt.Errorf("%s does not set grains", name)
	}
	draft := &Draft{Grains: grains.Copy()}
	if _, err := setters()[i].onDraft.Call(draft, args); err != nil {
		return nil, err
	}
	return draft.Grains, nil
}
