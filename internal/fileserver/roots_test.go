package fileserver_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"brine/internal/config"
	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func serve(t *testing.T, files map[string]string, settings ...any) (string, *fileserver.Roots) {
	t.Helper()
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, files)
	folders := value.MapOf("__env__", []string{dir + "/envs/__env__"}, "base", []string{dir + "/first", dir + "/formulas/*"})
	roots, err := fileserver.NewRoots(config.New(config.Master, value.MapOf(append(settings, "file_roots", folders)...)), "file_roots")
	if err != nil {
		t.Fatal(err)
	}
	return dir, roots
}

func base(path string) fileserver.Ref { return fileserver.Ref{Env: "base", Path: path} }

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestWhatIsServed(t *testing.T) {
	dir, roots := serve(t, map[string]string{
		"first/a": "first", "formulas/x/a": "second", "formulas/x/d/b": "b", "first/.git/config": "hidden", "first/a.swp": "hidden",
		"envs/dev/a": "dev", "outside": "outside",
	}, "file_ignore_regex", `/\.git($|/)`, "file_ignore_glob", "*.swp")
	must(t, os.Symlink("..", dir+"/formulas/x/d/up"))
	view := fileserver.NewView(t.Context(), roots)
	for ref, want := range map[fileserver.Ref]string{
		base("a"): "first", base("d/b"): "b", {Env: "dev", Path: "a"}: "dev",
		base("../outside"): "", base(dir + "/outside"): "", {Env: "..", Path: "outside"}: "", base("d"): "", base("a/b"): "",
		base(".git/config"): "", base("d/../a.swp"): "", base("a\x00"): "",
	} {
		if got, err := view.Read(ref); got != want || (want == "") != errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q gave %q, %v", ref, got, err)
		}
	}
	listing, err := view.List(base(""))
	if err != nil || !slices.Equal(listing.Files, []string{"a", "d/b"}) || listing.Links["d/up"] != ".." {
		t.Errorf("the listing is %v, %v", listing, err)
	}
}

func TestLinksOutOfTheTreeCanBeRefused(t *testing.T) {
	for follow, want := range map[bool]string{true: "outside", false: ""} {
		dir, roots := serve(t, map[string]string{"first/a": "", "outside": "outside"}, "fileserver_followsymlinks", follow)
		must(t, os.Symlink("../outside", dir+"/first/link"))
		if got, _ := fileserver.NewView(t.Context(), roots).Read(base("link")); got != want {
			t.Errorf("with fileserver_followsymlinks %v, the link gave %q", follow, got)
		}
	}
}

func TestAJobKeepsOneVersionAndTheNextSeesTheEdit(t *testing.T) {
	dir, roots := serve(t, map[string]string{"first/read": "old", "first/seen": "old"})
	time.Sleep(100 * time.Millisecond) // only a file that has settled gets its hash cached
	job := fileserver.NewView(t.Context(), roots)
	_, readErr := job.Read(base("read"))
	seen, statErr := job.Stat(base("seen"))
	must(t, readErr, statErr)
	for _, name := range []string{"read", "seen"} {
		path := filepath.Join(dir, "first", name)
		info, err := os.Stat(path)
		must(t, err, os.WriteFile(path, []byte("new"), 0o644), os.Chtimes(path, info.ModTime(), info.ModTime()))
	}

	if text, err := job.Read(base("read")); text != "old" || err != nil {
		t.Errorf("the job now reads %q, %v", text, err)
	}
	content, err := job.Open(seen)
	must(t, err)
	defer content.Close()
	if _, err := io.ReadAll(content); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("reading another version gave %v", err)
	}
	next := fileserver.NewView(t.Context(), roots)
	if text, _ := next.Read(base("read")); text != "new" || next.Confirms(job.Reads()) || !next.Confirms(next.Reads()) {
		t.Errorf("the next job reads %q", text)
	}
}

func TestANewFileOutdatesWhatMissedIt(t *testing.T) {
	dir, roots := serve(t, nil)
	job := fileserver.NewView(t.Context(), roots)
	_, _ = job.Stat(base("a"))
	moduletest.WriteFiles(t, dir, map[string]string{"formulas/new/a": ""})
	if fileserver.NewView(t.Context(), roots).Confirms(job.Reads()) {
		t.Error("a file in a new root went unnoticed")
	}
}
