package service

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"brine/internal/process"
	"brine/modules"
)

type systemd struct{ h *modules.Host }

// unitName adds .service to a name that has no type of unit.
func unitName(name string) string {
	switch filepath.Ext(name) {
	case ".service", ".socket", ".device", ".mount", ".automount", ".swap", ".target", ".path", ".timer", ".slice", ".scope":
		return name
	}
	return name + ".service"
}

func serviceName(unit string) string { return strings.TrimSuffix(unit, ".service") }

func (s systemd) status(name, _ string) (Status, error) {
	out, err := s.h.Exec("systemctl", "show", "--property=LoadState,ActiveState,UnitFileState,NeedDaemonReload,MainPID,SourcePath", "--", unitName(name))
	if err != nil {
		return Status{}, err
	}
	unit := process.ParseEnv(strings.Split(out, "\n"))
	status := Status{
		Running:  unit["ActiveState"] == "active" || unit["ActiveState"] == "reloading",
		Starting: unit["ActiveState"] == "activating",
		Stale:    unit["NeedDaemonReload"] == "yes",
		Own:      unit["MainPID"] == strconv.Itoa(os.Getpid()),
	}
	// A service whose unit file is gone may still run, and one that systemd has not read yet may be there.
	unread := unit["LoadState"] == "not-found" && slices.ContainsFunc(s.files(name), exists)
	status.Available = unit["LoadState"] != "not-found" || unread || status.Running
	status.Stale = status.Stale || unread
	switch state := unit["UnitFileState"]; {
	case unread, strings.Contains(unit["SourcePath"], "/init.d/"):
		status.Enabled = hasStartLink(serviceName(name))
	case state == "enabled", state == "enabled-runtime":
		status.Enabled = true
	case state == "static", state == "indirect", state == "generated", state == "alias", state == "transient":
		status.Enabled, status.Static = true, true
	}
	return status, nil
}

func (systemd) commands(action Action, name string, noBlock bool) [][]string {
	args := []string{"systemctl", "--no-ask-password"}
	if noBlock {
		args = append(args, "--no-block")
	}
	return [][]string{append(args, string(action), "--", unitName(name))}
}

func (systemd) files(name string) []string {
	units := []string{unitName(name)}
	if template, _, isInstance := strings.Cut(name, "@"); isInstance {
		units = append(units, template+"@"+filepath.Ext(units[0]))
	}
	files := []string{scriptPath(serviceName(name))}
	for _, folder := range []string{"/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib"} {
		for _, unit := range units {
			files = append(files, folder+"/systemd/system/"+unit)
		}
	}
	return files
}

// table returns the first two columns of a listing.
func (s systemd) table(args ...string) (map[string]string, error) {
	out, err := s.h.Exec("systemctl", append(args, "--full", "--plain", "--no-legend")...)
	rows := map[string]string{}
	for line := range strings.Lines(out) {
		if columns := strings.Fields(line); len(columns) > 1 {
			rows[serviceName(columns[0])] = columns[1]
		}
	}
	return rows, err
}

func (s systemd) all() (map[string]string, error) {
	units, err := s.table("list-unit-files")
	if err != nil {
		return nil, err
	}
	scripts, err := sysv(s).all()
	for name, state := range scripts {
		if units[name] == "" || units[name] == "generated" {
			units[name] = state
		}
	}
	return units, err
}

// ReloadSystemd makes systemd read its unit files again.
func ReloadSystemd(h *modules.Host) error {
	if !systemdRuns() {
		return ErrNoSystemd
	}
	_, err := h.Exec("systemctl", "--no-ask-password", "daemon-reload")
	return err
}

// MaskPath returns where the link lies that masks the service, for good or until the next boot.
func (s *Service) MaskPath(runtime bool) string {
	if runtime {
		return "/run/systemd/system/" + unitName(s.Name)
	}
	return "/etc/systemd/system/" + unitName(s.Name)
}

// Masked says whether the service is masked in that way.
func (s *Service) Masked(runtime bool) bool {
	target, _ := os.Readlink(s.MaskPath(runtime)) // what is no link is no mask
	return s.UnderSystemd() && target == os.DevNull
}

// SetMasked masks or unmasks the service, unless it is so already.
func (s *Service) SetMasked(masked, runtime bool) error {
	if s.Masked(runtime) == masked {
		return nil
	}
	if !s.UnderSystemd() {
		return ErrNoSystemd
	}
	args := []string{"--no-ask-password", "unmask"}
	if masked {
		args[1] = "mask"
	}
	if runtime {
		args = append(args, "--runtime")
	}
	_, err := s.h.Exec("systemctl", append(args, "--", unitName(s.Name))...)
	return err
}

// HasIdleUnit says whether the service has a unit file on a host where systemd does not run.
func (s *Service) HasIdleUnit() bool {
	return !s.UnderSystemd() && slices.ContainsFunc(systemd{}.files(s.Name), exists)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
