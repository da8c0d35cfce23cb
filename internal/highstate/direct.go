package highstate

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"brine/internal/extension"
	"brine/internal/highstate/compile"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

type singleArgs struct {
	Function string `arg:"fun,required" doc:"A state function, such as file.managed."`
	Name     string `arg:"name,required" doc:"The state's name."`
	testArg
	runOptions
	Args *value.Map `arg:"kwargs,keywords" doc:"The state's other arguments."`
}

type dataArgs struct {
	Data *value.Map `arg:"data,required" doc:"What to run."`
	testArg
	runOptions
}

type templateArgs struct {
	Template string `arg:"tem,required" doc:"The SLS."`
	testArg
	runOptions
}

// directFunctions run states that are not in the tree.
func (r runner) directFunctions() []*modules.Func {
	low := runInfo("state.low", "Run one state, given as a map with state, fun, name and its arguments.", `'{"state": "pkg", "fun": "installed", "name": "vim"}'`)
	low.Output = ""
	return []*modules.Func{
		modules.Declare(runInfo("state.single", "Run one state.", "pkg.installed name=vim"), r.single),
		modules.Declare(low, r.low),
		modules.Declare(runInfo("state.high", "Run states that are given as data, in the form of an SLS file.", `'{"vim": {"pkg": ["installed"]}}'`), r.high),
		modules.Declare(runInfo("state.template", "Apply an SLS file that lies on the minion.", "/root/repair.sls"), r.template),
		modules.Declare(runInfo("state.template_str", "Apply an SLS that is given as text.", "'vim: pkg.installed'"), r.templateText),
	}
}

func (r runner) single(h *modules.Host, a singleArgs) (value.Value, error) {
	args := value.MapOf("name", a.Name)
	args.Update(a.Args)
	return r.run(h, request{runOptions: a.runOptions, function: "state.single", test: a.Test, strict: true, chunks: r.oneChunk(a.Function, args)})
}

func (r runner) oneChunk(fullName string, args *value.Map) func(*Job) ([]*compile.Chunk, error) {
	return func(j *Job) ([]*compile.Chunk, error) {
		if _, err := extension.States(j.Host, r.registry()).Lookup(fullName); err != nil {
			return nil, faults{fmt.Errorf("Specified state '%s' was not found: %w", fullName, err)}
		}
		module, function, _ := strings.Cut(fullName, ".")
		return []*compile.Chunk{compile.NewChunk(module, function, args)}, nil
	}
}

func (r runner) low(h *modules.Host, a dataArgs) (value.Value, error) {
	for _, key := range []string{"state", "fun", "name"} {
		if !a.Data.Has(key) {
			return report(nil, faults{fmt.Errorf(`Missing "%s" data`, key)})
		}
	}
	args := a.Data.Clone()
	args.Delete("state")
	args.Delete("fun")
	a.Terse = false
	fullName := value.Str(a.Data.At("state")) + "." + value.Str(a.Data.At("fun"))
	results, err := r.run(h, request{runOptions: a.runOptions, function: "state.low", test: a.Test, strict: true, chunks: r.oneChunk(fullName, args)})
	if tagged, ran := results.(*value.Map); ran {
		return tagged.At(tagged.Names()[0]), err
	}
	return results, err
}

func (r runner) high(h *modules.Host, a dataArgs) (value.Value, error) {
	return r.run(h, request{runOptions: a.runOptions, function: "state.high", test: a.Test, chunks: func(j *Job) ([]*compile.Chunk, error) {
		if a.Data.Has("include") {
			return nil, faults{errors.New("state.high cannot include files; use state.template_str")}
		}
		high := compile.NewHigh()
		high.Add(a.Data, "", "")
		return j.Compile(high)
	}})
}

func (r runner) template(h *modules.Host, a templateArgs) (value.Value, error) {
	path := strings.TrimSuffix(a.Template, ".sls") + ".sls"
	content, err := os.ReadFile(path)
	if err != nil {
		return report(nil, faults{fmt.Errorf("Specified SLS %s on local filesystem cannot be found: %w", path, err)})
	}
	return r.run(h, a.request("state.template", source.Text{File: path, Content: string(content)}))
}

func (r runner) templateText(h *modules.Host, a templateArgs) (value.Value, error) {
	return r.run(h, a.request("state.template_str", source.Text{File: "<template-str>", Content: a.Template}))
}

func (a templateArgs) request(function string, text source.Text) request {
	return request{runOptions: a.runOptions, function: function, test: a.Test, chunks: func(j *Job) ([]*compile.Chunk, error) {
		loader := compile.NewLoader(j.Renderer())
		loader.LoadTemplate(render.Template{Text: text, Env: j.Saltenv, SLS: text.File})
		return j.Compile(loader.High)
	}}
}
