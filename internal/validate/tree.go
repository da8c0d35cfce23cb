package validate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"brine/internal/highstate"
	"brine/internal/highstate/compile"
	"brine/internal/highstate/graph"
	"brine/internal/source"
	"brine/internal/top"
	"brine/modules"
)

func (p *pass) newJob() *highstate.Job {
	job, _ := highstate.NewJob(modules.NewHost(p.base(p.states)), highstate.Options{}, nil) // it fails only with the pillar
	return job
}

func (p *pass) checkNamed() {
	p.enter(scope{group: "named", env: p.saltenv()})
	p.checkGroup(p.newJob().Select(p.SLS), true)
}

// checkTree checks the minion's highstate, then what the top file gives to others, and then every file that is left.
func (p *pass) checkTree() {
	p.enter(scope{group: "highstate", env: p.saltenv()})
	own, err := top.States(p.newJob().Renderer())
	if err != nil {
		p.add(err, source.Pos{})
	}
	p.checkGroup(own, true)
	rules, _ := top.Rules(p.newJob().Renderer()) // States has met the same error
	topFiles := map[string]bool{strings.TrimPrefix(p.Config.Text("state_top"), "salt://"): true}
	for i, rule := range rules {
		topFiles[rule[0].Items[0].Pos.File] = true
		if !isPartOf(rule, own) {
			p.enter(scope{group: fmt.Sprint("rule ", i), env: rule[0].Name, forOthers: true})
			p.checkGroup(rule, false)
		}
	}
	envs := []string{p.saltenv()}
	if p.Config.Text("saltenv") == "" {
		envs, _ = p.states.Envs() // folders on this host always have them
	}
	for _, env := range envs {
		p.checkRest(env, topFiles)
	}
	p.placeStrays()
	if len(p.seen) == 0 {
		p.warn(errors.New("the state tree has no SLS file; set file_roots, or give --file-root"), source.Pos{})
	}
}

func isPartOf(part, whole top.Selection) bool {
	for _, env := range part {
		at := slices.IndexFunc(whole, func(e top.Environment) bool { return e.Name == env.Name })
		if at < 0 || slices.ContainsFunc(env.Items, func(item top.Item) bool { return !slices.Contains(whole[at].Items, item) }) {
			return false
		}
	}
	return true
}

func (p *pass) checkRest(env string, topFiles map[string]bool) {
	names, err := top.Names(p.states.View, env)
	if err != nil {
		p.add(err, source.Pos{})
	}
	for _, name := range names {
		// No name leads to a file with a dot in its path.
		if file, err := top.Find(p.states.View, env, name); err == nil && !p.seen[file.Ref] && !topFiles[file.Path] {
			p.enter(scope{group: env + ":" + name, env: env})
			p.checkGroup(top.Selection{{Name: env, Items: []top.Item{{Name: name}}}}, false)
		}
	}
}

// checkGroup compiles files together. Unless they are complete, a run may bring others along.
func (p *pass) checkGroup(selection top.Selection, complete bool) {
	job := p.newJob()
	loader := compile.NewLoader(job.Renderer())
	for _, env := range selection {
		loader.Load(env)
	}
	for _, file := range loader.Files {
		p.seen[file.Ref] = true
	}
	disabled := p.Config.Texts("disabled_requisites")
	chunks := loader.Compile(disabled)
	g := graph.Resolve(chunks, disabled)
	links := links{pass: p, complete: complete, faulty: map[source.Pos]bool{}}
	for _, err := range loader.Faults {
		links.takeFault(err)
	}
	links.check(g)
	p.checkStates(job.Host, g)
	p.chunks = append(p.chunks, chunks...)
}

// stray is a reference that names no state among the files that were compiled with it.
type stray struct {
	*finding
	compile.Target
}

// placeStrays softens the references to states that some other file declares.
func (p *pass) placeStrays() {
	asker := &compile.Chunk{}
	for _, s := range p.strays {
		asker.Requisites = append(asker.Requisites, compile.Requisite{Kind: compile.Require, Target: s.Target})
	}
	for i, edge := range graph.Resolve(append(p.chunks, asker), nil).Nodes[len(p.chunks)].Edges {
		files := map[string]bool{}
		for _, member := range edge.Members {
			files[member.SLS] = true
		}
		if delete(files, asker.SLS); len(files) > 0 {
			p.strays[i].soften("It is declared in " + slices.Sorted(maps.Keys(files))[0] + ", which must be applied in the same run, or be included.")
		}
	}
}
