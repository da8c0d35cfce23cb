package python

import (
	"strings"

	"brine/internal/function"
	"brine/internal/spell"
	"brine/internal/value"
)

// Args are the arguments of a built-in, by the position of their parameter.
// Binding them takes neither reflection nor an allocation.
type Args struct {
	function.Args
	name, params string
	values       [5]value.Value
	given        [5]bool
}

// AnyArgs as a parameter list leaves the arguments to the built-in.
const AnyArgs = "*"

// Bind matches args to params: names between spaces, of which the optional ones end in "?".
func Bind(name, params string, args function.Args) Args {
	a := Args{Args: args, name: name, params: params}
	if params == AnyArgs {
		return a
	}
	count, named := 0, 0
	for rest := params; rest != ""; count++ {
		var param string
		param, rest, _ = strings.Cut(rest, " ")
		param, optional := strings.CutSuffix(param, "?")
		keyword, hasKeyword := args.Keywords.Get(param)
		switch positional := count < len(args.Positional); {
		case positional && hasKeyword:
			Fail("%s got the argument %s twice", name, param)
		case positional:
			a.values[count], a.given[count] = args.Positional[count], true
		case hasKeyword:
			a.values[count], a.given[count] = keyword, true
			named++
		case !optional:
			Fail("%s needs the argument %s", name, param)
		}
	}
	if len(args.Positional) > count {
		Fail("%s takes at most %d arguments, and got %d", name, count, len(args.Positional))
	}
	if named < args.Keywords.Len() {
		FailKeywords(name, args.Keywords, a.paramNames())
	}
	return a
}

// FailKeywords refuses the first of keywords that is not known.
func FailKeywords(callee string, keywords *value.Map, known []string) {
	unknown := keywords.Clone()
	for _, name := range known {
		unknown.Delete(name)
	}
	for _, name := range unknown.Names() {
		Fail("%s has no argument %s%s", callee, name, spell.Hint(name, known))
	}
}

func (a *Args) paramNames() []string { return strings.Fields(strings.ReplaceAll(a.params, "?", "")) }

func (a *Args) describe(i int) string { return "the argument " + a.paramNames()[i] + " of " + a.name }

// At returns an argument, or None if it is not given.
func (a *Args) At(i int) value.Value { return a.values[i] }

// Given says whether an argument is given, be it None.
func (a *Args) Given(i int) bool { return a.given[i] }

// Or returns an argument, or otherwise if it is not given.
func (a *Args) Or(i int, otherwise value.Value) value.Value {
	if a.given[i] {
		return a.values[i]
	}
	return otherwise
}

// Text returns an argument that must be text.
func (a *Args) Text(i int) string {
	if s, ok := AsText(a.values[i]); ok {
		return s
	}
	return Text(a.values[i], a.describe(i))
}

// TextOr is Text with a default for None.
func (a *Args) TextOr(i int, otherwise string) string {
	if a.values[i] == nil {
		return otherwise
	}
	return a.Text(i)
}

// Int returns an argument that must be an integer.
func (a *Args) Int(i int) int {
	if n, ok := AsInt(a.values[i]); ok {
		return n
	}
	return Int(a.values[i], a.describe(i))
}

// IntOr is Int with a default for None.
func (a *Args) IntOr(i, otherwise int) int {
	if a.values[i] == nil {
		return otherwise
	}
	return a.Int(i)
}

// Text returns v, which must be text. what names it in the error.
func Text(v value.Value, what string) string {
	s, ok := AsText(Defined(v))
	if !ok {
		Fail("%s must be text, not %s", what, value.TypeName(v))
	}
	return s
}

// Int returns v, which must be an integer. what names it in the error.
func Int(v value.Value, what string) int {
	n, ok := AsInt(Defined(v))
	if !ok {
		Fail("%s must be an integer, not %s", what, value.TypeName(v))
	}
	return n
}
