package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"
)

// Result is how a program ended.
type Result struct {
	PID            int
	Status         int // the exit status, or minus the signal that ended it
	Stdout, Stderr string
}

// Run runs a command to its end. An exit status other than 0 is no error. When the
// timeout passes or ctx ends, it ends the command's whole tree, and returns the output
// so far with a *TimeoutError or the context's cause.
func (s Scope) Run(ctx context.Context, c Command) (Result, error) {
	cmd, err := s.prepare(c)
	if err != nil {
		return Result{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out, err := capture(cmd, c, stop)
	if err != nil {
		return Result{}, err
	}
	if err := start(ctx, cmd, c); err != nil {
		_ = out.finish(0)
		return Result{}, err
	}
	if s.Began != nil {
		defer s.Began(cmd.Process.Pid)()
	}
	if c.Timeout > 0 {
		defer time.AfterFunc(c.Timeout, func() { stop(&TimeoutError{c.Args[0], c.Timeout}) }).Stop()
	}
	result := Result{PID: cmd.Process.Pid}
	result.Status, err = await(ctx, cmd, out.pipeNames())
	grace := outputGrace
	if ctx.Err() != nil {
		grace = 0
	}
	lost := out.finish(grace)
	result.Stdout, result.Stderr = out.stdout.String(), out.stderr.String()
	if err == nil {
		err = lost
	}
	return result, err
}

// Output runs a command that must succeed, and returns its standard output.
// An exit status other than 0 is an *ExitError.
func (s Scope) Output(ctx context.Context, c Command) (string, error) {
	result, err := s.Run(ctx, c)
	if err == nil && result.Status != 0 {
		err = &ExitError{c.Args[0], result}
	}
	return result.Stdout, err
}

// Start starts a command that outlives the job, and returns its process id.
// Its output is discarded. Its Timeout holds as long as the daemon runs.
func (s Scope) Start(ctx context.Context, c Command) (pid int, err error) {
	cmd, err := s.prepare(c)
	if err != nil {
		return 0, err
	}
	if c.Stdin != nil {
		input, err := inMemoryFile(c.Stdin)
		if err != nil {
			return 0, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	if err := start(ctx, cmd, c); err != nil {
		return 0, err
	}
	go func() {
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		if c.Timeout > 0 {
			defer time.AfterFunc(c.Timeout, stop).Stop()
		}
		_, _ = await(ctx, cmd, nil) // nobody is left to tell
	}()
	return cmd.Process.Pid, nil
}

func start(ctx context.Context, cmd *exec.Cmd, c Command) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	err := cmd.Start()
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno // without "fork/exec"
	}
	switch {
	case err == nil:
		return nil
	case c.Dir != "":
		return fmt.Errorf("cannot start %s in %s: %w", c.Args[0], c.Dir, err)
	}
	return fmt.Errorf("cannot start %s: %w", c.Args[0], err)
}

// signalGrace is how long a command has to obey a signal before it is killed.
const signalGrace = 5 * time.Second

// await returns a started command's status, and ends its tree if ctx ends first.
func await(ctx context.Context, cmd *exec.Cmd, pipes []string) (status int, err error) {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if _, failed := errors.AsType[*exec.ExitError](err); failed || errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		return statusOf(cmd), err
	case <-ctx.Done():
	}
	cause := context.Cause(ctx)
	if errors.Is(cause, ErrLeaveRunning) {
		return -1, cause
	}
	tree := newTree(cmd.Process.Pid, pipes)
	if signalled, ok := errors.AsType[Signalled](cause); ok && signalled.Signal != syscall.SIGKILL {
		tree.signal(signalled.Signal)
		tree.awaitEnd(signalGrace)
	}
	tree.signal(syscall.SIGKILL)
	select {
	case <-exited: //nolint:errcheck // the cause says more
		return statusOf(cmd), cause
	case <-time.After(signalGrace): // it hangs in the kernel, or is another user's
		return -int(syscall.SIGKILL), cause
	}
}

func statusOf(cmd *exec.Cmd) int {
	if cmd.ProcessState == nil {
		return -1
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return -int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
