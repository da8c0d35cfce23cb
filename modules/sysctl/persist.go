package sysctl

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/file"
)

// Persistent is a setting, and the file that records it.
type Persistent struct {
	Setting
	Config string `arg:"config" doc:"The file to record it in: by default /etc/sysctl.d/99-salt.conf under systemd, else /etc/sysctl.conf."`
}

// File returns the path of that file.
func (p Persistent) File(h *modules.Host) string { return cmp.Or(p.Config, defaultConfig(h)) }

func defaultConfig(h *modules.Host) string {
	if h.Grain("init") == "systemd" {
		return "/etc/sysctl.d/99-salt.conf"
	}
	return "/etc/sysctl.conf"
}

func parseLine(line string) (name, text string, ok bool) {
	name, text, ok = strings.Cut(strings.TrimSpace(line), "=")
	return strings.TrimSpace(name), strings.TrimSpace(text), ok && strings.IndexAny(name, "#;") != 0
}

// Recorded returns the settings in a file's content.
func Recorded(content string) *value.Map {
	settings := value.NewMap(0)
	for _, line := range textedit.SplitLines(content) {
		if name, text, ok := parseLine(line); ok {
			settings.Set(name, value.String(text))
		}
	}
	return settings
}

// Record is the textedit.Edit that makes a file hold the setting.
func (s Setting) Record(content string) (string, error) {
	wanted := s.Name + " = " + strings.TrimSpace(s.Value)
	if strings.ContainsAny(wanted, "\r\n") {
		return "", fmt.Errorf("the value of %s must be one line", s.Name)
	}
	d, found := textedit.Parse(cmp.Or(content, "#\n# Kernel sysctl configuration\n#\n")), false
	for i, line := range d.Lines {
		if name, text, ok := parseLine(line.Text); ok && name == s.Name {
			if found = true; !s.Is(text) {
				d.Lines[i].Text = wanted
			}
		}
	}
	if !found {
		d.Append(wanted)
	}
	return d.String(), nil
}

// persist sets before it records, so that a value that the kernel refuses does not spoil the next boot.
func persist(h *modules.Host, a Persistent) (string, error) {
	live, err := a.Live()
	if err == nil && !a.Is(live) {
		err = a.Assign()
	}
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(a.File(h)), 0o755); err != nil {
		return "", err
	}
	diff, err := file.Editor{Path: a.File(h), Create: true}.Run(h, a.Record)
	if diff == "" && a.Is(live) {
		return "Already set", err
	}
	return "Updated", err
}
