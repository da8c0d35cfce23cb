// Package filter holds the filters, tests and globals that Salt adds to Jinja.
// It may import jinja, yaml, json, pattern and the packages below them.
package filter

import (
	"fmt"
	"slices"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

// Host is what a filter needs of a render, which passes it as jinja.Input.Host.
type Host interface {
	// Evaluate calls an execution function.
	Evaluate(name string, args function.Args) (value.Value, error)
	// MarkImpure notes that a filter read the host, the clock or chance.
	MarkImpure()
}

func hostOf(c *jinja.Call) Host { return c.Host.(Host) }

// Filters returns Salt's filters.
func Filters() []jinja.Filter {
	return slices.Concat(serializeFilters(), loadFilters(), regexFilters(), textFilters(), hashFilters(), listFilters(), setFilters(),
		combinationFilters(), mapFilters(), networkFilters(), hostFilters())
}

// Tests returns Salt's tests.
func Tests() []jinja.Filter {
	return []jinja.Filter{raw("list", isList), plain("match", matches)}
}

// subject is the parameters of a filter that has none but what it is applied to.
type subject[T any] struct {
	Value T `arg:"value,required"`
}

// raw declares a filter whose parameters are the fields of A, the first being
// what it is applied to. They may hold generators and undefined values.
func raw[A, R any](name string, run func(*jinja.Call, A) (R, error)) jinja.Filter {
	return filterOf(function.DeclareThen(function.Info{Name: name}, run, function.AsValue))
}

func filterOf(declared *function.Func[*jinja.Call, value.Value]) jinja.Filter {
	name := declared.Name
	return jinja.Filter{Name: name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		result, err := declared.Call(c, withSubject(v, args))
		if err != nil {
			// An undefined argument is the likelier cause, and its error names it.
			if _, undefined := c.PlainArgs(withSubject(v, args)); undefined != nil {
				return nil, undefined
			}
			if v == nil {
				err = fmt.Errorf("%s was applied to None: %w", name, err)
			}
			return nil, err
		}
		return result, nil
	}}
}

// plain is raw for a filter that takes only plain values.
func plain[A, R any](name string, run func(*jinja.Call, A) (R, error)) jinja.Filter {
	return withPlainArgs(raw(name, run))
}

func withPlainArgs(filter jinja.Filter) jinja.Filter {
	return jinja.Filter{Name: filter.Name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		args, err := c.PlainArgs(withSubject(v, args))
		if err != nil {
			return nil, err
		}
		v, args.Positional = args.Positional[0], args.Positional[1:]
		return filter.Run(c, v, args)
	}}
}

// simple declares a filter that takes no arguments and cannot fail.
func simple[T, R any](name string, run func(T) R) jinja.Filter {
	return plain(name, func(_ *jinja.Call, a subject[T]) (R, error) { return run(a.Value), nil })
}

// fallible is simple for a filter that can fail.
func fallible[T, R any](name string, run func(T) (R, error)) jinja.Filter {
	return plain(name, func(_ *jinja.Call, a subject[T]) (R, error) { return run(a.Value) })
}

// impure marks a filter that reads the host, the clock or chance.
func impure(f jinja.Filter) jinja.Filter {
	return jinja.Filter{Name: f.Name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		hostOf(c).MarkImpure()
		return f.Run(c, v, args)
	}}
}

// costly marks a filter that makes much out of little, and charges the render for each item or byte.
func costly(f jinja.Filter) jinja.Filter {
	const stepsEach = 4
	return jinja.Filter{Name: f.Name, Run: func(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
		result, err := f.Run(c, v, args)
		if err != nil {
			return nil, err
		}
		text, _ := result.(value.String)
		return result, c.Spend(stepsEach * (len(value.Listed(result)) + len(text)))
	}}
}

func withSubject(v value.Value, args function.Args) function.Args {
	args.Positional = append([]value.Value{v}, args.Positional...)
	return args
}
