package python

import (
	"errors"
	"fmt"

	"brine/internal/spell"
	"brine/internal/value"
)

// Undefined stands for what is missing. It can be tested and given a default;
// other uses fail with what it stands for.
type Undefined struct {
	lenient bool
	why     func() error
}

func (*Undefined) TypeName() string { return "Undefined" }
func (*Undefined) String() string   { return "Undefined" }

// Undefined returns a missing value that explains itself with reason.
func (rt *Runtime) Undefined(reason string) *Undefined {
	return &Undefined{rt.lenient, func() error { return errors.New(reason) }}
}

// Nothing returns a missing value that prints as nothing in any render.
func Nothing(reason string) *Undefined {
	return &Undefined{true, func() error { return errors.New(reason) }}
}

// NoVariable returns the value of a name that is not among known.
func (rt *Runtime) NoVariable(name string, known Named) *Undefined {
	return &Undefined{rt.lenient, func() error {
		return NameError(fmt.Sprintf("Jinja variable '%s' is undefined%s", name, spell.Hint(name, known.Names())))
	}}
}

// NoMember returns the value of an attribute or item that owner lacks.
func (rt *Runtime) NoMember(owner, key value.Value) *Undefined {
	return &Undefined{rt.lenient, func() error {
		kind := Describe(owner)
		if name, ok := key.(value.String); ok {
			message := fmt.Sprintf("%s has no attribute %s%s", kind, rt.Repr(name), spell.Hint(string(name), memberNames(owner)))
			if data, isData := owner.(*value.Map); !isData && isNamed(owner) {
				return NameError(message)
			} else if isData && data.Len() == 0 {
				message += "; the dict is empty"
			}
			return errors.New(message)
		}
		return fmt.Errorf("%s has no element %s", kind, rt.Repr(key))
	}}
}

// NameError says that no variable, filter or function has some name, whatever the data is.
type NameError string

func (e NameError) Error() string { return string(e) }

func isNamed(v value.Value) bool {
	_, named := v.(Named)
	return named
}

func memberNames(v value.Value) []string {
	var names []string
	if named, ok := v.(Named); ok {
		names = named.Names()
	}
	for _, method := range methodsOf(v) {
		names = append(names, method.Name)
	}
	return names
}

// IsUndefined says whether v is missing.
func IsUndefined(v value.Value) bool {
	_, missing := v.(*Undefined)
	return missing
}

// Defined abandons the render if v is missing.
func Defined(v value.Value) value.Value {
	if u, missing := v.(*Undefined); missing {
		Check(u.why())
	}
	return v
}

// use is Defined for the uses that a lenient value allows.
func (u *Undefined) use() {
	if !u.lenient {
		Defined(u)
	}
}

// Lenient says whether u prints as nothing, is false and is empty.
func (u *Undefined) Lenient() bool { return u.lenient }

// NoArgument returns the value of a parameter that a macro was not given.
func (rt *Runtime) NoArgument(macro, param string) *Undefined {
	return &Undefined{rt.lenient, func() error { return fmt.Errorf("the macro %s was not given the argument %s", macro, param) }}
}
