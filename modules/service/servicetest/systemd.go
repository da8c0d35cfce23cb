// Package servicetest runs a test under a real systemd. Only tests import it. It may import testhost.
package servicetest

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"brine/internal/testhost"
)

const insideVariable = "BRINE_TEST_SYSTEMD"

// stripHost leaves the disposable host no unit but a few empty targets, so that nothing of the real host's starts.
const stripHost = `
rm -rf /etc/systemd/system/* /etc/systemd/system-generators /etc/systemd/system.conf* /lib/systemd/system/* /etc/init.d/* /etc/rc?.d/*
find /lib/systemd/system-generators -mindepth 1 ! -name systemd-sysv-generator -delete
for target in sysinit basic multi-user; do printf '[Unit]\nDefaultDependencies=no\n' >/lib/systemd/system/$target.target; done`

// boot runs as process 1. Its systemd sees only its own cgroup, and can neither set kernel settings nor reach the hardware.
const boot = `
umount /run/cgroups
mount -t proc proc /proc
mount --bind -o ro /proc/sys /proc/sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
exec env -i container=brine-test setpriv --bounding-set=-sys_boot,-sys_module,-sys_time,-sys_rawio,-sys_tty_config,-mknod,-audit_control,-syslog \
  /lib/systemd/systemd --unit=multi-user.target --default-standard-output=null --log-target=null`

// UnderSystemd runs test on a disposable host whose process 1 is systemd. As for
// testhost.Run, the calling test does nothing before that may not happen again.
func UnderSystemd(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		test(t)
		return
	}
	testhost.Need(t, "/lib/systemd/systemd", "unshare", "nsenter", "setpriv")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, stripHost)
		cgroup := newCgroup(t)
		systemd := exec.Command("unshare", "--cgroup", "--mount", "sh", "-ec", boot)
		systemd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID, UseCgroupFD: true, CgroupFD: cgroup}
		systemd.Stderr = os.Stderr
		if err := systemd.Start(); err != nil {
			t.Fatal(err)
		}
		defer systemd.Wait()         //nolint:errcheck // it is killed
		defer systemd.Process.Kill() //nolint:errcheck // and with it every process in its namespace

		enter := []string{"--target", strconv.Itoa(systemd.Process.Pid), "--pid", "--mount", "--cgroup", "--root", "--wd", "--"}
		Eventually(t, "systemd has booted", func() bool {
			_, err := os.Stat("/run/systemd/private")
			return err == nil && exec.Command("nsenter", append(enter, "systemctl", "is-active", "multi-user.target")...).Run() == nil
		})
		inner := exec.Command("nsenter", append(enter, os.Args...)...)
		inner.Env = append(os.Environ(), insideVariable+"=1")
		inner.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: cgroup}
		if out, err := inner.CombinedOutput(); err != nil {
			t.Fatalf("under systemd: %v\n%s", err, out)
		}
	})
}

// newCgroup makes a cgroup that goes when the test ends, and returns its descriptor.
func newCgroup(t *testing.T) int {
	// Outside a cgroup namespace of its own, this mount would reset the real host's options for the hierarchy.
	if out, err := exec.Command("unshare", "--cgroup", "mount", "--mkdir", "-t", "cgroup2", "cgroup2", "/run/cgroups").CombinedOutput(); err != nil {
		testhost.Skip(t, "needs cgroup2: "+string(out))
	}
	path, err := os.MkdirTemp("/run/cgroups", "brine-test-")
	if err != nil {
		testhost.Skip(t, "cannot make a cgroup: "+err.Error())
	}
	t.Cleanup(func() { Eventually(t, "the cgroup is removed", func() bool { return removeCgroup(path) == nil }) })
	folder, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { folder.Close() })
	return int(folder.Fd())
}

func removeCgroup(top string) error {
	var folders []string
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, path)
		}
		return err
	})
	for _, folder := range slices.Backward(folders) {
		err = errors.Join(err, os.Remove(folder))
	}
	return err
}

// Eventually waits up to a minute for a condition.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}
