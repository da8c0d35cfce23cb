// Package render is the one chain that turns a file into text or data: for
// states, top files, pillar and file templates. It may import jinja, yaml,
// json, pattern, fileserver, config and the packages below them.
package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"unicode/utf8"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/render/gpg"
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

// Catalog describes the execution functions of a Host.
type Catalog interface {
	function.Catalog
	// HasModule says whether some function's name starts with module and a dot.
	HasModule(module string) bool
}

// Renderer renders the files of one tree for one minion.
type Renderer struct {
	Ctx       context.Context
	Config    *config.Config
	Files     *fileserver.View
	Host      Host
	Functions Catalog
	Log       *slog.Logger
	// MarkImpure is called when a template itself reads the host, the clock or chance.
	MarkImpure func()
	// MarkSecret is told of what is decrypted.
	MarkSecret func(secrets ...string)
	// Python, if not nil, returns what run() gives in a Python file, whose variables are the Vars.
	Python func(Template) (value.Value, error)
}

// Template is something to render.
type Template struct {
	source.Text            // File is the path in the tree, or another name for errors
	Env         string     // where its imports are looked up
	SLS         string     // its dotted name, if it is a state or pillar file
	Vars        *value.Map // further variables
}

// Data renders a file through the chain of its #! line, or the default one.
// A chain that ends in a template engine gives text.
func (r *Renderer) Data(t Template) (value.Value, error) {
	return r.DataBy(r.Config.Text("renderer"), t)
}

// DataBy is Data with another default chain.
func (r *Renderer) DataBy(defaultChain string, t Template) (value.Value, error) {
	return r.through(defaultChain, t, true)
}

// Expand is Data up to the parser: the text that the template engines of the chain give.
func (r *Renderer) Expand(t Template) (string, error) {
	text, err := r.through(r.Config.Text("renderer"), t, false)
	expanded, _ := text.(value.String)
	return string(expanded), err
}

func (r *Renderer) through(defaultChain string, t Template, parse bool) (data value.Value, err error) {
	defer value.Catch(&err)
	t.Content = strings.TrimPrefix(t.Content, "\ufeff")
	if at := firstInvalid(t.Content); at >= 0 {
		return nil, notUTF8(t.Text, at)
	}
	if strings.TrimSpace(t.Content) == "" {
		return value.NewMap(0), nil
	}
	chain, err := r.chain(t.Text, defaultChain)
	if err != nil {
		return nil, err
	}
	if !parse {
		chain.parse, chain.python, chain.decrypts = nil, false, false
	}
	if data, err = r.runChain(chain, t); err != nil || !chain.decrypts {
		return data, err
	}
	r.MarkImpure()
	keyDir := cmp.Or(r.Config.Text("gpg_keydir"), r.Config.Path("config_dir", "gpgkeys"))
	return (&gpg.Decrypter{Ctx: r.Ctx, KeyDir: keyDir, Found: r.MarkSecret}).Value(data, source.Pos{File: t.File})
}

// binaryProbe is how far into a file Salt looks to tell whether it is text.
const binaryProbe = 2048

// Text renders a file template with one engine, such as "jinja". A binary file comes back as it is.
func (r *Renderer) Text(engine string, t Template) (text string, err error) {
	defer value.Catch(&err)
	run := engineNamed(engine)
	if run == nil {
		return "", fmt.Errorf("Specified template format %s is not supported; use jinja, pongo2 or py", engine)
	}
	if at := firstInvalid(t.Content); at >= binaryProbe {
		return "", notUTF8(t.Text, at)
	} else if at >= 0 {
		return t.Content, nil
	}
	rendered, err := run(&scope{Renderer: r, Template: t})
	return rendered.Content, err
}

// firstInvalid returns the offset of the first byte that is not UTF-8, or -1.
func firstInvalid(text string) int {
	if utf8.ValidString(text) {
		return -1
	}
	for at := 0; ; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

func notUTF8(text source.Text, at int) error {
	line := 1 + strings.Count(text.Content[:at], "\n")
	return &source.Error{Pos: text.Pos(line), Err: errors.New("this line is not UTF-8; save the file in that encoding")}
}
