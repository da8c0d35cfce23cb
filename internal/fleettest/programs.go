// Package fleettest runs the real programs for tests: a master and minions as
// processes, below a temporary folder and on free loopback ports, without root.
package fleettest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// BinVariable names a folder that holds the programs, under Salt's names too.
// Main sets it, so that a test that re-executes itself does not build them again.
const BinVariable = "BRINE_TEST_BIN"

// Bin returns that folder.
func Bin() string { return os.Getenv(BinVariable) }

// Main builds the programs and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	if Bin() != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "brine-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	command := exec.Command("go", "build", "-ldflags=-s -w", "-o", dir)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		command.Args = append(command.Args, "-race")
	}
	command.Args = append(command.Args, "brine/cmd/master", "brine/cmd/minion", "brine/cmd/ctl")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the programs: %w\n%s", err, output)
	}
	for name, program := range map[string]string{
		"salt-master": "master", "salt-minion": "minion", "salt-call": "minion", "salt": "ctl", "salt-key": "ctl", "salt-run": "ctl", "salt-cp": "ctl",
	} {
		if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	if err := os.Chmod(dir, 0o755); err != nil { // some tests run the programs as other users
		return err
	}
	return os.Setenv(BinVariable, dir)
}
