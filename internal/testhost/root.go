package testhost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// builder makes the host's root. After its first error it does nothing more.
type builder struct {
	root string
	err  error
}

// enterHost turns the new namespaces of process 1 into a host, with its changes kept in memory at scratch.
func enterHost(scratch string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	b := &builder{}
	b.mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	b.mount("tmpfs", scratch, "tmpfs", 0, "")
	b.folder(scratch+"/upper", 0o755)
	b.folder(scratch+"/work", 0o755)
	b.mount("overlay", scratch+"/root", "overlay", 0, fmt.Sprintf("lowerdir=/,upperdir=%s/upper,workdir=%[1]s/work", scratch))
	b.root = scratch + "/root"
	b.kernelFolders()
	b.devices()
	b.network()
	b.testFolders(dir)
	// Moving the root as well lets programs on the host make namespaces of their own.
	b.do("entering the root", func() error { return os.Chdir(b.root) })
	b.do("moving the root", func() error { return unix.Mount(".", "/", "", unix.MS_MOVE, "") })
	b.do("changing the root", func() error { return unix.Chroot(".") })
	b.do("entering the test's folder", func() error { return os.Chdir(dir) })
	return b.err
}

func (b *builder) kernelFolders() {
	b.mount("proc", "/proc", "proc", 0, "")
	// Kernel settings belong to the real host, except those of the network.
	b.bind(b.root+"/proc/sys", "/proc/sys")
	b.bind(b.root+"/proc/sys/net", "/proc/sys/net")
	b.readOnly("/proc/sys")
	b.mount("sysfs", "/sys", "sysfs", unix.MS_RDONLY, "")
	b.mount("tmpfs", "/run", "tmpfs", 0, "mode=755")
	b.folder("/run/lock", os.ModeSticky|0o777)
}

func (b *builder) devices() {
	b.mount("tmpfs", "/dev", "tmpfs", 0, "mode=755")
	b.mount("tmpfs", "/dev/shm", "tmpfs", 0, "mode=1777")
	b.mount("devpts", "/dev/pts", "devpts", 0, "newinstance,ptmxmode=666")
	defer unix.Umask(unix.Umask(0))
	for name, number := range map[string][2]uint32{"null": {1, 3}, "zero": {1, 5}, "full": {1, 7}, "random": {1, 8}, "urandom": {1, 9}, "tty": {5, 0}} {
		b.do("making /dev/"+name, func() error {
			return unix.Mknod(b.root+"/dev/"+name, unix.S_IFCHR|0o666, int(unix.Mkdev(number[0], number[1])))
		})
	}
	for name, target := range map[string]string{"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"} {
		b.do("making /dev/"+name, func() error { return os.Symlink(target, b.root+"/dev/"+name) })
	}
}

func (b *builder) network() {
	b.do("naming the host", func() error { return unix.Sethostname([]byte("testhost")) })
	b.do("starting loopback", startLoopback)
	b.file("/etc/hosts", "127.0.0.1 localhost testhost salt\n::1 localhost\n")
	b.file("/etc/resolv.conf", "")
}

func startLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// testFolders shows what the test needs, which may lie on file systems that the copy of / leaves out.
func (b *builder) testFolders(dir string) {
	for _, temp := range []string{"/tmp", os.TempDir(), os.Getenv("GOTMPDIR")} {
		if temp != "" {
			b.folder(temp, os.ModeSticky|0o777)
		}
	}
	for _, path := range []string{checkout(dir), os.Args[0], os.Getenv("BRINE_TEST_BIN")} {
		if path != "" {
			b.bind(path, path)
			b.readOnly(path)
		}
	}
	for _, arg := range os.Args {
		if coverage, ok := strings.CutPrefix(arg, coverageFlag); ok {
			b.bind(coverage, coverage)
		}
	}
}

// checkout returns the folder of the Go module that dir is in, or else dir.
func checkout(dir string) string {
	for above := dir; above != "/"; above = filepath.Dir(above) {
		if _, err := os.Stat(above + "/go.mod"); err == nil {
			return above
		}
	}
	return dir
}

func (b *builder) do(what string, step func() error) {
	if b.err != nil {
		return
	}
	if err := step(); err != nil {
		b.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (b *builder) folder(path string, mode os.FileMode) {
	b.do("making "+path, func() error { return os.MkdirAll(b.root+path, 0o755) })
	b.do("making "+path, func() error { return os.Chmod(b.root+path, mode) })
}

// file replaces what is there, which may be a link to the real host's file.
func (b *builder) file(path, content string) {
	b.do("making "+path, func() error { return os.MkdirAll(filepath.Dir(b.root+path), 0o755) })
	b.do("replacing "+path, func() error { return os.RemoveAll(b.root + path) })
	b.do("writing "+path, func() error { return os.WriteFile(b.root+path, []byte(content), 0o644) })
}

func (b *builder) mount(source, target, kind string, flags uintptr, options string) {
	if _, err := os.Stat(b.root + target); err != nil {
		b.folder(target, 0o755)
	}
	b.do("mounting "+target, func() error { return unix.Mount(source, b.root+target, kind, flags, options) })
}

func (b *builder) bind(source, target string) {
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		b.file(target, "")
	}
	b.mount(source, target, "", unix.MS_BIND, "")
}

func (b *builder) readOnly(target string) {
	b.mount("", target, "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY, "")
}
