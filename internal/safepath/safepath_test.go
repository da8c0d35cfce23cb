package safepath

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestResolveGoesWhereTheKernelDoes(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	err := os.MkdirAll(top+"/a/b", 0o755)
	for link, target := range map[string]string{"deep": "a/b", "a/up": "../deep", "dangling": top + "/deep/new", "loop": "loop"} {
		err = errors.Join(err, os.Symlink(target, top+"/"+link))
	}
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/deep/..": "/a", "/a/up/./": "/a/b", "/dangling/more": "/a/b/new/more"} {
		if got, err := Resolve(top + path); got != top+want || err != nil {
			t.Errorf("%s leads to %s, not %s: %v", path, got, want, err)
		}
	}
	if _, err := OpenFolder(top + "/loop"); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a loop gave %v", err)
	}
	if _, err := statWithoutLinks(top + "/deep"); err == nil {
		t.Error("a link that appeared after the walk was followed")
	}
}
