package modules

import (
	"errors"

	"brine/internal/process"
)

// Command is a program to run. It gets the job's environment, the state's
// runas and umask, and the C locale, unless it says otherwise.
type Command = process.Command

// Run runs a program and returns how it ended: an exit status other than 0 is
// no error. A missing program is a *process.NotFoundError. A timeout or the end
// of the job ends the program with all its children.
func (h *Host) Run(c Command) (process.Result, error) {
	h.logStart(c)
	return h.Process.Run(h.Ctx, c)
}

// Output runs a program that must succeed, and returns its standard output.
// If it fails, the error is a *process.ExitError, which quotes standard error.
func (h *Host) Output(c Command) (string, error) {
	h.logStart(c)
	return h.Process.Output(h.Ctx, c)
}

// Exec is Output for a command that has nothing but arguments.
func (h *Host) Exec(program string, args ...string) (string, error) {
	return h.Output(Command{Args: append([]string{program}, args...)})
}

// Start starts a program that outlives the job, and returns its process id.
func (h *Host) Start(c Command) (pid int, err error) {
	h.logStart(c)
	return h.Process.Start(h.Ctx, c)
}

// Which returns the path of a program, or a *process.NotFoundError.
func (h *Host) Which(program string) (string, error) { return h.Process.Which(program) }

// Succeeded gives the result of a function that answers True or False, from
// the error of Output. Why a program failed goes to the log.
func (h *Host) Succeeded(err error) (bool, error) {
	if _, failed := errors.AsType[*process.ExitError](err); failed {
		h.Log.Error(err.Error())
		return false, Exit(1)
	}
	return err == nil, err
}

// logStart leaves out the arguments, which may be secrets.
func (h *Host) logStart(c Command) {
	if len(c.Args) > 0 {
		h.Log.Debug("running a program", "program", c.Args[0])
	}
}
