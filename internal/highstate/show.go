package highstate

import (
	"errors"
	"slices"

	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
)

type showArgs struct {
	testArg
	Options
}

type showSLSArgs struct {
	modsArg
	showArgs
}

type idExistsArgs struct {
	IDs []string `arg:"ids,required" doc:"IDs, with commas between them."`
	showSLSArgs
}

func (a showArgs) job(h *modules.Host) (*Job, error) { return NewJob(h, a.Options, a.Test) }

// show declares a function that renders and runs no state. Templates may call anything, so it is not read-only.
func show[A interface {
	job(*modules.Host) (*Job, error)
}](name, doc, example string, look func(*Job, A) (value.Value, error)) *modules.Func {
	return modules.Declare(function.Info{Name: name, Doc: doc, Example: example, Lacks: lacks}, func(h *modules.Host, a A) (value.Value, error) {
		j, err := a.job(h)
		if err != nil {
			return report(nil, err)
		}
		return report(look(j, a))
	})
}

func showFunctions() []*modules.Func {
	return []*modules.Func{
		show("state.show_sls", "Show the declarations of SLS files and of what they include.", "nginx", showSLS),
		show("state.show_low_sls", "Show the chunks of SLS files, before extend, exclude, use and the _in requisites.", "nginx", showLowSLS),
		show("state.show_highstate", "Show the declarations that the top file gives to the minion.", "", showHighstate),
		show("state.show_lowstate", "Show the chunks that a highstate would run.", "", showLowstate),
		show("state.show_states", "List the SLS files whose states a highstate would run.", "", showStates),
		show("state.show_top", "List the SLS files that the top file gives to the minion.", "", showTop),
		show("state.show_state_usage", "List the SLS files that the top file gives to the minion, and those that it does not.", "", showUsage),
		show("state.sls_exists", "Say whether SLS files exist and render.", "nginx", slsExists),
		show("state.id_exists", "Say whether SLS files declare all of some IDs.", "nginx-config nginx", idExists),
	}
}

func (j *Job) verified(selection top.Selection) (*compile.High, error) {
	high := j.Load(selection)
	if high.Verify(); high.Faults != nil {
		return nil, faults(high.Faults)
	}
	return high, nil
}

func showSLS(j *Job, a showSLSArgs) (value.Value, error) {
	return j.declarations(j.Select(a.Mods))
}

func (j *Job) declarations(selection top.Selection) (value.Value, error) {
	high, err := j.verified(selection)
	if err != nil {
		return nil, err
	}
	return high.Value(), nil
}

func showLowSLS(j *Job, a showSLSArgs) (value.Value, error) {
	high, err := j.verified(j.Select(a.Mods))
	if err != nil {
		return nil, err
	}
	return listChunks(high.Chunks()), nil
}

func listChunks(chunks []*compile.Chunk) value.Value {
	list := value.NewList()
	for _, chunk := range chunks {
		list.Append(chunk.Value())
	}
	return list
}

func (j *Job) selectTop() (top.Selection, error) {
	selection, err := top.States(j.Renderer())
	if err != nil {
		return nil, faults{topFailed(err)}
	}
	return selection, nil
}

func showHighstate(j *Job, _ showArgs) (value.Value, error) {
	selection, err := j.selectTop()
	if err != nil {
		return nil, err
	}
	return j.declarations(selection)
}

func (j *Job) lowstate() ([]*compile.Chunk, error) {
	selection, err := j.selectTop()
	if err != nil {
		return nil, err
	}
	return j.Compile(j.Load(selection))
}

func showLowstate(j *Job, _ showArgs) (value.Value, error) {
	chunks, err := j.lowstate()
	return listChunks(chunks), err
}

func showStates(j *Job, _ showArgs) (value.Value, error) {
	chunks, err := j.lowstate()
	names := value.NewMap(0)
	for _, chunk := range chunks {
		names.Set(chunk.SLS, nil)
	}
	return value.NewList(names.Keys()...), err
}

func showTop(j *Job, _ showArgs) (value.Value, error) {
	selection, err := j.selectTop()
	return selection.Value(), err
}

func showUsage(j *Job, _ showArgs) (value.Value, error) {
	selection, topErr := j.selectTop()
	envs, err := j.Files.Envs()
	if err = errors.Join(topErr, err); err != nil {
		return nil, err
	}
	usage, chosen := value.NewMap(len(envs)), selection.Value()
	for _, env := range envs {
		names, err := top.Names(j.Files, env)
		if err != nil {
			return nil, err
		}
		var used, unused []string
		for _, name := range names {
			if value.Contains(value.Listed(chosen.At(env)), value.String(name)) {
				used = append(used, name)
			} else {
				unused = append(unused, name)
			}
		}
		usage.Set(env, value.MapOf("used", used, "unused", unused, "count_all", len(names), "count_used", len(used), "count_unused", len(unused)))
	}
	return usage, nil
}

func slsExists(j *Job, a showSLSArgs) (value.Value, error) {
	_, err := j.verified(j.Select(a.Mods))
	return value.Bool(err == nil), nil
}

func idExists(j *Job, a idExistsArgs) (value.Value, error) {
	high, err := j.verified(j.Select(a.Mods))
	if err != nil {
		return nil, err
	}
	declared := idsOf(high.Chunks())
	return value.Bool(!slices.ContainsFunc(splitCommas(a.IDs), func(id string) bool { return !slices.Contains(declared, id) })), nil
}
