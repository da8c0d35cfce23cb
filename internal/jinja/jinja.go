// Package jinja renders Jinja 3.1 templates over Brine's values. It knows
// nothing of Salt: an embedder adds filters, tests, variables and a loader.
// It may import its subpackages, value, source, spell, function and json.
//
// syntax parses a template, python holds the operators and methods of values,
// builtin holds Jinja's filters and tests, and this package runs the tree.
package jinja

import (
	"brine/internal/function"
	"brine/internal/jinja/python"
	"brine/internal/jinja/syntax"
	"brine/internal/source"
	"brine/internal/value"
)

// Syntax holds the settings that change how a template is read.
type Syntax = syntax.Options

// Options configure an Environment. The zero value is Jinja's default with
// strict undefined values and the tags do, break and continue.
type Options struct {
	Syntax
	AllowUndefined bool // an undefined value prints as nothing, is false and is empty
	Autoescape     bool
	// Filters and Tests add to Jinja's own, or replace them. A test's result counts by its truth.
	Filters, Tests []Filter
	// Functions are globals beside range, dict and namespace.
	Functions []Function
}

// Filter is a filter or test of the embedder. Its arguments arrive as the
// template has them: see Call.Plain.
type Filter struct {
	Name string
	Run  func(c *Call, v value.Value, args function.Args) (value.Value, error)
}

// Function is a function of the embedder. A *Function is a Callable value.
type Function struct {
	Name string
	Run  func(c *Call, args function.Args) (value.Value, error)
}

func (*Function) TypeName() string { return "function" }

// Call runs the function.
func (f *Function) Call(c *Call, args function.Args) (value.Value, error) { return f.Run(c, args) }

// An embedder's object is a comparable value.Value (a pointer, say) with any of
// these interfaces. It prints through fmt.Stringer.
type (
	Attributer = python.Attributer
	Indexer    = python.Indexer
	Container  = python.Container
	Iterable   = python.Iterable
	Named      = python.Named
	// Callable is an object that a template can call.
	Callable interface {
		value.Value
		Call(c *Call, args function.Args) (value.Value, error)
	}
)

// Environment renders templates. It never changes, so goroutines may share it,
// and it costs next to nothing to make: parsed templates are cached apart from it.
type Environment struct{ options Options }

// New returns an environment, or says what is wrong with the options.
func New(options Options) (*Environment, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	return &Environment{options}, nil
}

// Template is the text of a template. File names it in errors and identifies it within a render.
type Template struct {
	source.Text
	// Vars lie over the render's globals. Those of a loaded template count only
	// when it is imported or included without context.
	Vars *value.Map
}

// Loader finds the templates that others import, include or extend.
type Loader interface {
	// Load resolves a name written in the template whose File is from. It is
	// asked once a render for each such pair. The error for a missing template
	// wraps fs.ErrNotExist.
	Load(name, from string) (Template, error)
}

// Globals are the variables that every template of a render sees.
type Globals interface {
	// Lookup is called when a template first reads a name, and a value that it
	// finds is kept for the render.
	Lookup(name string) (v value.Value, found bool, err error)
	Named
}

// Input is one render. Only Template is required.
type Input struct {
	Template
	Globals Globals
	Loader  Loader
	Host    any  // the embedder's own state, handed to its filters as Call.Host
	Origins bool // whether the result says where each of its lines was written
}
