package render

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/render/filter"
	"brine/internal/value"
)

// dialect is all that the settings say of how Jinja works.
type dialect struct {
	jinja.Syntax
	allowUndefined bool
}

// environments holds a *jinja.Environment for each dialect that has been used.
var environments sync.Map

func (s *scope) environment() (*jinja.Environment, error) {
	setting := "jinja_env"
	if s.SLS != "" {
		setting = "jinja_sls_env"
	}
	d, err := s.dialect(setting)
	if err != nil {
		return nil, fmt.Errorf("the setting %s: %w", setting, err)
	}
	if env, found := environments.Load(d); found {
		return env.(*jinja.Environment), nil
	}
	env, err := jinja.New(jinja.Options{
		Syntax: d.Syntax, AllowUndefined: d.allowUndefined,
		Filters: filter.Filters(), Tests: filter.Tests(), Functions: filter.Globals(),
	})
	if err != nil {
		return nil, fmt.Errorf("the setting %s: %w", setting, err)
	}
	environments.Store(d, env)
	return env, nil
}

// Syntax returns how Jinja reads templates under a setting: jinja_sls_env, or jinja_env for file templates.
func (r *Renderer) Syntax(setting string) (jinja.Syntax, error) {
	d, err := (&scope{Renderer: r}).dialect(setting)
	return d.Syntax, cmp.Or(err, d.Check())
}

func (s *scope) dialect(setting string) (dialect, error) {
	d := dialect{Syntax: jinja.Syntax{DataTags: true}, allowUndefined: s.Config.Bool("allow_undefined")}
	for key, v := range s.Config.Map(setting).All() {
		name := strings.ToLower(value.Str(key))
		var err error
		if text := d.textOption(name); text != nil {
			err = function.Convert(text, v)
		} else if flag := d.flagOption(name); flag != nil {
			err = function.Convert(flag, v)
		} else {
			s.Log.Warn("a Jinja option is not recognized, and has no effect", "setting", setting, "option", name)
		}
		if err != nil {
			return d, fmt.Errorf("%s: %w", name, err)
		}
	}
	d.TrimBlocks = d.TrimBlocks || s.Config.Bool("jinja_trim_blocks")
	d.LstripBlocks = d.LstripBlocks || s.Config.Bool("jinja_lstrip_blocks")
	return d, nil
}

func (d *dialect) textOption(name string) *string {
	switch name {
	case "block_start_string":
		return &d.BlockStart
	case "block_end_string":
		return &d.BlockEnd
	case "variable_start_string":
		return &d.VariableStart
	case "variable_end_string":
		return &d.VariableEnd
	case "comment_start_string":
		return &d.CommentStart
	case "comment_end_string":
		return &d.CommentEnd
	case "line_statement_prefix":
		return &d.LineStatementPrefix
	case "line_comment_prefix":
		return &d.LineCommentPrefix
	case "newline_sequence":
		return &d.NewlineSequence
	}
	return nil
}

func (d *dialect) flagOption(name string) *bool {
	switch name {
	case "trim_blocks":
		return &d.TrimBlocks
	case "lstrip_blocks":
		return &d.LstripBlocks
	case "keep_trailing_newline":
		return &d.KeepTrailingNewline
	}
	return nil
}
