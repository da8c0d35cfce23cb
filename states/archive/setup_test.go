package archive_test

import (
	"archive/tar"
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

// A site is a temporary folder, for which @ stands. It holds the tree app, and states unpack into out.
type site string

func newSite(t *testing.T) site {
	t.Helper()
	s := site(t.TempDir())
	s.run(t, "mkdir -p out app/bin; echo text >app/README; echo run >app/bin/run; chmod 750 app/bin/run; ln -s bin/run app/start; ln app/README app/same")
	return s
}

// run returns the words that a script prints.
func (s site) run(t *testing.T, script string) string {
	t.Helper()
	return strings.Join(strings.Fields(testhost.Shell(t, "umask 022; cd "+string(s)+"\n"+script)), " ")
}

func (s site) expect(t *testing.T, script, want string) {
	t.Helper()
	if got := s.run(t, script); got != want {
		t.Errorf("%s\ngot  %s\nwant %s", script, got, want)
	}
}

// state returns the case of one archive.extracted. All cases of a site share a cache.
func (s site) state(args string) statetest.Case {
	return statetest.Case{
		SLS:     strings.ReplaceAll("x: {archive.extracted: [name: @/out/to, "+args+"]}", "@", string(s)),
		Folders: []string{filepath.Join(string(s), "out")}, Settings: value.MapOf("cachedir", filepath.Join(string(s), "cache")),
	}
}

func refused(t *testing.T, results statetest.Results, comment string) {
	t.Helper()
	if r := results[0]; !r.Failed || r.Changed() || !strings.Contains(r.Comment, comment) {
		t.Errorf("got %s; want a failure with %q", r, comment)
	}
}

// tarOf returns a tar file whose regular files are empty.
func tarOf(t *testing.T, headers ...tar.Header) string {
	t.Helper()
	var content bytes.Buffer
	members := tar.NewWriter(&content)
	for _, header := range headers {
		header.Mode |= 0o755
		if err := members.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
	}
	if err := members.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}
