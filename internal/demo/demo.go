// Package demo shows Brine at work on a fleet in a temporary folder. It may
// import master, minion and the packages below them.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"brine/internal/program"
	"brine/keys"
)

// FleetFlag is the flag of "ctl demo" that makes it call ServeFleet.
const FleetFlag = "fleet"

var steps = []struct {
	comment string
	args    []string
}{
	{"Three minions have offered their keys. Accept them.", []string{"key", "-y", "-A"}},
	{"Who is there?", []string{"*", "test.ping"}},
	{"Run a command on the minions with a certain grain.", []string{"-G", "role:web", "cmd.run", "uname -sm"}},
	{"Each minion gets its own secret, and no other.", []string{"*", "pillar.items"}},
	{"Apply the example states. The secret reaches the file, but not the report.", []string{"db1", "state.apply"}},
	{"Apply them again: there is nothing to do.", []string{"db1", "state.apply", "--state-output=terse"}},
}

// Run plays the demo. With keep, the fleet runs on afterwards.
func Run(ctx context.Context, keep bool) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "brine-demo-")
	if err != nil {
		return err
	}
	fleet := exec.Command(self, "demo", "--"+FleetFlag, dir)
	fleet.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(layOut(dir), fleet.Start()); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	fmt.Printf("# A master and three minions are starting in %s.\n", dir)
	if err = play(ctx, self, dir); err == nil && keep {
		return handOver(self, dir, fleet.Process.Pid)
	}
	_ = fleet.Process.Signal(syscall.SIGTERM) // it may have ended by itself
	if err = errors.Join(err, fleet.Wait(), os.RemoveAll(dir)); err == nil {
		fmt.Printf("\n# The fleet is stopped and its folder is gone. '%s demo --keep' leaves it running.\n", program.Name())
	}
	return err
}

func play(ctx context.Context, self, dir string) error {
	if err := awaitKeys(ctx, dir); err != nil {
		return err
	}
	for _, step := range steps {
		fmt.Printf("\n# %s\n$ %s %s\n", step.comment, program.Name(), asTyped(step.args))
		command := exec.CommandContext(ctx, self, append(step.args, "-c", configDir(dir, "master"))...)
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("the demo failed: %w", err)
		}
	}
	return nil
}

func asTyped(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; strings.ContainsAny(arg, "* ") {
			words[i] = "'" + arg + "'"
		}
	}
	return strings.Join(words, " ")
}

func awaitKeys(ctx context.Context, dir string) error {
	ring := keys.Ring(filepath.Join(configDir(dir, "master"), "pki", "master"))
	for start := time.Now(); time.Since(start) < time.Minute && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if ids, _ := ring.List(keys.Unaccepted); len(ids) == len(roles) {
			return nil
		}
	}
	log, _ := os.ReadFile(logFile(dir))
	return fmt.Errorf("the fleet did not start\n%s", log)
}

// handOver leaves a copy of this program, because "go run" removes its own.
func handOver(self, dir string, pid int) error {
	copied := filepath.Join(dir, program.Name())
	content, err := os.ReadFile(self)
	if err == nil {
		err = os.WriteFile(copied, content, 0o755)
	}
	fmt.Printf("\n# The fleet is still running. Its states are in %s/states, and its pillar in %[1]s/pillar. Try:\n", dir)
	fmt.Printf("%s -c %s '*' state.apply test=True\n", copied, configDir(dir, "master"))
	fmt.Printf("# To stop it and remove its folder:\nkill %d; rm -r %s\n", pid, dir)
	return err
}
