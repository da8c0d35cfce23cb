package highstate

import (
	"io"
	"slices"
	"strings"

	"brine/internal/diff"
	"brine/internal/highstate/engine"
	"brine/internal/highstate/subject"
	"brine/internal/plan"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
)

// How much of the content of new files a report shows: of one, and of all.
const (
	maxShown    = 256 << 10
	maxShownSum = 4 << 20
)

// describer makes a report of the results of a dry run.
type describer struct {
	plan.Report
	shown  int
	warned map[string]bool
}

func newDescriber() *describer {
	return &describer{Report: plan.Report{Format: plan.Format}, warned: map[string]bool{}}
}

func (d *describer) warn(warning string) {
	if !d.warned[warning] {
		d.warned[warning], d.Warnings = true, append(d.Warnings, warning)
	}
}

func hasStep(r *engine.Result) bool {
	return r.Status == engine.Pending || r.Status == engine.Unknown || r.Status == engine.Failed || r.Protects != nil
}

func effectsOf(r *engine.Result) []states.Effect {
	if r.Change == nil {
		return nil
	}
	return r.Change.Effects
}

func (d *describer) add(r *engine.Result) {
	for _, warning := range r.Warnings {
		d.warn("Warning: " + warning)
	}
	if !hasStep(r) {
		d.Unchanged++
		return
	}
	step := stepOf(r)
	for _, effect := range effectsOf(r) {
		step.Effects = append(step.Effects, d.effect(effect))
	}
	if r.Protects != nil {
		action := plan.Remove
		if *r.Protects {
			action = plan.Create
		}
		for _, thing := range subject.Of(r.Chunk) {
			step.Effects = append(step.Effects, plan.Effect{Action: action, Kind: plan.Protection, Name: thing.Name})
		}
	}
	d.Steps = append(d.Steps, step)
}

func stepOf(r *engine.Result) plan.Step {
	c := r.Chunk
	step := plan.Step{Action: actionOf(r), Function: c.FullName(), ID: c.ID, Name: value.Str(r.Name), SLS: c.SLS, Comment: r.Comment, Changes: r.Changes.Clone()}
	if r.Status == engine.Succeeded || r.Status == engine.Pending && saysEnough(r) {
		step.Comment = ""
	}
	// The effects say these.
	if c.Module == "file" && len(effectsOf(r)) > 0 {
		step.Changes.Delete("removed")
		if step.Action == plan.Create {
			step.Changes = nil
		}
	}
	return step
}

// saysEnough spots the steps whose comments only repeat their changes and effects, in Salt's many words.
func saysEnough(r *engine.Result) bool {
	return r.Chunk.Module == "file" && r.Changes.Len() > 0 && r.Chunk.Function != "symlink" || actionOf(r) == plan.Run && strings.HasSuffix(r.Comment, "would have been executed")
}

func actionOf(r *engine.Result) plan.Action {
	effects := effectsOf(r)
	all := func(action states.Action) bool {
		return !slices.ContainsFunc(effects, func(e states.Effect) bool { return e.Action != action })
	}
	switch {
	case r.Status == engine.Failed:
		return plan.Fail
	case r.Status == engine.Unknown:
		return plan.Unknown
	case len(effects) == 0 && isAction(r.Chunk):
		return plan.Run
	case len(effects) == 0 || r.Change.Opaque && effects[0].Kind == states.Path && all(states.Remove): // it only makes room
		return plan.Update
	case r.Chunk.Module != "file" && effects[0].Kind != states.Path && effects[0].Name == r.Chunk.Name:
		return plan.Action(effects[0].Action) // a user decides, and not their groups
	case all(states.Create):
		return plan.Create
	case all(states.Remove):
		return plan.Remove
	}
	return plan.Update
}

func (d *describer) effect(e states.Effect) plan.Effect {
	effect := plan.Effect{Action: plan.Action(e.Action), Kind: string(e.Kind), Name: e.Name}
	if e.File == nil {
		return effect
	}
	if effect.Target = e.File.Target; e.Action != states.Create {
		return effect
	}
	if effect.Owner = strings.Trim(e.File.User+":"+e.File.Group, ":"); e.File.Target == "" {
		effect.Mode = string(file.ModeOf(e.File.Mode))
	}
	if e.File.Written != nil {
		effect.Diff = d.newContent(e.File)
	}
	return effect
}

// newContent returns the diff of a file that is not there yet.
func (d *describer) newContent(f *states.File) string {
	const tooLong = "(the content is too long to show)"
	if f.Written.Hidden {
		return "(the content is hidden)"
	}
	if d.shown > maxShownSum {
		return tooLong
	}
	reader, err := f.Open()
	if err != nil {
		return "(the content cannot be shown: " + err.Error() + ")"
	}
	defer reader.Close()
	content, err := io.ReadAll(io.LimitReader(reader, maxShown+1))
	switch {
	case err != nil:
		return "(the content cannot be shown: " + err.Error() + ")"
	case !diff.IsText(string(content)):
		return "(the content is binary)"
	case len(content) > maxShown:
		return tooLong
	}
	d.shown += len(content)
	return diff.Unified("", string(content))
}
