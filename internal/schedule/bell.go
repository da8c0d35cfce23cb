package schedule

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"brine/internal/config"
)

// The bell is a named pipe, through which a function in any process reaches the daemon. So nobody polls.
func bellPath(c *config.Config) string { return c.DataPath("schedule.bell") }

// ErrNoDaemon says that nobody answers the bell.
var ErrNoDaemon = errors.New("the minion's daemon is not running, or has not reached its master yet")

// Ring has the daemon read its schedule and its beacons again, and then start a job unless that is "".
func Ring(c *config.Config, job string) error {
	bell, err := os.OpenFile(bellPath(c), os.O_WRONLY|unix.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENXIO) {
		return ErrNoDaemon
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintf(bell, "%q\n", job)
	return errors.Join(err, bell.Close())
}

// Answer is for a daemon that starts. It drops the passing changes, and calls rung for each Ring until ctx ends.
func Answer(ctx context.Context, c *config.Config, rung func(job string)) error {
	_ = os.Remove(passingPath(c)) // as a rule there is none
	if err := os.MkdirAll(c.DataPath(), 0o700); err != nil {
		return err
	}
	if err := unix.Mkfifo(bellPath(c), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("cannot make %s: %w", bellPath(c), err)
	}
	bell, err := os.OpenFile(bellPath(c), os.O_RDWR, 0) // with a writer of its own it never ends
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { bell.Close() })
	go func() {
		for lines := bufio.NewScanner(bell); lines.Scan(); {
			job, _ := strconv.Unquote(lines.Text())
			rung(job)
		}
	}()
	return nil
}
