package validate

import (
	"errors"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// errPython is a warning: users' Python may do anything, so none of it runs.
var errPython = errors.New("Python is not run, so this was not checked")

func skipPython(_ *modules.Host, t render.Template) (value.Value, error) {
	return nil, &source.Error{Pos: source.Pos{File: t.File}, Err: errPython}
}

// hasPython says whether a folder of the state tree, such as _states, has a module of this name.
func (p *pass) hasPython(folder, module string) bool {
	for _, file := range []string{module + ".py", module + "/__init__.py"} {
		if _, err := p.states.Stat(fileserver.Ref{Env: p.saltenv(), Path: folder + "/" + file}); err == nil {
			return true
		}
	}
	return false
}

// userModules gives a module in _modules every function that Brine's own of that name lacks. They count as changing the host.
type userModules struct {
	pass *pass
	own  *modules.Registry
}

func (userModules) Names() []string                { return nil }
func (u userModules) HasModule(module string) bool { return u.pass.hasPython("_modules", module) }

func (u userModules) Find(name string) (*modules.Func, bool, error) {
	if module, _, _ := strings.Cut(name, "."); u.own.Has(name) || !u.HasModule(module) {
		return nil, false, nil
	}
	params := []function.Param{{Name: "args", Variadic: true}, {Name: "kwargs", Keywords: true}}
	return function.DeclareExternal(function.Info{Name: name}, params, func(*modules.Host, function.Args) (value.Value, error) { return nil, errPython }), true, nil
}
