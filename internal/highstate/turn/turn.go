// Package turn makes the state runs of a host take turns under one kernel
// lock, which a nested run re-enters. It may import modules and the packages below it.
//
// The holder locks the first byte of a file, and one more at a random offset:
// its ticket. Its commands inherit the ticket, and a run that shows a ticket
// which is still locked is nested. Both locks end with the holder, so the
// ticket of a daemon that an earlier run has started is worth nothing. While a
// command runs, the byte at its process id is locked too, for the descendants
// that have lost the ticket with their environment.
package turn

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"brine/modules"
)

const (
	lockName    = "state.lock"
	turnByte    = 0
	firstTicket = 1 << 32 // above all process ids
)

// holding marks the context of a run that has its turn.
type holding struct{}

// Waive returns a context whose runs take no turn.
func Waive(ctx context.Context) context.Context { return context.WithValue(ctx, holding{}, true) }

// Take waits for the turn of a function such as "state.apply". The run must
// use the host that it returns, and call release at its end.
func Take(h *modules.Host, function string) (inTurn *modules.Host, release func(), err error) {
	if h.Ctx.Value(holding{}) != nil {
		return h, func() {}, nil
	}
	inTurn = new(*h)
	inTurn.Ctx = context.WithValue(h.Ctx, holding{}, true)
	file, err := open(h.Config.DataPath(lockName))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot take the lock of state runs: %w; run as root, or set root_dir or cachedir", err)
	}
	if err = lock(file, unix.F_OFD_SETLK, turnByte); errors.Is(err, unix.EAGAIN) {
		var nested bool
		if nested, err = wait(h, file); nested {
			return inTurn, func() {}, file.Close()
		}
	}
	ticket := firstTicket + rand.Int64N(1<<62)
	if err == nil {
		err = lock(file, unix.F_OFD_SETLK, ticket)
	}
	if err != nil {
		file.Close()
		return nil, nil, fmt.Errorf("waiting for the turn of this state run: %w", err)
	}
	announce(file, function)
	inTurn.Process.Began = func(pid int) func() { return vouchFor(file, pid) }
	h.Process.Env.Set(ticketVariable, strconv.FormatInt(ticket, 10))
	return inTurn, func() {
		h.Process.Env.Unset(ticketVariable)
		file.Close()
	}, nil
}

func open(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
}

func lock(file *os.File, command int, offset int64) error {
	return setLock(file, command, unix.F_WRLCK, offset)
}

// setLock keeps the file's descriptor in use while it blocks, even if the file is closed.
func setLock(file *os.File, command int, kind int16, offset int64) (err error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) {
		err = unix.FcntlFlock(fd, command, &unix.Flock_t{Type: kind, Start: offset, Len: 1})
	})
	return errors.Join(closed, err)
}

func isLocked(file *os.File, offset int64) bool {
	probe := unix.Flock_t{Type: unix.F_WRLCK, Start: offset, Len: 1}
	return unix.FcntlFlock(file.Fd(), unix.F_OFD_GETLK, &probe) == nil && probe.Type != unix.F_UNLCK
}

// wait returns once it has the lock, or finds that it is nested in the run that has.
func wait(h *modules.Host, file *os.File) (nested bool, err error) {
	if isNested(file) {
		return true, nil
	}
	const waiting = "waiting for another state run to end"
	if h.Log.Info(waiting); h.Progress != nil {
		h.Progress(waiting)
	}
	locked := make(chan error, 1)
	go func() { locked <- lock(file, unix.F_OFD_SETLKW, turnByte) }()
	// A command can get here before the holder has vouched for it.
	for again := time.Tick(time.Second); ; {
		select {
		case err := <-locked:
			return false, err
		case <-h.Ctx.Done():
			return false, context.Cause(h.Ctx)
		case <-again:
			if isNested(file) {
				return true, nil
			}
		}
	}
}

// noteWidth lets each note cover the one before it.
const noteWidth = 160

// announce says who holds the lock. On a full disk the run goes on without that.
func announce(file *os.File, function string) {
	note := fmt.Sprintf(`The function "%s" is running as PID %d and was started at %s`, function, os.Getpid(), time.Now().Format("2006, Jan 02 15:04:05.000000"))
	_, _ = file.WriteAt(fmt.Appendf(nil, "%-*s", noteWidth, note), 0)
}

// Holder describes the run that has the turn, if there is one.
func Holder(h *modules.Host) (note string, held bool, err error) {
	file, err := os.Open(h.Config.DataPath(lockName))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	defer file.Close()
	text := make([]byte, noteWidth)
	size, _ := file.Read(text) // the note may be missing
	return string(bytes.TrimSpace(text[:size])), isLocked(file, turnByte), nil
}
