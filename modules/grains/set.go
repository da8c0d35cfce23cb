package grains

import (
	"fmt"

	"brine/internal/value"
)

// refreshArgs is there for Salt's callers. A job's pillar is always fresh.
type refreshArgs struct {
	RefreshPillar bool `arg:"refresh_pillar" default:"True" doc:"Makes no difference: the next job always gets a fresh pillar."`
}

type setvalsArgs struct {
	Grains      *value.Map `arg:"grains,required" doc:"The grains to set."`
	Destructive bool       `arg:"destructive" doc:"Delete the grains that are given as None."`
	refreshArgs
}

func setvals(d *Draft, args setvalsArgs) (value.Value, error) {
	for key, v := range args.Grains.All() {
		if d.touched = append(d.touched, key); v == nil && args.Destructive {
			d.Grains.DeleteKey(key)
		} else {
			d.Grains.SetKey(key, value.Copy(v))
		}
	}
	return value.Of(args.Grains), nil
}

type setvalArgs struct {
	Key         string      `arg:"key,required" doc:"The grain's name. Use grains.set for a nested key."`
	Value       value.Value `arg:"val,required" doc:"Its value."`
	Destructive bool        `arg:"destructive" doc:"Delete the grain if the value is None."`
	refreshArgs
}

func setval(d *Draft, args setvalArgs) (value.Value, error) {
	return setvals(d, setvalsArgs{Grains: value.MapOf(args.Key, args.Value), Destructive: args.Destructive})
}

// SetArgs is the parameters of grains.set.
type SetArgs struct {
	Key         string      `arg:"key,required" doc:"The key, which may be nested, as in a:b."`
	Value       value.Value `arg:"val" default:"''" doc:"Its value."`
	Force       bool        `arg:"force" doc:"Also replace a map or a list, or put one in place of a plain value."`
	Destructive bool        `arg:"destructive" doc:"Delete the key if the value is None."`
	Delimiter   string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

// Set is grains.set. It returns the whole of the grain that it changed, or nil if the value was there.
func (d *Draft) Set(args SetArgs) (*value.Map, error) {
	path, deletes := Path{args.Key, args.Delimiter}, args.Value == nil && args.Destructive
	old, found := d.Get(path)
	switch {
	case found && !deletes && value.Equal(old, args.Value):
		return nil, nil
	case args.Force || old == nil:
	case isComplex(old):
		return nil, fmt.Errorf("The key '%s' exists but is a dict or a list. Use 'force=True' to overwrite.", args.Key)
	case isComplex(args.Value):
		return nil, fmt.Errorf("The key '%s' exists and the given value is a dict or a list. Use 'force=True' to overwrite.", args.Key)
	}
	if deletes {
		d.delete(path)
	} else if err := d.put(path, value.Copy(args.Value), args.Force); err != nil {
		return nil, err
	}
	return d.touch(path), nil
}

func isComplex(v value.Value) bool {
	switch v.(type) {
	case *value.Map, *value.List:
		return true
	}
	return false
}

// set reports a refusal in its result, as a state would.
func set(d *Draft, args SetArgs) (value.Value, error) {
	changes, err := d.Set(args)
	var comment string
	if err != nil {
		comment = err.Error()
	} else if changes == nil {
		comment = "Grain is already set"
	}
	return value.MapOf("comment", comment, "changes", changes, "result", err == nil), nil
}

type forceArgs struct {
	Force bool `arg:"force" doc:"Also remove a map or a list."`
}

type delvalArgs struct {
	keyArgs
	Destructive bool `arg:"destructive" doc:"Delete the key too."`
	forceArgs
}

func delval(d *Draft, args delvalArgs) (value.Value, error) {
	return set(d, SetArgs{Key: args.Key, Force: args.Force, Destructive: args.Destructive, Delimiter: ":"})
}

type delkeyArgs struct {
	keyArgs
	forceArgs
}

func delkey(d *Draft, args delkeyArgs) (value.Value, error) {
	return delval(d, delvalArgs{args.keyArgs, true, args.forceArgs})
}
