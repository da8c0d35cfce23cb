package validate

import (
	"errors"
	"io/fs"
	"slices"

	"brine/internal/catalog"
	"brine/internal/extpillar"
	"brine/internal/fileserver"
	"brine/internal/highstate/compile"
	"brine/internal/minion"
	"brine/internal/render"
	"brine/internal/secret"
	"brine/internal/source"
	"brine/internal/standin"
	"brine/internal/top"
	"brine/internal/value"
	"brine/modules"
	"brine/pillar"
)

// pass goes over the trees once, with one stand-in for the results that cannot be known.
type pass struct {
	*checker
	scope
	standIn  string
	findings []*finding

	guessed      bool         // the result of some call was made up
	usedStandIn  bool         // and from the stand-in, so another pass may find other faults
	guesses      []source.Pos // those calls in the current group
	pillar       *value.Map
	pillarUnsure string // why the pillar may differ from the real one

	seen    map[fileserver.Ref]bool // the SLS files that were read
	checked map[string]bool         // states, by environment, SLS and tag
	chunks  []*compile.Chunk        // of all groups
	strays  []stray
}

func (c *checker) run(standIn string) *pass {
	p := &pass{checker: c, standIn: standIn, seen: map[fileserver.Ref]bool{}, checked: map[string]bool{}}
	p.checkPillar()
	if len(c.SLS) > 0 {
		p.checkNamed()
	} else {
		p.checkTree()
	}
	return p
}

func (p *pass) enter(s scope) { p.scope, p.guesses = s, nil }

func (p *pass) add(err error, state source.Pos) *finding {
	f := &finding{err: err, state: state, scope: p.scope}
	p.findings = append(p.findings, f)
	p.excuseForData(f)
	f.warning = f.warning || errors.Is(err, errPython)
	return f
}

func (p *pass) warn(err error, state source.Pos) { p.add(err, state).warning = true }

func (p *pass) base(files tree) modules.Host {
	return modules.Host{
		Ctx: p.ctx, Config: p.Config, Log: p.Log, Minion: subject{p}, Files: files.View,
		Functions: minion.Functions().With(userModules{p, minion.Functions()}), Python: skipPython,
		States: catalog.States(), Intercept: p.intercept,
		Learn: func(secrets []string) { p.secrets = append(p.secrets, secrets...) },
	}
}

func (p *pass) checkPillar() {
	p.pillar = value.NewMap(0)
	p.enter(scope{group: "pillar", inPillar: true})
	read := map[string]bool{}
	from := "" // of the files that are being traced
	own := p.compilePillar(pillar.Request{Entering: func(name string) { from = name }, Trace: func(file top.SLS, _ *value.Map) {
		read[from+file.Env+":"+file.Name] = true
	}}, p.sources...)
	if p.pillar.Update(own); own == nil {
		p.pillarUnsure = "This may be because the pillar failed to render."
	}
	if p.unasked {
		p.pillarUnsure = "This may be because the sources of ext_pillar were not asked; --pillar can stand in for them."
	}
	if p.PillarFile != "" {
		p.addPillarFile()
	}
	if len(p.guesses) > 0 {
		p.pillarUnsure = "This may be because the pillar depends on a function that was not run."
	}
	if len(p.SLS) > 0 || own == nil && errors.Is(p.findings[len(p.findings)-1].err, fs.ErrPermission) {
		return
	}
	rules, _ := top.Rules(modules.NewHost(p.base(p.pillars)).Renderer()) // compiling has met the same error
	if names, _ := top.Names(p.pillars.View, "base"); own != nil && len(rules) == 0 && len(names) > 0 && !slices.Contains(names, "top") {
		p.warn(errors.New("the pillar tree has no top.sls, so no minion gets its files"), source.Pos{})
	}
	for _, rule := range rules {
		for _, env := range rule {
			for _, item := range env.Items {
				if name := env.Name + ":" + item.Name; !read[name] {
					read[name] = true
					p.enter(scope{group: "pillar " + name, env: env.Name, inPillar: true, forOthers: true})
					p.compilePillar(pillar.Request{Selection: top.Selection{{Name: env.Name, Items: []top.Item{item}}}})
				}
			}
		}
	}
}

// compilePillar returns nil after a failure. It learns the secrets of each file, which a fault in another may quote.
func (p *pass) compilePillar(request pillar.Request, sources ...extpillar.Source) *value.Map {
	trace := request.Trace
	request.Trace = func(file top.SLS, data *value.Map) {
		if p.learn(data); trace != nil {
			trace(file, data)
		}
	}
	compiled, err := standin.Compile(p.base(p.pillars), p.Grains, request, sources...)
	p.secrets = append(p.secrets, compiled.Secrets...)
	failures := []pillar.Failure{{Err: err}}
	if failed, ok := errors.AsType[*pillar.Error](err); ok {
		failures = failed.Failures
	} else if err == nil {
		return compiled.Data
	}
	for _, failure := range failures {
		f := p.add(failure.Err, source.Pos{})
		if f.losesData, f.remote = true, failure.Tree; errors.Is(f.err, fs.ErrPermission) {
			f.soften("The states were checked without the pillar tree.")
		}
	}
	return nil
}

func (p *pass) addPillarFile() {
	rendered, err := modules.NewHost(p.base(p.pillars)).Renderer().Data(render.Template{Text: p.pillarText, Env: p.saltenv()})
	data, isMap := rendered.(*value.Map)
	if err == nil && !isMap {
		err = source.Errorf(source.Pos{File: p.PillarFile, Line: 1}, "a pillar must be a map")
	}
	if err != nil {
		p.add(err, source.Pos{}).losesData = true
		p.pillarUnsure = "This may be because the pillar failed to render."
	}
	p.learn(data)
	p.pillar.Merge(data, p.Config.Bool("pillar_merge_lists"))
}

func (p *pass) learn(data *value.Map) {
	p.secrets = append(p.secrets, secret.Keys(p.Config.Texts("secret_keys")).Find(data)...)
}
