package synced

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func TestClaims(t *testing.T) {
	for _, c := range []struct {
		path, code string
		want       []string
	}{
		{"rack.py", "def size():\n    return 'big'\n", []string{"rack"}},
		{"wine.py", "__virtualname__ = \"rack\"\r\n", []string{"rack", "wine"}},
		{"wine.py", "def __virtual__():\n    return 'pkg' if x else (False, 'no good')\ndef f():\n    return 'g'\n", []string{"pkg", "wine"}},
		{"rack/__init__.py", "", []string{"rack"}},
		{"program", "__virtualname__ = 'other'", []string{"program"}},
		{"rack/part.py", "", nil},
		{"_shared.py", "", nil},
		{"fast.so", "", nil},
	} {
		if got := describe(c.path, []byte(c.code)).Claims; !slices.Equal(got, c.want) {
			t.Errorf("%s with %q claims %q", c.path, c.code, got)
		}
	}
}

// syncTree syncs a tree to the cache of h, and returns what changed and what the index then lists.
func syncTree(t *testing.T, h *modules.Host, files map[string]string) (changed, indexed []string) {
	t.Helper()
	tree := Tree{Files: moduletest.NewHost(t, moduletest.Setup{Tree: files}).Files, Envs: []string{"base"}}
	plan, err := tree.Plan(h.Config, Modules, func(string) bool { return true })
	if err == nil {
		err = plan.Apply(tree.Files)
	}
	index, indexErr := Modules.Index(h.Config)
	if err != nil || indexErr != nil {
		t.Fatal(err, indexErr)
	}
	for _, file := range index {
		indexed = append(indexed, file.Path)
	}
	return plan.Changed, indexed
}

func TestTheCopyFollowsTheTree(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{})
	files := map[string]string{"_modules/a.py": "1", "_modules/b/__init__.py": "", "_modules/README": "", "_modules/a.py~": ""}
	if changed, _ := syncTree(t, h, files); !slices.Equal(changed, []string{"modules.a", "modules.b.__init__"}) {
		t.Errorf("the first sync changed %q", changed)
	}
	_ = filepath.Walk(Root(h.Config), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others, %v", path, err)
		}
		return nil
	})
	if changed, _ := syncTree(t, h, files); changed != nil {
		t.Errorf("the second sync changed %q", changed)
	}
	moduletest.WriteFiles(t, Root(h.Config), map[string]string{"_modules/a.py": "tampered", "_modules/" + indexName: "{"})
	changed, indexed := syncTree(t, h, map[string]string{"_modules/a.py": "1"})
	if _, err := os.Stat(filepath.Join(Modules.Folder(h.Config), "b")); err == nil || len(changed) != 1 || !slices.Equal(indexed, []string{"a.py"}) {
		t.Errorf("the third sync changed %q, indexed %q, and left b: %v", changed, indexed, err == nil)
	}
	if _, indexed := syncTree(t, h, nil); indexed != nil {
		t.Errorf("an empty tree left %q", indexed)
	}
}

func TestCleaningCanBeSwitchedOff(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{Settings: value.MapOf("clean_dynamic_modules", false)})
	syncTree(t, h, map[string]string{"_modules/a.py": ""})
	if _, indexed := syncTree(t, h, map[string]string{"_modules/b.py": ""}); !slices.Equal(indexed, []string{"a.py", "b.py"}) {
		t.Errorf("the index lists %q", indexed)
	}
}

func TestATreeWithoutCodeIsNeverListed(t *testing.T) {
	h := moduletest.NewHost(t, moduletest.Setup{Tree: map[string]string{"top.sls": ""}})
	plan, err := Tree{Files: h.Files, Envs: []string{"base"}}.Plan(h.Config, Modules, nil)
	if err != nil || plan.Apply(h.Files) != nil {
		t.Fatal(err)
	}
	want := []fileserver.File{{Ref: fileserver.Ref{Env: "base", Path: "_modules"}}}
	if _, err := os.Stat(Root(h.Config)); err == nil || len(h.Files.Reads().Listings) > 0 || !slices.Equal(h.Files.Reads().Files, want) {
		t.Errorf("it read %v, and made a folder: %v", h.Files.Reads(), err == nil)
	}
}
