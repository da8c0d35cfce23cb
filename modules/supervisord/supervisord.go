// Package supervisord controls the processes of a Supervisor daemon through
// supervisorctl. It may import modules and the packages below it.
package supervisord

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/argv"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Control says how to reach the daemon.
type Control struct {
	User     string `arg:"user" doc:"The user who runs supervisorctl."`
	ConfFile string `arg:"conf_file" doc:"Supervisor's configuration file."`
	BinEnv   string `arg:"bin_env" doc:"The path of supervisorctl, or of a virtual environment that holds it."`
}

// RefusedError is what supervisorctl said when it failed.
type RefusedError struct{ Verb, Said string }

func (e *RefusedError) Error() string {
	return fmt.Sprintf("supervisorctl %s failed: %s", e.Verb, e.Said)
}

// someNotRunning is how "supervisorctl status" ends if a process is down.
const someNotRunning = 3

// Do runs one command of supervisorctl on a process, on a "group:" or on nothing, and returns what it said.
func (c Control) Do(h *modules.Host, verb, name string) (string, error) {
	if err := argv.CheckOperands(name); err != nil {
		return "", err
	}
	if verb == "add" || verb == "remove" || verb == "update" { // these take a group's bare name
		name, _, _ = strings.Cut(name, ":")
	}
	words := argv.List{cmp.Or(c.BinEnv, "supervisorctl")}
	if info, err := os.Stat(c.BinEnv); err == nil && info.IsDir() {
		words[0] = filepath.Join(c.BinEnv, "bin", "supervisorctl")
	}
	words.Set("--configuration", c.ConfFile)
	words.Add(verb)
	words.AddIf(name != "", name)
	result, err := h.Run(modules.Command{Args: words, User: c.User, MergeStderr: true})
	said := strings.TrimSpace(result.Stdout)
	if err == nil && result.Status != 0 && (verb != "status" || result.Status != someNotRunning) {
		return "", &RefusedError{verb, said}
	}
	return said, err
}

// Process is one line of the daemon's status.
type Process struct{ Name, State, Reason string }

// Up says whether the process runs or is starting.
func (p Process) Up() bool { return p.State == "RUNNING" || p.State == "STARTING" }

// Status returns the processes that a name stands for, or all of them.
func (c Control) Status(h *modules.Host, name string) ([]Process, error) {
	said, err := c.Do(h, "status", name)
	var all []Process
	for line := range strings.Lines(said) {
		if f := strings.Fields(line); len(f) > 1 {
			all = append(all, Process{f[0], f[1], strings.Join(f[2:], " ")})
		}
	}
	return all, err
}

type processArgs struct {
	Name string `arg:"name" default:"all" doc:"A process, a group followed by a colon, or all."`
	Control
}

type groupArgs struct {
	Name string `arg:"name,required" doc:"A program or a group."`
	Control
}

type updateArgs struct {
	Control
	Name string `arg:"name" doc:"Only this program or group."`
}

// Functions returns the supervisord functions.
func Functions() []*modules.Func {
	info := func(verb, doc string) function.Info { return function.Info{Name: "supervisord." + verb, Doc: doc} }
	onProcess := func(verb, doc string) *modules.Func {
		return modules.Declare(info(verb, doc), func(h *modules.Host, a processArgs) (string, error) { return a.Do(h, verb, a.Name) })
	}
	onGroup := func(verb, doc string) *modules.Func {
		return modules.Declare(info(verb, doc), func(h *modules.Host, a groupArgs) (string, error) { return a.Do(h, verb, a.Name) })
	}
	return []*modules.Func{
		onProcess("start", "Start processes."), onProcess("stop", "Stop processes."), onProcess("restart", "Restart processes."),
		onGroup("add", "Take on a program that the last reread found."), onGroup("remove", "Give up a stopped program."),
		modules.Declare(info("reread", "Read the configuration again, and say what differs."),
			func(h *modules.Host, c Control) (string, error) { return c.Do(h, "reread", "") }),
		modules.Declare(info("update", "Read the configuration again, and add, remove and restart what differs."),
			func(h *modules.Host, a updateArgs) (string, error) { return a.Do(h, "update", a.Name) }),
		modules.Declare(function.Info{Name: "supervisord.status", Doc: "Return the state of each process.", Effect: function.Reads}, status),
	}
}

func status(h *modules.Host, a processArgs) (*value.Map, error) {
	all, err := a.Status(h, a.Name)
	byName := value.NewMap(len(all))
	for _, p := range all {
		byName.Set(p.Name, value.MapOf("state", p.State, "reason", p.Reason))
	}
	return byName, err
}
