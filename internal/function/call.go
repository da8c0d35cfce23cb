package function

import (
	"fmt"
	"reflect"
	"slices"

	"brine/internal/source"
	"brine/internal/value"
)

// Args are the arguments of one call.
type Args struct {
	Positional []value.Value
	Keywords   *value.Map
	// Warn, if set, is told of a keyword that the function does not know,
	// which is otherwise an error. SLS files have such keywords.
	Warn func(error)
	// Pos is the line of the template that makes the call, if one does.
	Pos source.Pos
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
	if f.External {
		return f.external(env, f.taken(args))
	}
	outcome := reflect.ValueOf(f.code).Call([]reflect.Value{reflect.ValueOf(&env).Elem(), bound.Elem()})
	err, _ = reflect.TypeAssert[error](outcome[1])
	if f.finish != nil {
		return f.finish(outcome[0].Interface(), err)
	}
	result, _ = reflect.TypeAssert[R](outcome[0])
	return result, err
}

// Check says whether args fit the function, without running it.
func (s *Signature) Check(args Args) error {
	_, err := s.bind(args)
	return err
}

// Faults is Check for keywords, which goes on after a fault. Args.Warn explains warn.
func (s *Signature) Faults(keywords *value.Map, warn func(error)) (faults []error) {
	b := binding{Signature: s, target: reflect.New(s.argsType)}
	for key, v := range keywords.All() {
		one := value.NewMap(1)
		one.SetAt(key, v, keywords.Pos(key))
		if _, err := b.keywords(Args{Keywords: one, Warn: warn}); err != nil {
			faults = append(faults, err)
		}
	}
	for i, p := range s.Params() {
		if p.Required && !slices.Contains(b.given, &s.params[i]) {
			faults = append(faults, s.needs(&s.params[i]))
		}
	}
	return faults
}

func (s *Signature) needs(p *Param) error {
	return fmt.Errorf("%s needs the argument %s", s.Name, p.Name)
}
