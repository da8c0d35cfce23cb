package agentless

import (
	"fmt"

	"brine/internal/value"
	"brine/pubsub"
)

// Task is what a job does on each host: Functions, Raw or Bootstrap.
type Task interface {
	run(*visit) (pubsub.Result, error)
}

// Functions calls those that the job names.
type Functions struct{}

func (Functions) run(v *visit) (pubsub.Result, error) { return v.runJob(v.job.request.Job) }

// Raw runs a command line in the login's own shell, and copies nothing to the host.
type Raw struct {
	Line string
	// Sudo lets the roster's sudo hold, which in Salt it does not for a raw command.
	Sudo bool
}

func (r Raw) run(v *visit) (pubsub.Result, error) {
	login := v.host.Login
	if !r.Sudo {
		login.SudoUser = ""
	}
	shell, err := v.logIn(login)
	if err != nil {
		return pubsub.Result{}, fmt.Errorf("Not connected: %w", err)
	}
	defer shell.Close()
	outcome, err := shell.Last(r.Line)
	if err != nil {
		return pubsub.Result{}, fmt.Errorf("%w: %w", errLost, err)
	}
	return returned(value.MapOf("retcode", outcome.Status, "stderr", outcome.Stderr, "stdout", outcome.Stdout), outcome.Status), nil
}
