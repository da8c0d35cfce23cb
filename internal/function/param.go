package function

import (
	"reflect"
	"slices"
	"strings"

	"brine/internal/value"
)

// Param is one parameter of a function.
type Param struct {
	Name     string
	Aliases  []string
	Doc      string
	Default  string // as the declaration spells it
	Required bool
	Variadic bool
	Keywords bool
	Secret   bool

	goType reflect.Type
	index  []int
}

// Params returns the parameters in order.
func (s *Signature) Params() []Param {
	s.parse.Do(func() {
		s.byName = map[string]*Param{}
		s.params = append(s.params, withoutOverridden(paramsOf(s.argsType, nil))...) // an external function has its own
		for i := range s.params {
			if p := &s.params[i]; !p.Keywords {
				s.byName[p.Name] = p
				for _, alias := range p.Aliases {
					s.byName[alias] = p
				}
			}
		}
	})
	return s.params
}

// paramsOf returns the parameters of the struct that lies at path. It does not
// follow Go's rules for promoted fields, which hide a field behind a namesake.
func paramsOf(t reflect.Type, path []int) []Param {
	var params []Param
	for i := range t.NumField() {
		field := t.Field(i)
		field.Index = append(slices.Clip(path), i)
		if _, tagged := field.Tag.Lookup("arg"); tagged {
			params = append(params, paramOf(field))
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			params = append(params, paramsOf(field.Type, field.Index)...)
		}
	}
	return params
}

// withoutOverridden drops each parameter that an outer struct declares again.
func withoutOverridden(all []Param) []Param {
	depth := make(map[string]int, len(all))
	for _, p := range all {
		if least, seen := depth[p.Name]; !seen || len(p.index) < least {
			depth[p.Name] = len(p.index)
		}
	}
	return slices.DeleteFunc(all, func(p Param) bool { return len(p.index) > depth[p.Name] })
}

func paramOf(field reflect.StructField) Param {
	words := strings.Split(field.Tag.Get("arg"), ",")
	options := words[1:]
	return Param{
		Name:     words[0],
		Aliases:  strings.FieldsFunc(field.Tag.Get("alias"), func(r rune) bool { return r == ',' }),
		Doc:      field.Tag.Get("doc"),
		Default:  field.Tag.Get("default"),
		Required: slices.Contains(options, "required"),
		Variadic: slices.Contains(options, "variadic"),
		Keywords: slices.Contains(options, "keywords"),
		Secret:   slices.Contains(options, "secret"),
		goType:   field.Type,
		index:    field.Index,
	}
}

// Param returns the parameter that a keyword names, or nil.
func (s *Signature) Param(name string) *Param {
	s.Params()
	return s.byName[name]
}

// ParamAt returns the parameter that takes positional argument i, or nil.
func (s *Signature) ParamAt(i int) *Param {
	params := s.Params()
	for at := range params {
		if p := &params[at]; p.Keywords {
			i++
		} else if at == i || p.Variadic {
			return p
		}
	}
	return nil
}

// ParamNames returns the keywords that the function declares.
func (s *Signature) ParamNames() []string {
	var names []string
	for _, p := range s.Params() {
		if !p.Keywords {
			names = append(names, p.Name)
		}
	}
	return names
}

// TakesAnyKeyword says whether the function has a "keywords" parameter.
func (s *Signature) TakesAnyKeyword() bool {
	return slices.ContainsFunc(s.Params(), func(p Param) bool { return p.Keywords })
}

// TakesText says whether the parameter, or each of its items, is text.
func (p *Param) TakesText() bool {
	t := p.goType
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t.Kind() == reflect.String
}

// TakesList says whether the parameter is a list.
func (p *Param) TakesList() bool { return p.goType.Kind() == reflect.Slice }

// TypeName names what the parameter takes, for the manual.
func (p *Param) TypeName() string { return typeName(p.goType) }

func typeName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[*value.Map]():
		return "map"
	case reflect.PointerTo(t).Implements(binderType):
		return reflect.New(t).Interface().(Binder).Takes()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.Slice:
		return strings.TrimSuffix("list of "+typeName(t.Elem()), " of any")
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "bool"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	}
	return "any"
}
