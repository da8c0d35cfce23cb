//go:build !race

package install_test

import (
	"os"
	"path/filepath"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/testhost"
)

func TestGoInstallFromAClone(t *testing.T) {
	testhost.Need(t, "git")
	if _, err := os.Stat("../../.git"); err != nil {
		t.Skip("this copy of the source is not a git repository")
	}
	t.Setenv("CLONE", filepath.Join(t.TempDir(), "brine"))
	testhost.Shell(t, `
git clone -q "file://$(cd ../.. && pwd)" "$CLONE"
GOBIN=$BRINE_TEST_BIN go install -C "$CLONE" ./cmd/...
rm -rf "$CLONE"`)
	t.Chdir(t.TempDir())
	prints(t, `"$BRINE_TEST_BIN/ctl" demo`, "The fleet is stopped")

	fleet, err := fleettest.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := fleet.Up("web1", "db1"); err != nil {
		t.Error(err)
	}
	if err := fleet.Close(); err != nil {
		t.Error(err)
	}
}
