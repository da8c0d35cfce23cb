// Package cli_test runs the transcripts in testdata against the real programs, with fleettest.ScriptCommands.
package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"brine/internal/fleettest"
)

func TestMain(m *testing.M) { fleettest.Main(m) }

func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: testdata, Cmds: fleettest.ScriptCommands, Setup: func(env *testscript.Env) error {
		env.Setenv("TESTDATA", testdata)
		return fleettest.SetUpScript(env)
	}})
}
