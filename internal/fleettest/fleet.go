package fleettest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Master is the name of the first master among a fleet's hosts. Every host that is not named like it is a minion with its name as id.
const Master = "master"

// Fleet is a master and its minions. Host NAME has its settings in Dir/NAME/etc,
// and the trees are Dir/states and Dir/pillar.
type Fleet struct {
	Dir      string
	Ports    // of Master
	Masters  []string
	Database string // that they share, if any
	ports    map[string]Ports
	running  map[string]*exec.Cmd
}

// New writes the settings of a master below dir. Files in Dir/NAME/etc/ROLE.d add to a host's.
func New(dir string) (*Fleet, error) {
	ports, err := freePorts(1)
	if err != nil {
		return nil, err
	}
	f := &Fleet{Dir: dir, Ports: ports[0], Masters: []string{Master}, ports: map[string]Ports{Master: ports[0]}, running: map[string]*exec.Cmd{}}
	return f, f.Configure(Master)
}

// ConfigDir is what -c takes for a host.
func (f *Fleet) ConfigDir(host string) string { return filepath.Join(f.Dir, host, "etc") }

// Configure writes a host's main settings file.
func (f *Fleet) Configure(host string) error {
	text := fmt.Sprintf("root_dir: %s/%s\nfile_roots: {base: [%[1]s/states]}\npillar_roots: {base: [%[1]s/pillar]}\n", f.Dir, host)
	if ports, isMaster := f.ports[host]; isMaster {
		text += fmt.Sprintf("interface: 127.0.0.1\npublish_port: %d\nret_port: %d\n", ports.PublishPort, ports.ReturnPort)
		if f.Database != "" {
			text += fmt.Sprintf("database: %q\n", f.Database)
		}
	} else {
		text += fmt.Sprintf("id: %s\nmaster: 127.0.0.1\nmaster_port: %d\nacceptance_wait_time: 1\nenable_fqdns_grains: false\n", host, f.ReturnPort)
	}
	return errors.Join(os.MkdirAll(f.ConfigDir(host), 0o755), os.WriteFile(filepath.Join(f.ConfigDir(host), Role(host)), []byte(text), 0o644))
}

// Start starts a host's daemon, behind the words of a wrapper such as "ip netns exec", if there are any.
func (f *Fleet) Start(host string, wrapper ...string) error {
	if _, err := os.Stat(filepath.Join(f.ConfigDir(host), Role(host))); err != nil {
		if err := f.Configure(host); err != nil {
			return err
		}
	}
	log, err := os.OpenFile(filepath.Join(f.Dir, host+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	words := append(wrapper, filepath.Join(Bin(), Role(host)), "-c", f.ConfigDir(host))
	command := exec.Command(words[0], words[1:]...)
	command.Stdout, command.Stderr, command.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	f.running[host] = command
	return nil
}

// PID returns the process id of a running daemon.
func (f *Fleet) PID(host string) int { return f.running[host].Process.Pid }

// Signal sends a signal to a daemon. After SIGTERM or SIGKILL it waits for its end.
func (f *Fleet) Signal(host string, signal syscall.Signal) error {
	command := f.running[host]
	if command == nil {
		return fmt.Errorf("%s is not running", host)
	}
	err := command.Process.Signal(signal)
	if signal == syscall.SIGTERM || signal == syscall.SIGKILL {
		delete(f.running, host)
		if waitErr := command.Wait(); signal == syscall.SIGTERM {
			return waitErr
		}
	}
	return err
}

// Close kills every daemon, and returns an error if one has met a data race or crashed.
func (f *Fleet) Close() (err error) {
	for host := range f.running {
		_ = f.Signal(host, syscall.SIGKILL) // it may have ended by itself
	}
	logs, _ := filepath.Glob(filepath.Join(f.Dir, "*.log"))
	for _, path := range logs {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "DATA RACE") || strings.Contains(string(text), "\ngoroutine ") {
			err = errors.Join(err, fmt.Errorf("%s:\n%s", path, text))
		}
	}
	return err
}

// Ctl runs ctl against the master, and returns its standard output.
func (f *Fleet) Ctl(args ...string) (string, error) { return f.CtlOn(Master, args...) }

// CtlOn is Ctl for any of the masters.
func (f *Fleet) CtlOn(master string, args ...string) (string, error) {
	command := exec.Command(filepath.Join(Bin(), "ctl"), args...)
	command.Env = append(os.Environ(), "SALT_CONFIG_DIR="+f.ConfigDir(master), "GORACE=atexit_sleep_ms=0")
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("ctl %s: %w\n%s%s", strings.Join(args, " "), err, output, exit.Stderr)
	}
	return string(output), err
}

// Up starts the masters and some minions, accepts their keys, and waits until all answer.
func (f *Fleet) Up(minions ...string) error {
	for _, host := range slices.Concat(f.Masters, minions) {
		if err := f.Start(host); err != nil {
			return err
		}
	}
	return f.Admit(minions...)
}

// Admit accepts the keys of some minions once they are offered, and waits until the master and they answer.
func (f *Fleet) Admit(minions ...string) error {
	return Eventually(func() error {
		if _, err := f.Ctl("run", "manage.present"); err != nil || len(minions) == 0 {
			return err
		}
		list := strings.Join(minions, ",")
		if _, err := f.Ctl("key", "-y", "-a", list); err != nil {
			return err
		}
		answers, err := f.Ctl("--out=txt", "-L", list, "test.ping")
		if err == nil && strings.Count(answers, ": True") != len(minions) {
			err = fmt.Errorf("not all of %s answer:\n%s", list, answers)
		}
		return err
	})
}

// Eventually tries until there is no error, and gives up only after long enough for any machine.
func Eventually(try func() error) error {
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if err := try(); err == nil || time.Since(start) > 2*time.Minute {
			return err
		}
	}
}
