package render

import (
	"errors"
	"fmt"

	"brine/internal/source"
	"brine/internal/value"
)

// python returns what the function run() of a Python file returns.
func (s *scope) python() (value.Value, error) {
	if s.Python == nil {
		return nil, &source.Error{Pos: source.Pos{File: s.File}, Err: errors.New("the renderer py is not available here")}
	}
	t := s.Template
	t.Vars = value.MapOf("saltenv", s.Env, "context", s.Vars.Clone())
	if s.inChain {
		t.Vars.Set("__sls__", value.String(s.SLS))
		for _, name := range slsVariables {
			t.Vars.Set(name, value.String(s.slsVariable(name)))
		}
	}
	t.Vars.Update(s.Vars)
	return s.Python(t)
}

// pythonText is python as an engine.
func (s *scope) pythonText() (source.Text, error) {
	result, err := s.python()
	switch text := result.(type) {
	case value.String:
		return source.Text{File: s.File, Content: string(text)}, err
	case value.Bytes:
		return source.Text{File: s.File, Content: string(text)}, err
	}
	if err == nil {
		err = fmt.Errorf("%s: run() must return text, and returned a %s", s.File, value.TypeName(result))
	}
	return source.Text{}, err
}
