package function

import (
	"fmt"
	"reflect"
	"slices"

	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// bind returns a pointer to a filled parameter struct.
func (s *Signature) bind(args Args) (reflect.Value, error) {
	params := s.Params()
	b := binding{Signature: s, target: reflect.New(s.argsType), given: make([]*Param, 0, len(params))}
	if err := b.positional(args.Positional); err != nil {
		return b.target, err
	}
	others, err := b.keywords(args)
	if err != nil {
		return b.target, err
	}
	for i := range params {
		switch p := &params[i]; {
		case p.Keywords:
			b.field(p).Set(reflect.ValueOf(others))
		case slices.Contains(b.given, p):
		case p.Required:
			return b.target, s.needs(p)
		case p.Default != "":
			if err := convert(b.field(p), defaultValue(p)); err != nil {
				return b.target, fmt.Errorf("%s declares a bad default for %s: %w", s.Name, p.Name, err)
			}
		}
	}
	return b.target, nil
}

type binding struct {
	*Signature
	target reflect.Value
	given  []*Param
}

func (b *binding) field(p *Param) reflect.Value { return b.target.Elem().FieldByIndex(p.index) }

func (b *binding) positional(items []value.Value) error {
	for i, item := range items {
		p := b.ParamAt(i)
		if p == nil {
			return fmt.Errorf("%s takes at most %d arguments, and got %d", b.Name, i, len(items))
		}
		if p.Variadic {
			return b.set(p, value.Tuple(items[i:]))
		}
		if err := b.set(p, item); err != nil {
			return err
		}
	}
	return nil
}

// keywords binds the keywords that name a parameter, and returns the others.
func (b *binding) keywords(args Args) (*value.Map, error) {
	others := value.NewMap(0)
	for key, v := range args.Keywords.All() {
		name, pos := value.Str(key), args.Keywords.Pos(key)
		switch p := b.Param(name); {
		case p != nil:
			if err := b.set(p, v); err != nil {
				return nil, &source.Error{Pos: pos, Err: err}
			}
		case slices.Contains(b.Lacks, name):
			if v != nil {
				return nil, source.Errorf(pos, "%s: Brine does not support Salt's argument %s; remove it", b.Name, name)
			}
		case b.TakesAnyKeyword():
			others.SetAt(key, v, pos)
		default:
			err := source.Errorf(pos, "%s has no argument %s%s", b.Name, name, spell.Hint(name, b.ParamNames()))
			if args.Warn == nil {
				return nil, err
			}
			args.Warn(err)
		}
	}
	return others, nil
}

func (b *binding) set(p *Param, v value.Value) error {
	// None means "not given", except where Python would see a difference.
	if kind := p.goType.Kind(); v == nil && kind != reflect.Interface && kind != reflect.Bool {
		return nil
	}
	// A name and its alias may both be given; the later one holds.
	if slices.Contains(b.given, p) && len(p.Aliases) == 0 {
		return fmt.Errorf("%s got the argument %s twice", b.Name, p.Name)
	}
	b.given = append(b.given, p)
	if err := convert(b.field(p), v); err != nil {
		return fmt.Errorf("%s: argument %s: %w", b.Name, p.Name, err)
	}
	return nil
}

// defaultValue reads a default tag. Conversion makes numbers and truth values of its text.
func defaultValue(p *Param) value.Value {
	switch {
	case p.Default == "''":
		return value.String("")
	case p.goType.Kind() == reflect.Interface && (p.Default == "True" || p.Default == "False"):
		return value.Bool(p.Default == "True")
	}
	return value.String(p.Default)
}
