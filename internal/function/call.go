package function

import (
	"fmt"

	"brine/internal/value"
)

// Args are the arguments of one call.
type Args struct {
	Positional []value.Value
	Keywords   *value.Map
	// Warn, if set, is told of a keyword that the function does not know,
	// which is otherwise an error. SLS files have such keywords.
	Warn func(error)
}

// Keywords builds arguments from names that alternate with their values.
func Keywords(pairs ...any) Args { return Args{Keywords: value.MapOf(pairs...)} }

// Positional builds arguments from Go values.
func Positional(items ...any) Args {
	args := Args{Positional: make([]value.Value, len(items))}
	for i, item := range items {
		args.Positional[i] = value.Of(item)
	}
	return args
}

// Call binds args and runs the function. A panic fails this call alone.
func (f *Func[E, R]) Call(env E, args Args) (result R, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			err = fmt.Errorf("%s crashed, which is a fault in Brine: %v", f.Name, caught)
		}
	}()
	defer value.Catch(&err)
	bound, err := f.bind(args)
	if err != nil {
		return result, err
	}
	return f.run(env, bound.Interface())
}

// Check says whether args fit the function, without running it.
func (s *Signature) Check(args Args) error {
	_, err := s.bind(args)
	return err
}
