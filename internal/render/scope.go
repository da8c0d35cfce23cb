package render

import (
	"path"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
)

// scope is one run of a template engine: the variables that it offers, each made when it is first read.
type scope struct {
	*Renderer
	Template
	inChain bool // as an SLS or top file is, and a file template is not
}

var (
	hostVariables = []string{"salt", "grains", "pillar", "opts", "saltenv"}
	slsVariables  = []string{"sls", "slspath", "sls_path", "slsdotpath", "slscolonpath", "tplpath", "tplfile", "tpldir", "tpldot"}
)

// Names lists the variables.
func (s *scope) Names() []string {
	names := slices.Concat(s.Vars.Names(), hostVariables)
	if s.inChain {
		names = append(names, slsVariables...)
	}
	return names
}

// Lookup makes a variable.
func (s *scope) Lookup(name string) (v value.Value, found bool, err error) {
	if v, found := s.Vars.Get(name); found {
		return v, true, nil
	}
	switch name {
	case "salt":
		return &saltObject{s.Renderer}, true, nil
	case "grains":
		return s.Host.Grains(), true, nil
	case "pillar":
		pillar, err := s.Host.Pillar()
		return pillar, true, err
	case "opts":
		opts := s.Config.All()
		opts.SetLazy("grains", func() value.Value { return s.Host.Grains() })
		return opts, true, nil
	case "saltenv":
		return value.String(s.Env), true, nil
	}
	if !s.inChain || !slices.Contains(slsVariables, name) {
		return nil, false, nil
	}
	return value.String(s.slsVariable(name)), true, nil
}

// slsFile is the file's path in the tree. To Salt, a file with no dotted name, such as a top file, lies at the root.
func (s *scope) slsFile() string {
	if s.SLS == "" {
		return path.Base(s.File)
	}
	return s.File
}

func (s *scope) slsVariable(name string) string {
	dir := folderOf(s.slsFile())
	switch name {
	case "sls":
		return s.SLS
	case "sls_path":
		return strings.ReplaceAll(dir, "/", "_")
	case "slsdotpath", "tpldot":
		return strings.ReplaceAll(dir, "/", ".")
	case "slscolonpath":
		return strings.ReplaceAll(dir, "/", ":")
	case "tplpath":
		return s.Config.Path("cachedir", "files", s.Env, s.File)
	case "tplfile":
		return s.slsFile()
	case "tpldir":
		return path.Clean(dir)
	}
	return dir
}

// folderOf is path.Dir with "" for the root.
func folderOf(file string) string { return file[:max(0, strings.LastIndexByte(file, '/'))] }

// Evaluate calls an execution function for a filter.
func (s *scope) Evaluate(name string, args function.Args) (value.Value, error) {
	return s.Host.Evaluate(name, args)
}

// MarkImpure notes that the result depends on more than the tree, grains, pillar and settings.
func (s *scope) MarkImpure() { s.Renderer.MarkImpure() }
