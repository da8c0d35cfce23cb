// Package function declares a function once, with typed parameters and help
// text, and binds arguments to that declaration. Execution functions, states
// and runners all use it. It may import value, source and spell.
//
// The parameters are the tagged fields of a struct, in Salt's order:
//
//	type copyArgs struct {
//		Source  string `arg:"src,required" doc:"The file to copy."`
//		Recurse bool   `arg:"recurse" default:"True" doc:"Copy folders too."`
//	}
//
// A field is a string, bool, int, float64, value.Value (anything), *value.Map
// (by reference) or Binder; a pointer to one, nil unless given; or a slice,
// which also takes a single item. An embedded struct adds its parameters,
// except those that the outer struct declares again. Options
// after the name: "required"; "variadic" on a slice that takes the remaining
// positional arguments; "keywords" on a *value.Map that takes all other
// keywords; "secret" to keep it out of logs and job records. The tag
// `alias:"a,b"` gives other names for a parameter.
package function

import (
	"reflect"
	"sync"

	"brine/internal/value"
)

// Effect says how far a function reaches.
type Effect int

const (
	// Writes may change the host. It is the default.
	Writes Effect = iota
	// Reads looks at the host, the clock or the network, and changes nothing.
	Reads
	// Pure depends only on its arguments, grains, pillar, settings and the state tree.
	Pure
)

// Info is what a declaration says besides its parameters.
type Info struct {
	Name    string   // such as "file.copy"
	Aliases []string // other full names
	Doc     string   // the first line is the summary
	Example string   // arguments on a command line, or the lines of an SLS file
	Effect  Effect
	Lacks   []string // arguments that Salt has and Brine refuses
	Output  string   // the outputter that suits the result, if not the default one
	Masked  bool     // secrets are masked in the live result, as in that of a state run
}

// Signature is a declaration without its code.
type Signature struct {
	Info
	External bool // declared by DeclareExternal
	argsType reflect.Type
	parse    sync.Once // the tags are read on first use, to keep start-up short
	params   []Param
	byName   map[string]*Param
}

// Func is a declared function that runs in an environment E and gives an R.
type Func[E, R any] struct {
	Signature
	// code is called by reflection, because a generic wrapper would be compiled again for each of a thousand functions.
	code     any
	finish   func(result any, err error) (R, error)
	external func(E, Args) (R, error)
}

// Declare declares run, whose parameters are the fields of A.
func Declare[E, A, R any](info Info, run func(E, A) (R, error)) *Func[E, R] {
	return declare[E, R](info, run, nil)
}

// DeclareThen is Declare for a function whose outcome finish turns into an R.
func DeclareThen[E, A, X, R any](info Info, run func(E, A) (X, error), finish func(any, error) (R, error)) *Func[E, R] {
	return declare[E](info, run, finish)
}

// AsValue finishes a function whose result is anything that value.Of takes.
func AsValue(result any, err error) (value.Value, error) { return value.Of(result), err }

// Inlined, it would be repeated in each declaration.
//
//go:noinline
func declare[E, R any](info Info, code any, finish func(any, error) (R, error)) *Func[E, R] {
	return &Func[E, R]{Signature: Signature{Info: info, argsType: reflect.TypeOf(code).In(1)}, code: code, finish: finish}
}
