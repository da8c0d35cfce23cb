package plan

import (
	"errors"
	"fmt"
	"os"

	"brine/internal/atomicfile"
	"brine/internal/json"
	"brine/internal/program"
	"brine/internal/source"
	"brine/internal/value"
)

// File is a saved plan. It has no diffs, no target and no pillar, any of which may hold a secret.
type File struct {
	Format int `value:"brine_plan"`
	// Words are the arguments of state.plan, apart from pillar=.
	Words []string `value:"arguments"`
	// NeedsPillar says that there was a pillar=, which has to be given again.
	NeedsPillar bool                `value:"needs_pillar"`
	Minions     map[string]Evidence `value:"minions"`
}

// Save writes the file.
func (f File) Save(path string) error {
	f.Format = Format
	text, err := json.Dump(value.Of(f), json.Indented(1))
	if err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text+"\n"), 0o600)
}

// Load reads what Save has written.
func Load(path string) (f File, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	data, err := json.Load(source.Text{File: path, Content: string(content)})
	if err == nil {
		err = value.Into(data, &f)
	}
	switch {
	case err != nil || f.Format == 0:
		return f, errors.Join(fmt.Errorf("%s is not a file of '%s plan --save'", path, program.Command("ctl")), err)
	case f.Format != Format:
		return f, fmt.Errorf("%s has format %d, and this Brine knows %d; plan again", path, f.Format, Format)
	case len(f.Minions) == 0:
		return f, fmt.Errorf("%s names no minion; plan again", path)
	}
	return f, nil
}
