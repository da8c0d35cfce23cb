package function

import (
	"reflect"

	"brine/internal/value"
)

// untyped is where the arguments of an external function go while they are checked.
type untyped struct {
	One    value.Value
	Rest   []value.Value
	Others *value.Map
}

// DeclareExternal declares a function that is written in another language.
// Its parameters take any value, and run gets only the arguments that were given.
func DeclareExternal[E, R any](info Info, params []Param, run func(E, Args) (R, error)) *Func[E, R] {
	f := &Func[E, R]{Signature: Signature{Info: info, External: true, argsType: reflect.TypeFor[untyped]()}, external: run}
	for _, p := range params {
		name := "One"
		if p.Variadic {
			name, p.Name = "Rest", "*"+p.Name // which no keyword names
		} else if p.Keywords {
			name = "Others"
		}
		field, _ := f.argsType.FieldByName(name)
		p.goType, p.index = field.Type, field.Index
		f.params = append(f.params, p)
	}
	return f
}

// taken returns args without the keywords that binding has warned of.
func (s *Signature) taken(args Args) Args {
	keywords := value.NewMap(args.Keywords.Len())
	for key, v := range args.Keywords.All() {
		if s.TakesAnyKeyword() || s.Param(value.Str(key)) != nil {
			keywords.SetKey(key, v)
		}
	}
	return Args{Positional: args.Positional, Keywords: keywords}
}

// Overlay holds functions that come and go, such as users' own. They win over those of a Registry.
type Overlay[F any] interface {
	// Find returns a function. If there is none, it may know why.
	Find(name string) (f F, found bool, why error)
	HasModule(module string) bool
	Names() []string
}

// With returns r under an overlay, in place of any that it has.
func (r *Registry[F]) With(overlay Overlay[F]) *Registry[F] {
	other := *r
	other.overlay = overlay
	return &other
}

// find is Overlay.Find for the overlay and the registry together.
func (r *Registry[F]) find(name string) (f F, found bool, why error) {
	if r.overlay != nil {
		f, found, why = r.overlay.Find(name)
	}
	if functions := r.modules[moduleOf(name)]; !found && functions != nil {
		f, found = functions()[name]
	}
	return f, found, why
}
