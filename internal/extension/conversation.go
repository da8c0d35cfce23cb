package extension

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"brine/internal/extension/child"
	"brine/internal/extension/python"
	"brine/internal/extension/synced"
	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/states"
)

// conversation is one request to users' code, with all that the code asks in return.
type conversation struct {
	*modules.Host
	limit   time.Duration
	state   *states.Context // if the code is a state
	program *module         // nil for Python
}

// loan lends a Python child that waits for an answer to the work on that answer, so that
// nested calls share the child. A call that finds no child free, as a parallel one may, starts another.
type loan struct {
	sync.Mutex
	child   *child.Child
	loading *loading
}

type loanKey struct{}

// ask returns the answer to a request, or the error in it.
func (c conversation) ask(request *value.Map) (*value.Map, error) {
	c.MarkImpure()
	l := sessionOf(c.Host).current()
	running, release, err := c.take(l)
	if err != nil {
		return nil, err
	}
	defer release()
	request.Update(value.MapOf("opts", c.Config.All(), "env", c.Saltenv,
		"environ", c.Process.Env.All(), "utils", synced.Utils.Folder(c.Config)))
	if c.Process.Umask != nil {
		request.Set("umask", value.Int(*c.Process.Umask))
	}
	if c.state != nil {
		request.Set("low", lowOf(c.state.Declaration))
	}
	answer, err := running.Ask(c.Ctx, c.limit, request, func(question *value.Map) (value.Value, error) {
		inner := c
		inner.Host = new(*c.Host)
		if c.program == nil {
			lent := &loan{child: running, loading: l}
			defer lent.Lock() // takes it back for good
			inner.Ctx = context.WithValue(c.Ctx, loanKey{}, lent)
		}
		bind(inner.Host)
		return inner.serve(question)
	})
	if err == nil && answer.Has("error") {
		return nil, exceptionOf(answer, synced.Root(c.Config))
	}
	return answer, err
}

// take returns a child that nobody else uses until release is called.
func (c conversation) take(l *loading) (_ *child.Child, release func(), err error) {
	name := "" // of Python
	if c.program != nil {
		name = c.program.onDisk
	} else if lent, ok := c.Ctx.Value(loanKey{}).(*loan); ok && lent.loading == l && lent.TryLock() {
		return lent.child, lent.Unlock, nil
	}
	s := sessionOf(c.Host)
	s.mu.Lock()
	defer s.mu.Unlock()
	var running *child.Child
	for running == nil || !running.Alive() {
		if idle := l.idle[name]; len(idle) > 0 {
			running, l.idle[name] = idle[0], idle[1:]
			continue
		}
		if running, err = c.start(s.ctx); err != nil {
			return nil, nil, err
		}
		l.children = append(l.children, running)
		break
	}
	return running, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		l.idle[name] = append(l.idle[name], running)
	}, nil
}

// start leaves out the runas and umask of a state, because the child serves the whole job.
func (c conversation) start(job context.Context) (*child.Child, error) {
	scope := process.Scope{Env: c.Process.Env}
	if c.program != nil {
		return child.Start(job, scope, c.Log, child.Program{Name: c.program.source(), Args: []string{c.program.onDisk}})
	}
	interpreter, err := scope.Which(c.Config.Text("extension_python"))
	if err != nil {
		return nil, fmt.Errorf("this code needs Python: %w; install it, or set extension_python", err)
	}
	program, err := python.Program(interpreter)
	if err != nil {
		return nil, err
	}
	return child.Start(job, scope, c.Log, program)
}

// exception is a failure that users' code has reported.
type exception struct {
	fault      source.Error
	message    string
	deliberate bool
}

func (e *exception) Error() string { return e.fault.Error() }

// exceptionOf places a failure at the innermost line that the user wrote, and names files as the state tree does.
func exceptionOf(answer *value.Map, root string) *exception {
	e := &exception{message: textAt(answer, "error"), deliberate: value.Truth(answer.At("deliberate"))}
	e.fault.Err = fmt.Errorf("%s", strings.Trim(textAt(answer, "type")+": "+e.message, ": "))
	for _, item := range value.Listed(answer.At("trace")) {
		frame := mapOf(item)
		line, _ := frame.At("line").(value.Int)
		switch pos := (source.Pos{File: strings.TrimPrefix(textAt(frame, "file"), root+"/"), Line: int(line)}); {
		case strings.HasPrefix(pos.File, "/"): // in a library
		case e.fault.Pos.File == "":
			e.fault.Pos, e.fault.Snippet = pos, textAt(frame, "text")
		default:
			e.fault.Chain = append(e.fault.Chain, pos)
		}
	}
	return e
}
