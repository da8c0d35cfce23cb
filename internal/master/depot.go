package master

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"brine/grains"
	"brine/internal/catalog"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/fileserver"
	agent "brine/internal/minion"
	"brine/internal/render"
	"brine/internal/trees"
	"brine/internal/value"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

// Depot is what ctl needs of a master to stand in for one over SSH: its trees
// and its rules, with no keys, no job store and no ports.
type Depot struct{ master *master }

// OpenDepot opens the trees of a master's settings.
func OpenDepot(ctx context.Context, c *config.Config, log *slog.Logger) (_ *Depot, err error) {
	m := &master{ctx: ctx, config: c, log: log, settings: settingsForMinions(c.With("state_events", false)), partners: alone{}}
	m.pillars.renders = make(chan struct{}, maxRenders)
	m.tree, err = trees.OpenForUser(c, log)
	return &Depot{m}, err
}

// Welcome returns what every minion is told first.
func (d *Depot) Welcome() pubsub.Welcome { return pubsub.Welcome{Settings: d.master.settings} }

// NextJID returns a new id for a job.
func (d *Depot) NextJID() string { return d.master.nextJID(time.Now()) }

// ParseTarget compiles the target of a request.
func (d *Depot) ParseTarget(request control.Publication) (*targeting.Target, error) {
	return d.master.targetOf(request)
}

// Render reads one of the operator's own files. Its templates call functions on this host, which has no pillar.
func (d *Depot) Render(t render.Template) (value.Value, error) {
	m := d.master
	return modules.NewHost(modules.Host{
		Ctx: m.ctx, Config: m.config, Log: m.log, Minion: workstation{m},
		Files: fileserver.NewView(m.ctx, m.tree.States), Functions: agent.Functions(), States: catalog.States(),
	}).Renderer().Data(t)
}

type workstation struct{ master *master }

func (w workstation) Grains() *value.Map {
	loaded, err := grains.Load(w.master.config)
	w.master.logFailure(err)
	return loaded
}

func (workstation) MasterSettings(c *config.Config) *config.Config { return c }
func (workstation) ReloadGrains(context.Context) error             { return nil }

func (workstation) Pillar(context.Context, string, *value.Map) (*value.Map, error) {
	return value.NewMap(0), nil
}

var errNoMaster = errors.New("a job over SSH has no master, and so no mine and no events")

var guestMux = sync.OnceValue(func() *pubsub.Mux[*Guest] {
	mux := &pubsub.Mux[*Guest]{}
	pubsub.OnCall(mux, pubsub.ReportGrains, (*Guest).takeGrains)
	pubsub.OnCall(mux, pubsub.GetPillar, (*Guest).servePillar)
	forAnyGuest(mux, pubsub.StatFiles, (*master).statFiles)
	forAnyGuest(mux, pubsub.ReadFile, (*master).readFile)
	forAnyGuest(mux, pubsub.ListFiles, (*master).listFiles)
	forNoGuest(mux, pubsub.SendEvent)
	forNoGuest(mux, pubsub.ChangeMine)
	forNoGuest(mux, pubsub.ReadMine)
	pubsub.OnNotice(mux, pubsub.Reported, func(g *Guest, report pubsub.Report) { g.Tell(control.Event{Minion: g.ID, Report: report}) })
	return mux
})

func forAnyGuest[Request, Reply any](mux *pubsub.Mux[*Guest], call pubsub.Call[Request, Reply], handle func(*master, *minion, Request) (Reply, error)) {
	pubsub.OnCall(mux, call, func(g *Guest, request Request) (Reply, error) { return handle(g.Depot.master, nil, request) })
}

func forNoGuest[Request, Reply any](mux *pubsub.Mux[*Guest], call pubsub.Call[Request, Reply]) {
	pubsub.OnCall(mux, call, func(*Guest, Request) (none Reply, err error) { return none, errNoMaster })
}
