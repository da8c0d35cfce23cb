package pkg

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"brine/internal/process"
	"brine/modules"
	"brine/modules/service"
)

// lockPatience is how long a command waits for another program's transaction.
const lockPatience = 30 * time.Minute

// runChange runs a command that changes packages, without questions, and returns all that it printed.
// dnf waits for its lock by itself; apt, dpkg and debconf are tried again.
func runChange(h *modules.Host, env []string, input string, args ...string) (string, error) {
	if _, err := h.Which(args[0]); err != nil {
		return "", err
	}
	c := modules.Command{Args: service.InOwnScope(h, args), MergeStderr: true, Env: slices.Concat([]string{
		"DEBIAN_FRONTEND=noninteractive", "APT_LISTBUGS_FRONTEND=none", "APT_LISTCHANGES_FRONTEND=none", "UCF_FORCE_CONFFOLD=1",
	}, env)}
	deadline := time.Now().Add(lockPatience)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 3*time.Second) {
		c.Stdin = strings.NewReader(input)
		out, err := h.Output(c)
		failure, failed := errors.AsType[*process.ExitError](err)
		if !failed {
			return out, err
		}
		if !isLockedOut(out) || time.Now().After(deadline) {
			failure.Program, failure.Stdout = args[0], withoutPreamble(out)
			return out, failure
		}
		if h.Progress != nil {
			h.Progress("waiting for the package manager's lock")
		}
		select {
		case <-time.After(pause):
		case <-h.Ctx.Done():
			return out, context.Cause(h.Ctx)
		}
	}
}

// withoutPreamble drops the lines with which apt begins every command.
func withoutPreamble(out string) string {
	for _, line := range []string{"Reading package lists...\n", "Building dependency tree...\n", "Reading state information...\n"} {
		out = strings.TrimPrefix(out, line)
	}
	return out
}

func isLockedOut(out string) bool {
	return strings.Contains(out, "E: Could not get lock") || strings.Contains(out, "locked by another process")
}

// runQuery runs a command for which one exit status besides 0 is an answer, and returns its standard output.
func runQuery(h *modules.Host, answer int, args ...string) (string, error) {
	out, err := h.Output(modules.Command{Args: args})
	if failure, failed := errors.AsType[*process.ExitError](err); failed && failure.Status == answer {
		err = nil
	}
	return out, err
}

// Preseed gives debconf answers, in the form that debconf-set-selections reads.
func Preseed(h *modules.Host, selections string) error {
	_, err := runChange(h, nil, selections, "debconf-set-selections")
	return err
}

// flagIf returns the flags if a condition holds.
func flagIf(condition bool, flags ...string) []string {
	if condition {
		return flags
	}
	return nil
}

// withOperands calls run with an operand for each item. A package manager knows
// a file by its ending, which a download may lack, so files are given as links.
func withOperands(items []item, ending string, spell func(item) string, run func(operands []string) error) error {
	folder, err := os.MkdirTemp("", "brine-packages-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	operands := make([]string, len(items))
	for i, each := range items {
		if operands[i] = spell(each); each.path != "" {
			operands[i] = filepath.Join(folder, strconv.Itoa(i)+ending)
			if err := os.Symlink(each.path, operands[i]); err != nil {
				return err
			}
		}
	}
	return run(operands)
}
