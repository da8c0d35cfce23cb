package statetest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSnapshotSeesEveryKindOfWrite(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for _, write := range []func() error{
		func() error { return os.WriteFile(path, []byte("a"), 0o644) },
		func() error { return os.WriteFile(path, []byte("b"), 0o644) },
		func() error { return os.Chmod(path, 0o600) },
		func() error { return os.Remove(path) },
		func() error { return os.Symlink("target", path) },
	} {
		before := snapshot(t, []string{dir})
		if _, differs := before.difference(snapshot(t, []string{dir})); differs {
			t.Error("two snapshots of one disk differ")
		}
		if err := write(); err != nil {
			t.Fatal(err)
		}
		if changed, _ := before.difference(snapshot(t, []string{dir})); changed != path {
			t.Errorf("the difference is at %q", changed)
		}
	}
}
