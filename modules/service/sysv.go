package service

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"brine/internal/pattern"
	"brine/modules"
)

type sysv struct{ h *modules.Host }

const scriptFolder = "/etc/init.d"

func scriptPath(name string) string { return scriptFolder + "/" + name }

func hasScript(name string) bool {
	info, err := os.Stat(scriptPath(name))
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func hasStartLink(name string) bool {
	links, _ := filepath.Glob("/etc/rc[S2-5].d/S[0-9][0-9]" + name) // Named refuses what is special in a pattern
	return len(links) > 0
}

func (s sysv) status(name, signature string) (Status, error) {
	if !hasScript(name) {
		return Status{}, nil
	}
	pid, _ := os.ReadFile("/run/" + name + ".pid") // many services have none
	status := Status{Available: true, Enabled: hasStartLink(name), Own: strings.TrimSpace(string(pid)) == strconv.Itoa(os.Getpid())}
	var err error
	if signature != "" {
		status.Running, err = anyProcessMatches(signature)
		return status, err
	}
	result, err := s.h.Run(modules.Command{Args: []string{"service", name, "status"}})
	status.Running = result.Status == 0
	return status, err
}

// anyProcessMatches leaves out this process and its parent, whose command lines may quote the signature.
func anyProcessMatches(signature string) (bool, error) {
	wanted, err := pattern.Compile(signature, 0)
	if err != nil {
		return false, fmt.Errorf("sig: %w", err)
	}
	processes, err := os.ReadDir("/proc")
	for _, entry := range processes {
		if pid, err := strconv.Atoi(entry.Name()); err != nil || pid == os.Getpid() || pid == os.Getppid() {
			continue
		}
		args, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline") // it may be gone
		found, err := wanted.Search(strings.TrimSpace(strings.ReplaceAll(string(args), "\x00", " ")))
		if found != nil || err != nil {
			return found != nil, err
		}
	}
	return false, err
}

func (s sysv) commands(action Action, name string, _ bool) [][]string {
	if action != Enable && action != Disable {
		return [][]string{{"service", name, string(action)}}
	}
	// The first command of each pair makes the links of a script that has none.
	switch {
	case s.h.Grain("os_family") == "Debian":
		return [][]string{{"update-rc.d", name, "defaults"}, {"update-rc.d", name, string(action)}}
	case action == Enable:
		return [][]string{{"chkconfig", "--add", name}, {"chkconfig", name, "on"}}
	}
	return [][]string{{"chkconfig", name, "off"}}
}

func (sysv) files(name string) []string { return []string{scriptPath(name)} }

func (sysv) all() (map[string]string, error) {
	entries, err := os.ReadDir(scriptFolder)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	scripts := map[string]string{}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !hasScript(name):
		case hasStartLink(name):
			scripts[name] = "enabled"
		default:
			scripts[name] = "disabled"
		}
	}
	return scripts, err
}
