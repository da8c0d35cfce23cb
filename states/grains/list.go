package grains

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/value"
	"brine/modules/grains"
	"brine/states"
)

type listArgs struct {
	pathArgs
	Value value.Value `arg:"value,required" doc:"An item, or a list of items."`
}

// items returns the grain's items. An empty grain of any type has none.
func (g *grain) items() ([]value.Value, error) {
	items, isList := value.Items(g.value)
	if !isList && value.Truth(g.value) {
		return nil, notList(g.path.Key)
	}
	return items, nil
}

func notList(name string) error { return fmt.Errorf("Grain %s is not a valid list", name) }

// addMissing gives the list at path the items that it lacks, and returns the whole grain.
func addMissing(d *grains.Draft, path grains.Path, wanted ...value.Value) (*value.Map, error) {
	old, _ := d.Get(path)
	var items []value.Value
	if !value.Equal(old, value.String("")) {
		items = slices.Clone(value.Listed(old))
	}
	for _, item := range wanted {
		if !value.Contains(items, item) {
			items = append(items, item)
		}
	}
	return d.SetList(path, items)
}

func listPresent(c *states.Context, args listArgs) (*states.Change, error) {
	g := args.observe(c)
	items, err := g.items()
	if err != nil {
		return nil, err
	}
	wanted, shown := value.Listed(args.Value), value.Str(args.Value)
	if containsAll(items, wanted) {
		return states.Unchanged("Value %s is already in grain %s", shown, args.Name), nil
	}
	comment, old := fmt.Sprintf("Value %s is set to be appended to grain %s", shown, args.Name), g.value
	if len(items) == 0 {
		comment, old = fmt.Sprintf("Grain %s is set to be added", args.Name), value.String("")
	}
	return g.change(comment, value.MapOf("new", old), func(d *grains.Draft) (states.Outcome, error) {
		whole, err := addMissing(d, g.path, wanted...)
		return states.Outcome{Comment: fmt.Sprintf("Append value %s to grain %s", shown, args.Name), Changes: value.MapOf("new", whole)}, err
	})
}

func listAbsent(c *states.Context, args listArgs) (*states.Change, error) {
	g := args.observe(c)
	items, err := g.items()
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return states.Unchanged("Grain %s does not exist", args.Name), nil
	}
	var deleted []value.Value
	var would, did []string
	for _, item := range value.Listed(args.Value) {
		pending, done := "Value %s is absent from grain %s", "Value %s is absent from grain %s"
		if value.Contains(items, item) {
			pending, done = "Value %s in grain %s is set to be deleted", "Value %s was deleted from grain %s"
			deleted = append(deleted, item)
		}
		would = append(would, fmt.Sprintf(pending, value.Str(item), args.Name))
		did = append(did, fmt.Sprintf(done, value.Str(item), args.Name))
	}
	if deleted == nil {
		return states.Unchanged("%s", strings.Join(did, "\n")), nil
	}
	changes := value.MapOf("deleted", deleted)
	return g.change(strings.Join(would, "\n"), changes, func(d *grains.Draft) (states.Outcome, error) {
		old, _ := d.Get(g.path)
		kept := slices.DeleteFunc(slices.Clone(value.Listed(old)), func(item value.Value) bool { return value.Contains(deleted, item) })
		_, err := d.SetList(g.path, kept)
		return states.Outcome{Comment: strings.Join(did, "\n"), Changes: changes}, err
	})
}

type appendArgs struct {
	listArgs
	Convert bool `arg:"convert" doc:"Make a list of a grain that is none."`
}

func appendItem(c *states.Context, args appendArgs) (*states.Change, error) {
	g := args.observe(c)
	items, isList := value.Items(g.value)
	wanted, shown := value.Listed(args.Value), value.Str(args.Value)
	comment := fmt.Sprintf("Value %s in grain %s is set to be added", shown, args.Name)
	switch {
	case !g.found:
		return nil, states.Missing("Grain %s does not exist", args.Name)
	case isList && containsAll(items, wanted):
		return states.Unchanged("Value %s is already in the list for grain %s", shown, args.Name), nil
	case !isList && !args.Convert:
		return nil, notList(args.Name)
	case !isList:
		comment = fmt.Sprintf("Grain %s is set to be converted to list and value %s will be added", args.Name, shown)
	}
	changes := value.MapOf("added", args.Value)
	return g.change(comment, changes, func(d *grains.Draft) (states.Outcome, error) {
		_, err := addMissing(d, g.path, wanted...)
		return states.Outcome{Comment: fmt.Sprintf("Value %s was added to grain %s", shown, args.Name), Changes: changes}, err
	})
}

func containsAll(items, wanted []value.Value) bool {
	return !slices.ContainsFunc(wanted, func(item value.Value) bool { return !value.Contains(items, item) })
}
