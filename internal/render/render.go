// Package render is the one chain that turns a file into text or data: for
// states, top files, pillar and file templates. It may import jinja, yaml,
// json, pattern, fileserver, config and the packages below them.
package render

import (
	"context"
	"errors"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

// Host is what a template sees of a minion.
type Host interface {
	Grains() *value.Map
	Pillar() (*value.Map, error)
	// Has says whether an execution function, such as "cmd.run", exists.
	Has(name string) bool
	// Evaluate calls an execution function.
	Evaluate(name string, args function.Args) (value.Value, error)
}

// Renderer renders the files of one tree for one minion.
type Renderer struct {
	Ctx    context.Context
	Config *config.Config
	Files  *fileserver.View
	Host   Host
}

// Template is something to render.
type Template struct {
	source.Text            // File is the path in the tree, or another name for errors
	Env         string     // where its imports are looked up
	SLS         string     // its dotted name, if it is a state or pillar file
	Vars        *value.Map // further variables
}

// Data renders a file through the chain of its #! line, or the default one.
func (r *Renderer) Data(t Template) (value.Value, error) { return nil, errors.ErrUnsupported }

// Text renders a file template with one engine, such as "jinja".
func (r *Renderer) Text(engine string, t Template) (string, error) { return "", errors.ErrUnsupported }
