// Package testhost runs a test as root on a disposable copy of this host, with
// its own processes and a network of loopback alone. Users, packages and files
// that the test changes, and daemons that it starts, end with it. Only tests
// import it. It may import process.
package testhost

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"brine/internal/process"
)

// The test binary starts itself twice: as process 1, which builds the host, and then to run the test.
const (
	scratchVariable = "BRINE_TESTHOST_SCRATCH" // set for process 1
	insideVariable  = "BRINE_TESTHOST"         // set for the test
	cannotBuild     = 77                       // the exit status of process 1 on a system that refuses
)

// Run runs test on a new disposable host, where the checkout is read-only. It
// starts the calling test again there, so a test or subtest calls it once, and
// does nothing before that may not happen twice. On such a host it just calls test.
func Run(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		test(t)
		return
	}
	if os.Geteuid() != 0 {
		Skip(t, "needs root, to make a disposable host")
	}
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), binary, testFlags(t)...)
	cmd.Env = append(os.Environ(), scratchVariable+"="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
		Pdeathsig:  syscall.SIGKILL,
	}
	runtime.LockOSThread() // Pdeathsig comes when the starting thread ends
	defer runtime.UnlockOSThread()
	out, err := cmd.CombinedOutput()
	report(t, string(out), err)
}

func report(t *testing.T, out string, err error) {
	t.Helper()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && (!exited || exit.ExitCode() == cannotBuild):
		Skip(t, "cannot make a disposable host: "+err.Error()+" "+out)
	case err != nil:
		t.Fatalf("on the disposable host: %v\n%s", err, out)
	case strings.Contains(out, "--- SKIP: "+t.Name()+" ("):
		t.Skip(out)
	case !strings.Contains(out, "--- PASS: "+t.Name()+" ("):
		t.Fatalf("the test did not run on the disposable host:\n%s", out)
	}
	t.Log(out)
}

func testFlags(t *testing.T) []string {
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	flags := []string{"-test.v", "-test.run=" + strings.Join(levels, "/")}
	if deadline, limited := t.Deadline(); limited {
		// The inner test times out first, so that its stacks are shown.
		flags = append(flags, "-test.timeout="+(time.Until(deadline)*9/10).String())
	}
	if testing.Short() {
		flags = append(flags, "-test.short")
	}
	if dir := flag.Lookup("test.gocoverdir").Value.String(); dir != "" {
		flags = append(flags, coverageFlag+dir)
	}
	return flags
}

const coverageFlag = "-test.gocoverdir="

// Need skips the test unless these programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := (process.Scope{}).Which(program); err != nil {
			Skip(t, err.Error())
		}
	}
}

// Skip skips a test that this machine cannot run. With BRINE_TEST_ALL=1, as in CI, it fails the test instead.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("BRINE_TEST_ALL") == "1" {
		t.Fatalf("BRINE_TEST_ALL forbids skipping: %s", reason)
	}
	t.Skip(reason)
}

// Shell runs a script that must succeed, and returns its output without the last newline.
func Shell(t testing.TB, script string) string {
	t.Helper()
	out, err := process.Scope{}.Output(t.Context(), process.Command{Args: []string{"sh", "-ec", script}})
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return strings.TrimSuffix(out, "\n")
}

// Expect fails the test unless a script prints want.
func Expect(t testing.TB, script, want string) {
	t.Helper()
	if got := Shell(t, script); got != want {
		t.Errorf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}
