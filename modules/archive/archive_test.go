package archive

import (
	"os"
	"path/filepath"
	"testing"

	"brine/internal/function"
	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
)

func TestFunctions(t *testing.T) {
	testhost.Need(t, "tar", "gzip")
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	moduletest.WriteFiles(t, dir, map[string]string{"app/a": "one", "app/bin/b": "two", "--help": ""})
	h := moduletest.NewHost(t, moduletest.Setup{Functions: [][]*modules.Func{Functions()}})
	for _, c := range []struct {
		name, want string
		args       function.Args
	}{
		{"zip", "['app/a', 'app/bin/', 'app/bin/b']", function.Keywords("zip_file", in("a.zip"), "sources", "app/*", "cwd", dir)},
		{"is_encrypted", "False", function.Positional(in("a.zip"))},
		{"list", "['a', 'bin/', 'bin/b']", function.Keywords("name", in("a.zip"), "strip_components", 1)},
		{"unzip", "['app/bin/b']", function.Keywords("zip_file", in("a.zip"), "dest", in("out"), "excludes", "app/a", "options", "-qj")},
		{"tar", "['--help', 'app/a']", function.Keywords("options", "cvf", "tarfile", "a.tar", "sources", "--help, app/a", "cwd", dir)},
		{"gzip", "[]", function.Positional(in("a.tar"))},
		{"list", "{'dirs': [], 'files': ['--help', 'app/a'], 'links': [], 'top_level_dirs': ['app/'], 'top_level_files': ['--help'], 'top_level_links': []}",
			function.Keywords("name", in("a.tar.gz"), "verbose", true)},
		{"gunzip", "[]", function.Keywords("gzipfile", in("a.tar.gz"))},
	} {
		if got, err := h.Call("archive."+c.name, c.args); err != nil || value.Repr(got) != c.want {
			t.Errorf("%s gave %s, %v; want %s", c.name, value.Repr(got), err, c.want)
		}
	}
	if got, err := os.ReadFile(in("out/b")); string(got) != "two" {
		t.Errorf("out/b holds %q, %v", got, err)
	}
}
