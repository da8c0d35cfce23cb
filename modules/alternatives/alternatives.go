// Package alternatives reads the host's database of alternatives, and changes it
// through update-alternatives. It may import modules and the packages below it.
package alternatives

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Name is a parameter that takes a generic name.
type Name string

// Takes implements function.Binder.
func (*Name) Takes() string { return "text" }

// Bind implements function.Binder.
func (n *Name) Bind(v value.Value) error {
	text := value.Str(v)
	if *n = Name(text); text == "" || text[0] == '-' || strings.ContainsAny(text, "/ \t\n") {
		return fmt.Errorf("expected a name such as editor, without slashes, blanks or a leading dash, but got '%s'", text)
	}
	return nil
}

// Path is a parameter that takes an absolute path.
type Path string

// Takes implements function.Binder.
func (*Path) Takes() string { return "absolute path" }

// Bind implements function.Binder.
func (p *Path) Bind(v value.Value) error {
	if *p = Path(value.Str(v)); !filepath.IsAbs(string(*p)) {
		return fmt.Errorf("expected an absolute path, but got '%s'", *p)
	}
	return nil
}

// Named is the parameter that every function has.
type Named struct {
	Name Name `arg:"name,required" doc:"The generic name, such as editor."`
}

// Candidate is a path that a generic name may stand for.
type Candidate struct {
	Named
	Path Path `arg:"path,required" doc:"The candidate's path."`
}

// Offer is a candidate that is to be registered.
type Offer struct {
	Named
	Link     Path `arg:"link,required" doc:"The link that leads to the chosen candidate, such as /usr/bin/editor."`
	Path     Path `arg:"path,required" doc:"The candidate's path."`
	Priority int  `arg:"priority,required" doc:"In automatic mode the highest one is chosen."`
}

// Functions returns the alternatives functions.
func Functions() []*modules.Func {
	reads := func(name, doc, example string) function.Info {
		return function.Info{Name: name, Doc: doc, Example: example, Effect: function.Reads}
	}
	return []*modules.Func{
		modules.Declare(reads("alternatives.display", "Return update-alternatives' report on a name.", "editor"), display),
		modules.Declare(reads("alternatives.show_current", "Return the chosen path, or False.", "editor"),
			func(_ *modules.Host, a Named) (value.Value, error) {
				g, err := a.Read()
				return orFalse(g.Current), err
			}),
		modules.Declare(reads("alternatives.show_link", "Return a name's link, or False.", "editor"),
			func(_ *modules.Host, a Named) (value.Value, error) { g, err := a.Read(); return orFalse(g.Link), err }),
		modules.Declare(reads("alternatives.check_exists", "Say whether a path is a candidate.", "editor /bin/nano"),
			func(_ *modules.Host, a Candidate) (bool, error) {
				g, err := a.Read()
				return g.Has(string(a.Path)), err
			}),
		modules.Declare(reads("alternatives.check_installed", "Say whether a path is the chosen one.", "editor /bin/nano"),
			func(_ *modules.Host, a Candidate) (bool, error) {
				g, err := a.Read()
				return g.Current == string(a.Path), err
			}),
		modules.Declare(function.Info{Name: "alternatives.install", Doc: "Register a candidate.", Example: "editor /usr/bin/editor /bin/nano 40"}, Install),
		modules.Declare(function.Info{Name: "alternatives.remove", Doc: "Withdraw a candidate.", Example: "editor /bin/nano"}, Remove),
		modules.Declare(function.Info{Name: "alternatives.set", Doc: "Choose a candidate.", Example: "editor /bin/nano"}, Set),
		modules.Declare(function.Info{Name: "alternatives.auto", Doc: "Let the priorities choose.", Example: "editor"}, Auto),
	}
}

func orFalse(text string) value.Value {
	if text == "" {
		return value.Bool(false)
	}
	return value.String(text)
}

// Red Hat's alternatives answers to this name too.
const program = "update-alternatives"

func update(h *modules.Host, args ...string) (string, error) {
	report, err := h.Exec(program, args...)
	return strings.TrimSpace(report), err
}

func display(h *modules.Host, a Named) (string, error) {
	result, err := h.Run(modules.Command{Args: []string{program, "--display", string(a.Name)}})
	return strings.TrimSpace(cmp.Or(result.Stdout, result.Stderr)), err
}

// Install registers a candidate, and returns the program's report, as the functions below do.
func Install(h *modules.Host, a Offer) (string, error) {
	return update(h, "--install", string(a.Link), string(a.Name), string(a.Path), strconv.Itoa(a.Priority))
}

// Remove withdraws a candidate.
func Remove(h *modules.Host, a Candidate) (string, error) {
	return update(h, "--remove", string(a.Name), string(a.Path))
}

// Set chooses a candidate.
func Set(h *modules.Host, a Candidate) (string, error) {
	return update(h, "--set", string(a.Name), string(a.Path))
}

// Auto lets the priorities choose.
func Auto(h *modules.Host, a Named) (string, error) { return update(h, "--auto", string(a.Name)) }
