// Package extension runs users' own code: the modules, states and grains that
// are synced from the state tree, and files in Python. The code runs in a child
// of the job, which starts when the code is first needed. It may import states,
// modules and the packages below them.
package extension

import (
	"context"
	"slices"
	"strings"
	"sync"

	"brine/internal/config"
	"brine/internal/extension/child"
	"brine/internal/extension/synced"
	"brine/modules"
	"brine/states"
)

// session is what a job knows of users' code.
type session struct {
	ctx      context.Context // of the job
	builtIn  *modules.Registry
	mu       sync.Mutex
	loadings []*loading // the last one is in force
}

// loading lasts until the code is reloaded. The session's mutex guards it.
type loading struct {
	indexes   map[synced.Kind][]synced.File
	described map[string]*module        // by file
	idle      map[string][]*child.Child // by program
	children  []*child.Child
}

type sessionKey struct{}

// sessionOf returns nil unless the job is attached. The context holds the session, so that a rehearsal has it too.
func sessionOf(h *modules.Host) *session {
	s, _ := h.Ctx.Value(sessionKey{}).(*session)
	return s
}

// Attach gives a new job users' functions and the py renderer. The job must call end.
func Attach(h *modules.Host) (end func()) {
	s := &session{ctx: h.Ctx, builtIn: h.Functions}
	h.Ctx, h.Python = context.WithValue(h.Ctx, sessionKey{}, s), renderScript
	Reload(h)
	bind(h)
	return func() {
		for _, l := range s.loadings {
			for _, c := range l.children {
				c.Close()
			}
		}
	}
}

// bind makes h the host on which its registries load users' code.
func bind(h *modules.Host) {
	h.Functions = h.Functions.With(overlay[*modules.Func]{finder{h, synced.Modules, sessionOf(h).builtIn.HasModule}, declareFunction})
	if registry, ok := h.States.(*states.Registry); ok {
		h.States = States(h, registry)
	}
}

// States returns a registry with the user's states that the job has.
func States(h *modules.Host, registry *states.Registry) *states.Registry {
	if sessionOf(h) == nil {
		return registry
	}
	return registry.With(overlay[*states.Func]{finder{h, synced.States, registry.With(nil).HasModule}, declareState})
}

// Reload makes the job load users' code anew, in a new child, when it next needs it.
func Reload(h *modules.Host) {
	s := sessionOf(h)
	if s == nil {
		return
	}
	s.mu.Lock()
	var idle map[string][]*child.Child
	if len(s.loadings) > 0 {
		old := s.loadings[len(s.loadings)-1]
		idle, old.idle = old.idle, map[string][]*child.Child{}
	}
	s.loadings = append(s.loadings, &loading{
		indexes: map[synced.Kind][]synced.File{}, described: map[string]*module{}, idle: map[string][]*child.Child{},
	})
	s.mu.Unlock()
	for _, children := range idle {
		for _, c := range children {
			c.Close()
		}
	}
}

// current returns the loading in force.
func (s *session) current() *loading {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loadings[len(s.loadings)-1]
}

// MayDefine says, without running anything, whether a name could be that of a user's execution function.
func MayDefine(c *config.Config, builtIn *modules.Registry, name string) bool {
	files, _ := synced.Modules.Index(c) // the call reports what is wrong
	module, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(files, func(file synced.File) bool {
		return slices.Contains(file.Claims, module) || !builtIn.HasModule(module)
	})
}
