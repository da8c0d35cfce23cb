// Package syntax turns the text of a Jinja template into a tree. It may import
// only value and spell.
package syntax

import (
	"cmp"
	"errors"
	"fmt"
)

// Options are the settings that change how a template is read. The zero value
// gives Jinja's defaults.
type Options struct {
	BlockStart, BlockEnd       string // {% and %}
	VariableStart, VariableEnd string // {{ and }}
	CommentStart, CommentEnd   string // {# and #}
	LineStatementPrefix        string
	LineCommentPrefix          string
	NewlineSequence            string // what each line end becomes: \n, \r\n or \r
	TrimBlocks                 bool
	LstripBlocks               bool
	KeepTrailingNewline        bool
	// DataTags adds import_yaml, import_json, import_text, load_yaml, load_json,
	// load_text and profile. They apply the filters load_yaml, load_json and load_text.
	DataTags bool
}

func (o Options) withDefaults() Options {
	o.BlockStart, o.BlockEnd = cmp.Or(o.BlockStart, "{%"), cmp.Or(o.BlockEnd, "%}")
	o.VariableStart, o.VariableEnd = cmp.Or(o.VariableStart, "{{"), cmp.Or(o.VariableEnd, "}}")
	o.CommentStart, o.CommentEnd = cmp.Or(o.CommentStart, "{#"), cmp.Or(o.CommentEnd, "#}")
	o.NewlineSequence = o.Newline()
	return o
}

// Newline is what each line end becomes.
func (o Options) Newline() string { return cmp.Or(o.NewlineSequence, "\n") }

// Check says whether templates can be read with these options.
func (o Options) Check() error {
	o = o.withDefaults()
	if o.BlockStart == o.VariableStart || o.BlockStart == o.CommentStart || o.VariableStart == o.CommentStart {
		return errors.New("block_start_string, variable_start_string and comment_start_string must differ")
	}
	if s := o.NewlineSequence; s != "\n" && s != "\r\n" && s != "\r" {
		return fmt.Errorf(`newline_sequence must be "\n", "\r\n" or "\r", not %q`, s)
	}
	return nil
}
