package testhost

import (
	"fmt"
	"os"
	"syscall"
)

// Process 1 takes over before any test or TestMain can touch the real host.
func init() {
	scratch := os.Getenv(scratchVariable)
	if scratch == "" || os.Getpid() != 1 {
		return
	}
	if err := enterHost(scratch); err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(cannotBuild)
	}
	status, err := superviseTest()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	syscall.Exit(status) // unlike os.Exit, this writes no coverage data
}

// superviseTest runs the test, and reaps every orphan until it ends.
func superviseTest() (status int, err error) {
	os.Unsetenv(scratchVariable)
	env := append(os.Environ(), insideVariable+"=1")
	test, err := syscall.ForkExec(os.Args[0], os.Args, &syscall.ProcAttr{Env: env, Files: []uintptr{0, 1, 2}})
	for err == nil || err == syscall.EINTR {
		var ended syscall.WaitStatus
		var pid int
		if pid, err = syscall.Wait4(-1, &ended, 0, nil); pid == test {
			if ended.ExitStatus() == 0 {
				return 0, nil
			}
			return 1, nil
		}
	}
	return 1, fmt.Errorf("running the test: %w", err)
}
