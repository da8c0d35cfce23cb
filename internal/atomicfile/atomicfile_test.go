package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"golang.org/x/sys/unix"

	"brine/internal/atomicfile"
	"brine/internal/testhost"
)

func oldFile(t *testing.T, dir string) string {
	t.Helper()
	path := filepath.Join(dir, "file")
	if err := atomicfile.Write(path, []byte("old"), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

// expect also checks that the file is alone in its folder.
func expect(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(data) != content || info.Mode() != mode || len(entries) != 1 {
		t.Errorf("got %.20q with mode %v among %v; want %q with %v", data, info.Mode(), entries, content, mode)
	}
}

func replace(t *testing.T, path string, o atomicfile.Options) {
	t.Helper()
	if err := atomicfile.Replace(path, strings.NewReader("new"), o); err != nil {
		t.Fatal(err)
	}
}

func TestFailureLeavesTheOldFileAlone(t *testing.T) {
	path, fault := oldFile(t, t.TempDir()), errors.New("fault")
	refuse := func(staged string) error {
		if data, _ := os.ReadFile(staged); string(data) != "new" || filepath.Ext(staged) != ".conf" {
			t.Errorf("the check found %q at %s", data, staged)
		}
		return fault
	}
	for _, err := range []error{
		atomicfile.Replace(path, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(fault)), atomicfile.Options{}),
		atomicfile.Replace(path, strings.NewReader("new"), atomicfile.Options{Check: refuse, Suffix: ".conf"}),
	} {
		if !errors.Is(err, fault) {
			t.Errorf("got %v", err)
		}
	}
	expect(t, path, "old", 0o640)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestContentIsPrivateWhileItIsWritten(t *testing.T) {
	dir := t.TempDir()
	err := atomicfile.Replace(filepath.Join(dir, "file"), readerFunc(func([]byte) (int, error) {
		entries, _ := os.ReadDir(dir)
		if info, _ := entries[0].Info(); info.Mode() != 0o600 {
			t.Errorf("the staged file has the mode %v", info.Mode())
		}
		return 0, io.EOF
	}), atomicfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, filepath.Join(dir, "file"), "", 0o644)
}

func TestWritesThroughALink(t *testing.T) {
	path, link := oldFile(t, t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(path, link); err != nil {
		t.Fatal(err)
	}
	replace(t, link, atomicfile.Options{})
	expect(t, path, "new", 0o640)
}

func TestRefusesAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := atomicfile.Write(path, nil, 0o600); err == nil || err.Error() != "write "+path+": it is not a regular file" {
		t.Errorf("got %v", err)
	}
}

// acl lets the user with uid 1 read, and has the mode 0640.
const acl = "\x02\x00\x00\x00" + "\x01\x00\x06\x00\xff\xff\xff\xff" + "\x02\x00\x04\x00\x01\x00\x00\x00" +
	"\x04\x00\x00\x00\xff\xff\xff\xff" + "\x10\x00\x04\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"

func setAttr(t *testing.T, path, name, data string) {
	t.Helper()
	if err := unix.Setxattr(path, name, []byte(data), 0); err != nil {
		t.Skipf("the temporary folder takes no %s: %v", name, err)
	}
}

func attr(path, name string) string {
	buffer := make([]byte, 100)
	size, _ := unix.Getxattr(path, name, buffer)
	return string(buffer[:max(size, 0)])
}

func TestKeepsExtendedAttributes(t *testing.T) {
	path := oldFile(t, t.TempDir())
	setAttr(t, path, "user.note", "kept")
	setAttr(t, path, "system.posix_acl_access", acl)
	replace(t, path, atomicfile.Options{})
	expect(t, path, "new", 0o640)
	if note, got := attr(path, "user.note"), attr(path, "system.posix_acl_access"); note != "kept" || got != acl {
		t.Errorf("got the note %q and the ACL %q", note, got)
	}
}

func TestGainsNoACLFromItsFolder(t *testing.T) {
	path := oldFile(t, t.TempDir())
	setAttr(t, filepath.Dir(path), "system.posix_acl_default", acl)
	replace(t, path, atomicfile.Options{})
	if got := attr(path, "system.posix_acl_access"); got != "" {
		t.Errorf("got the ACL %q", got)
	}
}

func TestKeepsOwnerAndSetuid(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		path := oldFile(t, t.TempDir())
		testhost.Shell(t, "chown 1:2 "+path+" && chmod 4750 "+path)
		replace(t, path, atomicfile.Options{GID: new(3)})
		if got := testhost.Shell(t, "stat -c '%u:%g %a' "+path); got != "1:3 4750" {
			t.Errorf("got %s", got)
		}
	})
}

func TestFullDiskAndBindMount(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mkdir /small /bound && mount -t tmpfs -o size=64k tmpfs /small")
		path, bound := oldFile(t, "/small"), oldFile(t, "/bound")
		testhost.Shell(t, "mount --bind "+path+" "+bound)
		for _, target := range []string{path, bound} {
			if err := atomicfile.Write(target, make([]byte, 1<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("%s: got %v", target, err)
			}
			expect(t, target, "old", 0o640)
		}
		if err := atomicfile.Write(bound, []byte("n"), 0o600); err != nil {
			t.Fatal(err)
		}
		expect(t, path, "n", 0o600)
		expect(t, bound, "n", 0o600)
	})
}
