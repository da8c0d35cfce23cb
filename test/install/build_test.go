//go:build !race

// Package install_test installs Brine as users do, on disposable hosts, and runs it there.
// The programs are built without the race detector, so a run with it leaves these tests out.
package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/testhost"
)

// builtHere is false on a disposable host, which is shown the folder that fleettest.Bin names.
var builtHere = fleettest.Bin() == ""

func TestMain(m *testing.M) {
	if builtHere {
		dir, err := os.MkdirTemp("", "brine-install-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		os.Setenv(fleettest.BinVariable, dir)
	}
	m.Run()
}

// makePackages writes two releases, into the folders 1 and 2. Without flags, they share the build cache with the other tests.
var makePackages = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("sh", "-ec", `
make -C ../.. packages ARCHES=$0 BUILDFLAGS= DIST="$BRINE_TEST_BIN/1"
make -C ../.. packages ARCHES=$0 BUILDFLAGS= DIST="$BRINE_TEST_BIN/2" RELEASE=2 FORMATS='deb rpm'`, runtime.GOARCH).CombinedOutput()
})

func needPackages(t *testing.T, programs ...string) {
	t.Helper()
	if os.Geteuid() != 0 {
		testhost.Skip(t, "needs root, to install packages on a disposable host")
	}
	testhost.Need(t, append(programs, "make")...)
	if builtHere {
		if out, err := makePackages(); err != nil {
			t.Fatalf("make packages: %v\n%s", err, out)
		}
	}
}

// leaveCheckout makes a disposable host one that has no source of Brine.
func leaveCheckout(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("/")
	t.Setenv("CHECKOUT", checkout)
	testhost.Shell(t, `mount -t tmpfs tmpfs "$CHECKOUT"`)
}

// prints fails the test unless a script's output holds a text.
func prints(t *testing.T, script, want string) {
	t.Helper()
	if got := testhost.Shell(t, script); !strings.Contains(got, want) {
		t.Errorf("%s printed\n%s\nwhich lacks %q", script, got, want)
	}
}

// succeeds waits until a script does.
func succeeds(t *testing.T, script string) {
	t.Helper()
	var out []byte
	if fleettest.Eventually(func() (err error) {
		out, err = exec.Command("sh", "-ec", script).CombinedOutput()
		return err
	}) != nil {
		t.Fatalf("%s never succeeded:\n%s", script, out)
	}
}
