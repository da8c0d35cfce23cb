package iptables

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/atomicfile"
	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/value"
	"brine/modules"
)

// BootFile returns the file from which the host loads a family's rules.
func BootFile(h *modules.Host, f Family) (string, error) {
	switch h.Grain("os_family") {
	case "Debian":
		return "/etc/iptables/rules." + strings.TrimPrefix(string(f), "ip"), nil
	case "RedHat":
		return "/etc/sysconfig/" + f.Program(), nil
	}
	return "", fmt.Errorf("it is not known where %s keeps its iptables rules; name the file", h.Grain("os"))
}

// Save writes all of a family's rules to a file.
func Save(h *modules.Host, f Family, path string) error {
	text, err := dump(h, f)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Replace(path, strings.NewReader(text), atomicfile.Options{NewMode: 0o640})
}

// IsSaved says whether a file has a chain as it stands. Other chains may be a daemon's, and change at any time.
func (t Table) IsSaved(chain, path string) (bool, error) {
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	live, err := dump(t.Host, t.Family)
	return slices.Equal(t.linesOf(chain, live), t.linesOf(chain, string(saved))), err
}

// linesOf returns a chain's policy and rules in what iptables-save prints.
func (t Table) linesOf(chain, text string) (lines []string) {
	table := ""
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case strings.HasPrefix(line, "*"):
			table = words[0][1:]
		case table != t.Name || len(words) < 2:
		case words[0] == ":"+chain:
			lines = append(lines, words[1])
		case words[0] == "-A" && words[1] == chain:
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// dump returns the rules, without the lines that the setting iptables.save_filters matches.
func dump(h *modules.Host, f Family) (string, error) {
	filters, err := h.Call("config.option", function.Positional("iptables.save_filters"))
	if err != nil {
		return "", err
	}
	text, err := h.Exec(f.Program() + "-save")
	if err != nil || !value.Truth(filters) {
		return text, err
	}
	for _, filter := range value.Strs(value.Listed(filters)) {
		if text, err = withoutLines(text, filter); err != nil {
			return "", fmt.Errorf("iptables.save_filters: %w", err)
		}
	}
	return text, nil
}

func withoutLines(text, expression string) (string, error) {
	unwanted, err := pattern.Compile(expression, 0)
	if err != nil {
		return "", err
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if found, err := unwanted.Search(line); err != nil {
			return "", err
		} else if found == nil {
			kept.WriteString(line)
		}
	}
	return kept.String(), nil
}
