// Package fileplan is the one way in which a state plans changes to files,
// folders and links. A Plan looks at a path as it would be after the steps that
// a dry run has passed over, collects steps of its own, and becomes the state's Change:
//
//	plan := fileplan.New(c)
//	old, err := plan.Stat(path)
//	text, err := old.Text()
//	found, err := plan.File(fileplan.File{Path: path, Content: fileplan.Text(edit(text))})
//	if plan.Empty() {
//		return states.Unchanged("..."), nil
//	}
//	plan.Report("diff", found.Diff)
//	return plan.Change("would be edited", "was edited"), nil
//
// It may import states, modules and the packages below them.
package fileplan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"brine/internal/safepath"
	"brine/internal/value"
	"brine/states"
)

// Plan is the steps that one state would take, in order. Each sees the effects of those before it.
type Plan struct {
	c       *states.Context
	top     string // see Confine
	steps   []func(changes *value.Map) error
	reports []func(changes *value.Map)
	effects []states.Effect
	own     *states.Forecast // of effects
	writes  int              // of files below top
	refusal error            // see Resolve
}

// New returns a Plan without steps.
func New(c *states.Context) *Plan { return &Plan{c: c} }

// Confine keeps the later steps on paths below the folder top from following a
// link out of it, even one that its owner puts there meanwhile.
func (p *Plan) Confine(top string) {
	p.top = top
	p.Resolve(top)
}

// Empty says whether nothing has to be done.
func (p *Plan) Empty() bool { return len(p.steps) == len(p.reports) }

// Do adds a step.
func (p *Plan) Do(step func() error, effects ...states.Effect) {
	p.steps = append(p.steps, func(*value.Map) error { return step() })
	p.effects = append(p.effects, effects...)
	if p.own == nil {
		p.own = &states.Forecast{}
	}
	p.own.Add(&states.Change{Effects: effects})
}

// doIn adds a step on the entry name of dir, which is path.
func (p *Plan) doIn(path string, step func(dir *os.Root, name string) error, effects ...states.Effect) {
	top := p.top
	if _, confined := below(top, path); !confined {
		p.Resolve(filepath.Dir(path))
	}
	p.Do(func() error { return inFolder(top, path, step) }, effects...)
}

// below returns the way from top to path, if path lies below it.
func below(top, path string) (string, bool) {
	rel, ok := strings.CutPrefix(path, strings.TrimSuffix(top, "/")+"/")
	return rel, ok && top != "" && rel != ""
}

func inFolder(top, path string, do func(dir *os.Root, name string) error) error {
	rel, confined := below(top, path)
	if !confined {
		return safepath.InFolder(path, do)
	}
	root, err := safepath.OpenFolder(top)
	if err != nil {
		return err
	}
	defer root.Close()
	dir, err := root.OpenRoot(filepath.Dir(rel))
	if err != nil {
		return safepath.ErrorAt(path, err)
	}
	defer dir.Close()
	return safepath.ErrorAt(path, do(dir, filepath.Base(rel)))
}

// Report adds a key to the state's changes, once the steps before it have succeeded. v is as for value.Of.
func (p *Plan) Report(key string, v any) {
	p.report(func(changes *value.Map) { changes.Set(key, value.Of(v)) })
}

// ReportAll is Report for each key of a map.
func (p *Plan) ReportAll(more *value.Map) {
	p.report(func(changes *value.Map) { changes.Update(more) })
}

// ReportItem is Report for one more item of a list.
func (p *Plan) ReportItem(key, item string) {
	p.report(func(changes *value.Map) {
		if !changes.Has(key) {
			changes.Set(key, value.NewList())
		}
		changes.At(key).(*value.List).Append(value.String(item))
	})
}

func (p *Plan) report(note func(changes *value.Map)) {
	p.reports = append(p.reports, note)
	p.steps = append(p.steps, func(changes *value.Map) error { note(changes); return nil })
}

// Effects returns what the steps would make, alter and remove.
func (p *Plan) Effects() []states.Effect { return p.effects }

// Run takes the steps, and returns what they reported up to the first that failed. Only a Change's Apply calls it.
func (p *Plan) Run() (changes *value.Map, err error) {
	changes = value.NewMap(0)
	if p.refusal != nil {
		return changes, p.refusal
	}
	for i := 0; i < len(p.steps) && err == nil; i++ {
		if err = context.Cause(p.c.Ctx); err == nil {
			err = p.steps[i](changes)
		}
	}
	if p.batches() {
		err = errors.Join(err, syncFileSystem(p.top))
	}
	return changes, err
}

// batches says whether one sync of the whole file system costs less than one for each file.
func (p *Plan) batches() bool { return p.writes > 50 }

func syncFileSystem(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := unix.Syncfs(int(folder.Fd())); err != nil {
		return fmt.Errorf("sync %s: %w", path, err)
	}
	return nil
}

// Change returns the Change that runs the plan, with its comments for before
// and after. It predicts all that was reported; the caller may set another Predicted.
func (p *Plan) Change(would, did string) *states.Change {
	predicted := value.NewMap(len(p.reports))
	for _, note := range p.reports {
		note(predicted)
	}
	change := &states.Change{Comment: would, Predicted: predicted, Effects: p.effects, Apply: func() (states.Outcome, error) {
		changes, err := p.Run()
		if err != nil {
			return states.Outcome{Changes: changes}, err
		}
		return states.Outcome{Comment: did, Changes: changes}, nil
	}}
	if p.refusal != nil {
		change.Foresee = func() (*states.Change, error) { return nil, p.refusal }
	}
	return change
}

// Announce is Change for a state whose dry run gives a comment and no changes.
func (p *Plan) Announce(would, did string) *states.Change {
	change := p.Change(would, did)
	change.Predicted = nil
	return change
}
