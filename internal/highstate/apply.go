package highstate

import (
	"fmt"
	"slices"
	"strings"

	"brine/internal/extension"
	"brine/internal/function"
	"brine/internal/highstate/compile"
	"brine/internal/spell"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
)

type excludeArg struct {
	Exclude []value.Value `arg:"exclude" doc:"SLS files to leave out, or a list of {id: ID} and {sls: GLOB}."`
}

type mockArg struct {
	Mock bool `arg:"mock" doc:"Compile the states and follow their requisites, but call none."`
}

type modsArg struct {
	Mods []string `arg:"mods,required" doc:"SLS files, with commas between them. A name may be a glob."`
}

type highstateArgs struct {
	testArg
	excludeArg
	runOptions
	Whitelist []string `arg:"whitelist" doc:"Of what the top file gives, apply only these SLS files."`
	mockArg
}

type applyArgs struct {
	Mods []string `arg:"mods" doc:"SLS files, with commas between them. Without any, the top file chooses."`
	highstateArgs
}

type slsArgs struct {
	modsArg
	testArg
	excludeArg
	runOptions
	mockArg
}

type topArgs struct {
	File string `arg:"topfn,required" doc:"A top file, by its path in the tree."`
	highstateArgs
}

type slsIDArgs struct {
	ID string `arg:"id_,required" doc:"The ID to run."`
	slsArgs
}

func runInfo(name, doc, example string) function.Info {
	return function.Info{Name: name, Doc: doc, Example: example, Lacks: lacks, Output: "highstate"}
}

func (r runner) treeFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(runInfo("state.apply", "Apply SLS files, or without any, all that the top file gives to the minion.", "nginx,users test=True"), r.apply),
		modules.Declare(runInfo("state.test", "Show what state.apply would change, and change nothing.", "nginx"), r.test),
		modules.Declare(runInfo("state.sls", "Apply SLS files.", "nginx,users"), r.sls),
		modules.Declare(runInfo("state.sls_id", "Apply one ID of some SLS files, with the states that it needs.", "nginx-config nginx"), r.slsID),
		modules.Declare(runInfo("state.highstate", "Apply all that the top file gives to the minion.", "test=True"), r.highstate),
		modules.Declare(runInfo("state.top", "Apply all that another top file gives to the minion.", "staging_top.sls"), r.top),
	}
}

func (r runner) apply(h *modules.Host, a applyArgs) (value.Value, error) {
	return r.run(h, a.request("state.apply"))
}

func (a applyArgs) request(function string) request {
	if len(splitCommas(a.Mods)) == 0 {
		return a.highstateArgs.request(function)
	}
	return slsArgs{modsArg{a.Mods}, a.testArg, a.excludeArg, a.runOptions, a.mockArg}.request(function)
}

func (r runner) test(h *modules.Host, a applyArgs) (value.Value, error) {
	a.Test = new(true)
	return r.apply(h, a)
}

func (r runner) sls(h *modules.Host, a slsArgs) (value.Value, error) {
	return r.run(h, a.request("state.sls"))
}

func (r runner) highstate(h *modules.Host, a highstateArgs) (value.Value, error) {
	return r.run(h, a.request("state.highstate"))
}

func (r runner) top(h *modules.Host, a topArgs) (value.Value, error) {
	req := a.request("state.top")
	req.origin, req.chunks = "", func(j *Job) ([]*compile.Chunk, error) {
		j.Config = j.Config.With("state_top", a.File)
		return a.chunks(j)
	}
	return r.run(h, req)
}

func (r runner) slsID(h *modules.Host, a slsIDArgs) (value.Value, error) {
	req := a.request("state.sls_id")
	req.onlyID, req.chunks = a.ID, func(j *Job) ([]*compile.Chunk, error) {
		chunks, err := a.chunks(j)
		if ids := idsOf(chunks); err == nil && (a.ID == "" || !slices.Contains(ids, a.ID)) {
			err = fmt.Errorf("No matches for ID '%s' found in SLS '%s' within saltenv '%s'%s", a.ID, strings.Join(a.Mods, ","), j.Saltenv, spell.Hint(a.ID, ids))
		}
		return chunks, err
	}
	return r.run(h, req)
}

func idsOf(chunks []*compile.Chunk) []string {
	ids := make([]string, len(chunks))
	for i, chunk := range chunks {
		ids[i] = chunk.ID
	}
	return ids
}

func (a slsArgs) request(function string) request {
	return request{runOptions: a.runOptions, function: function, test: a.Test, mock: a.Mock, chunks: a.chunks, partial: len(a.Exclude) > 0}
}

func (a slsArgs) chunks(j *Job) ([]*compile.Chunk, error) {
	if err := refuseDisabled(j.Host, splitCommas(a.Mods)); err != nil {
		return nil, err
	}
	return a.compile(j, j.Load(j.Select(a.Mods)))
}

func (a highstateArgs) request(function string) request {
	req := request{runOptions: a.runOptions, function: function, test: a.Test, mock: a.Mock, chunks: a.chunks, partial: len(a.Exclude) > 0}
	if !req.partial && len(a.Whitelist) == 0 {
		req.origin = "highstate " + a.Saltenv
	}
	return req
}

func (a highstateArgs) chunks(j *Job) ([]*compile.Chunk, error) {
	if err := refuseDisabled(j.Host, []string{"highstate"}); err != nil {
		return nil, err
	}
	selection, err := top.States(j.Renderer())
	if err != nil {
		return nil, topFailed(err)
	}
	if len(selection) == 0 {
		return nil, noStates(fmt.Sprintf("No Top file or master_tops data matches found. The state tree has no %s, or none of its targets matches %s. "+
			"Add one, or name the SLS to apply.", strings.TrimPrefix(j.Config.Text("state_top"), "salt://"), j.Config.Text("id")))
	}
	if err := j.afterSync(extension.SyncForHighstate(j.Host, selection)); err != nil {
		return nil, err
	}
	if allowed := splitCommas(a.Whitelist); allowed != nil {
		for i, env := range selection {
			selection[i].Items = slices.DeleteFunc(env.Items, func(item top.Item) bool { return !slices.Contains(allowed, item.Name) })
		}
	}
	high := j.Load(selection)
	if high.Faults == nil && high.Blocks == nil && high.Extends == nil {
		return nil, noStates("No states found for this minion")
	}
	return a.compile(j, high)
}

func (a excludeArg) compile(j *Job, high *compile.High) ([]*compile.Chunk, error) {
	for _, item := range a.Exclude {
		if names, isText := item.(value.String); isText {
			high.Excludes = append(high.Excludes, value.Listed(value.Of(splitCommas([]string{string(names)})))...)
		} else {
			high.Excludes = append(high.Excludes, item)
		}
	}
	return j.Compile(high)
}
