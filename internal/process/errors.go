package process

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"
)

// Signalled is the cause with which to cancel a job's context, so that its
// programs get this signal. With any other cause but ErrLeaveRunning they are killed.
type Signalled struct{ Signal syscall.Signal }

func (s Signalled) Error() string {
	return fmt.Sprintf("the job was stopped with signal %d (%v)", int(s.Signal), s.Signal)
}

// ErrLeaveRunning is the cause with which a daemon that shuts down cancels its jobs. Their
// programs go on, because one of them may be the upgrade that restarts the daemon.
var ErrLeaveRunning = errors.New("the minion stopped, and left the command running")

// NotFoundError says that a program is missing.
type NotFoundError struct{ Program string }

func (e *NotFoundError) Error() string {
	if strings.Contains(e.Program, "/") {
		return fmt.Sprintf("the program '%s' does not exist or is not executable", e.Program)
	}
	return fmt.Sprintf("the program '%s' is not installed, or is not on the PATH", e.Program)
}

// NoFolderError says that a command's working folder is missing.
type NoFolderError struct{ Dir string }

func (e *NoFolderError) Error() string {
	return fmt.Sprintf("the working folder '%s' does not exist", e.Dir)
}

// TimeoutError says that a command was ended because it took too long.
type TimeoutError struct {
	Program string
	Timeout time.Duration
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("%s: Timed out after %g seconds", e.Program, e.Timeout.Seconds())
}

// ExitError says that a program that had to succeed did not. It leaves out
// the arguments, which may be secrets.
type ExitError struct {
	Program string
	Result
}

// quotedOutput is how many of the last bytes of a program's output an ExitError shows.
const quotedOutput = 4 << 10

func (e *ExitError) Error() string {
	message := fmt.Sprintf("%s failed with exit status %d", e.Program, e.Status)
	if e.Status < 0 {
		message = fmt.Sprintf("%s was ended by signal %d (%v)", e.Program, -e.Status, syscall.Signal(-e.Status))
	}
	switch output := cmp.Or(strings.TrimSpace(e.Stderr), strings.TrimSpace(e.Stdout)); {
	case len(output) > quotedOutput:
		return message + ": ..." + strings.ToValidUTF8(output[len(output)-quotedOutput:], "")
	case output != "":
		return message + ": " + output
	}
	return message
}
