package master

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"brine/grains"
	"brine/internal/catalog"
	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/event"
	"brine/internal/fileserver"
	"brine/internal/function"
	"brine/internal/highstate/turn"
	"brine/internal/logging"
	agent "brine/internal/minion"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/internal/words"
	"brine/modules"
	runnerfunc "brine/modules/runner"
	"brine/pillar"
	"brine/pubsub"
)

// identity is the master as a host that runs states. It is found out when it is first needed.
type identity struct {
	once   sync.Once
	config *config.Config // with an id
	grains func() *value.Map
}

func (m *master) identity() *identity {
	own := &m.own
	own.once.Do(func() {
		if own.config = m.config; m.config.Text("id") == "" {
			own.config = m.config.With("id", grains.HostID()+"_master")
		}
		own.grains = sync.OnceValue(func() *value.Map {
			loaded, err := grains.Load(own.config)
			m.logFailure(err)
			return loaded
		})
	})
	return own
}

// self is the modules.Minion of one orchestration or reaction.
type self struct {
	operator *operator

	learning sync.Mutex
	secrets  []string
}

// maxNesting is how deep runners may call runners.
const maxNesting = 20

// host returns the master as a host. Its state runs do not take turns: one may be waiting for what another does.
func (o *operator) host(ctx context.Context) (*modules.Host, *self) {
	nested := *o
	nested.depth++
	s := &self{operator: &nested}
	ctx = runnerfunc.With(turn.Waive(fileserver.WithPin(ctx)), s.evaluate)
	return modules.NewHost(modules.Host{
		Ctx: ctx, Config: o.identity().config, Log: o.log, Minion: s, Secrets: s.knownSecrets, Learn: s.learn,
		Files: fileserver.NewView(ctx, o.tree.States), Functions: agent.Functions(), States: catalog.States(),
	}), s
}

func (s *self) Grains() *value.Map                           { return s.operator.identity().grains().Copy() }
func (*self) MasterSettings(c *config.Config) *config.Config { return c }
func (*self) JobID() string                                  { return "req" }

func (*self) ReloadGrains(context.Context) error {
	return errors.New("the master reads its grains once; restart it")
}

func (s *self) Pillar(ctx context.Context, env string, overrides *value.Map) (*value.Map, error) {
	o := s.operator
	own := o.identity()
	compiled, err := o.render(own.config.Text("id"), own.grains(), fileserver.NewView(ctx, o.tree.Pillar), pillar.Request{Env: cmp.Or(env, o.config.Text("pillarenv"))})
	if err != nil {
		return nil, errors.New(detail(err))
	}
	s.learn(slices.Concat(compiled.Secrets, o.secretsIn(overrides)))
	compiled.Data.Merge(overrides.Copy(), o.config.Bool("pillar_merge_lists"))
	return compiled.Data, nil
}

func (s *self) learn(secrets []string) {
	logging.Hide(s.operator.log, secrets)
	s.learning.Lock()
	defer s.learning.Unlock()
	s.secrets = append(s.secrets, secrets...)
}

func (s *self) knownSecrets() []string {
	s.learning.Lock()
	defer s.learning.Unlock()
	return slices.Clone(s.secrets)
}

func (s *self) masker() *secret.Masker { return secret.NewMasker(s.knownSecrets()) }

func (s *self) SendEvent(_ context.Context, e pubsub.Event) error {
	data, err := e.Data.UnpackMap()
	if err == nil {
		s.operator.fire(e.Tag, func() news { return news{data: data, secrets: append(s.knownSecrets(), s.operator.secretsIn(data)...)} })
	}
	return err
}

func (s *self) ReadMine(_ context.Context, query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
	return s.operator.readOpenMine(query)
}

func (*self) ChangeMine(context.Context, pubsub.MineChange) error {
	return errors.New("only minions publish to the mine")
}

func (s *self) Gather(ctx context.Context, request control.Publication) ([]control.Event, error) {
	return s.operator.gather(ctx, request)
}

func (s *self) Listen(wants func(string) bool) *event.Listener {
	return s.operator.events.Listen(wants)
}

func (s *self) Call(kind string, call pubsub.Invocation) (pubsub.Result, error) {
	if s.operator.depth > maxNesting {
		return pubsub.Result{}, fmt.Errorf("runners have called each other %d deep; does an orchestration start itself?", maxNesting)
	}
	return s.operator.call(kind, call)
}

func (s *self) evaluate(name string, args function.Args) (value.Value, error) {
	result, err := s.Call("runner", words.Typed(name, args))
	if err != nil {
		return nil, err
	}
	return result.Value.Unpack()
}
