package fileplan

import (
	"cmp"

	"brine/internal/diff"
	"brine/internal/textedit"
	"brine/modules/file"
)

// Edit is a change to the text of a file.
type Edit struct {
	File        // its Content is what Apply gives
	Create bool // a missing file counts as empty; else it is a *states.MissingError
	Apply  textedit.Edit
}

// Edit plans an edit. A missing file is made only if the edit gives it some content.
func (p *Plan) Edit(e Edit) (found Found, err error) {
	if found.Old, err = p.Stat(e.Path); err != nil {
		return found, err
	}
	var before string
	if found.Old.Exists || !e.Create {
		if before, err = found.Old.editable(); err != nil {
			return found, err
		}
	}
	after, err := e.Apply(before)
	if err != nil || after == before && !found.Old.Exists {
		return found, err
	}
	if after != before {
		e.Content = Text(after)
	}
	found, err = p.File(e.File)
	if !found.Old.Exists && len(after) <= diff.MaxSize {
		found.Diff = cmp.Or(file.HiddenDiff(p.c.Config.Bool("obfuscate_templates"), e.HideDiff), diff.Unified("", after))
	}
	return found, err
}

func (e Entry) editable() (string, error) {
	content, err := e.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	var size int64
	if e.Info != nil {
		size = e.Info.Size()
	}
	return textedit.Read(content, size, e.Path)
}
