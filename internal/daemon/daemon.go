// Package daemon is what the master and the minion do as processes: detach,
// take a user's identity, run alone, and stop on a signal. It may import cli,
// config, account and the packages below them.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/logging"
	"brine/keys"
)

// Serve runs a daemon until its context ends.
type Serve func(context.Context, *config.Config, *slog.Logger) error

// detached marks the process that -d has started.
const detached = "BRINE_DETACHED"

// Attach makes command start a daemon.
func Attach(command *cobra.Command, role config.Role, serve Serve) {
	var settings cli.Settings
	var detach bool
	var user, pidFile string
	flags := command.Flags()
	settings.AddFlags(flags)
	flags.BoolVarP(&detach, "daemon", "d", false, "run in the background")
	flags.StringVarP(&user, "user", "u", "", "run as this `user`")
	flags.StringVar(&pidFile, "pid-file", "", "write the process id to this `file`")
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error {
		c, log, err := settings.Load(role, true)
		if err != nil {
			return err
		}
		if detach && os.Getenv(detached) == "" {
			return startDetached()
		}
		c = c.With("user", cmp.Or(user, c.Text("user")), "pidfile", cmp.Or(pidFile, c.Text("pidfile")))
		if err = errors.Join(os.Unsetenv(detached), run(command.Context(), c, log, serve)); err != nil {
			log.Log(command.Context(), logging.Critical, err.Error())
			return cli.Failed
		}
		return nil
	}
}

func startDetached() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Cmd{Path: self, Args: os.Args, Env: append(os.Environ(), detached+"=1"), SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	return child.Start()
}

func run(ctx context.Context, c *config.Config, log *slog.Logger, serve Serve) error {
	ctx, stop := cli.UntilSignal(ctx)
	defer stop()
	lock, err := runAlone(c)
	if err != nil {
		return err
	}
	defer lock.Close()
	pidFile := c.Text("pidfile")
	if err := errors.Join(os.MkdirAll(filepath.Dir(pidFile), 0o755), os.WriteFile(pidFile, []byte(strconv.Itoa(os.Getpid())), 0o644)); err != nil {
		log.Warn("no pid file: " + err.Error())
	}
	defer os.Remove(pidFile)
	if err := becomeUser(c); err != nil {
		return err
	}
	return serve(ctx, c, log)
}

// runAlone takes a lock that the kernel gives up when the process ends, however it does.
func runAlone(c *config.Config) (*os.File, error) {
	if err := keys.MakeDir(c.DataPath()); err != nil {
		return nil, fmt.Errorf("%w; without root, set root_dir to a folder of your own in %s", err, c.Text("conf_file"))
	}
	lock, err := os.Open(c.DataPath())
	if err == nil && syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		_ = lock.Close()
		err = fmt.Errorf("another %s is running on %s; stop it, or give this one a root_dir of its own", c.Role, c.Text("cachedir"))
	}
	return lock, err
}
