package archive_test

import (
	"archive/tar"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

func TestFormats(t *testing.T) {
	for name, c := range map[string]struct{ program, pack, args string }{
		"a.tar":      {"tar", "tar -cf a.tar app", ""},
		"a.tgz":      {"gzip", "tar -czf a.tgz app", ""},
		"a.tar.bz2":  {"bzip2", "tar -cjf a.tar.bz2 app", ""},
		"a.tar.xz":   {"xz", "tar -cJf a.tar.xz app", "options: J"},
		"a.tar.lzma": {"xz", "tar -c app | xz -F lzma >a.tar.lzma", ""},
		"unnamed":    {"zstd", "tar --zstd -cf unnamed app", "archive_format: tar"},
		"a.zip":      {"zip", "zip -qry a.zip app", ""},
		"secret.zip": {"zip", "seq 999 >app/long; zip -qry -P sesame secret.zip app", "password: sesame"},
	} {
		t.Run(name, func(t *testing.T) {
			testhost.Need(t, c.program)
			s := newSite(t)
			s.run(t, c.pack)
			state := s.state("source: @/" + name + ", " + c.args)
			state.Drift = func(t *testing.T) { s.run(t, "rm out/to/app/bin/run") }
			state.Verify = func(t *testing.T) {
				s.expect(t, "diff -r --no-dereference app out/to/app; stat -c %a out/to/app/bin/run", "750")
			}
			statetest.Check(t, state)
		})
	}
}

func TestOptions(t *testing.T) {
	for options, want := range map[string]string{
		"--strip-components=1":                "README bin bin/run same start",
		"xzf --strip 2":                       "run",
		"--exclude bin --exclude='s*'":        "app app/README",
		"--wildcards --strip=1 \\\"*/bin\\\"": "bin bin/run",
	} {
		s := newSite(t)
		s.run(t, "tar --sort=name -czf a.tgz app")
		statetest.Check(t, s.state(`source: @/a.tgz, enforce_toplevel: False, options: "`+options+`"`))
		s.expect(t, "find out/to -mindepth 1 -printf '%P\n' | LC_ALL=C sort", want)
	}
}

func TestWhatIsInTheWay(t *testing.T) {
	for args, want := range map[string]string{"force: True": "app/extra other", "clean: True": "other", "clean_parent: True": ""} {
		s := newSite(t)
		s.run(t, "tar -cf a.tar app; mkdir -p elsewhere/run out/to/app; touch out/to/other out/to/app/extra; ln -s $PWD/elsewhere out/to/app/bin")
		refused(t, statetest.Apply(t, s.state("source: @/a.tar")), "incorrect type")
		statetest.Check(t, s.state("source: @/a.tar, "+args))
		s.expect(t, "test -d elsewhere/run && cd out/to && test -f app/bin/run && { ls app/extra other 2>/dev/null || true; }", want)
	}
}

func TestRefusals(t *testing.T) {
	testhost.Need(t, "zip")
	s := newSite(t)
	s.run(t, "tar -czf a.tgz app; head -c -4 a.tgz >cut.tgz; tar -C app -cf flat.tar README; zip -qr -P sesame e.zip app")
	for comment, args := range map[string]string{
		"not a whole tar file":         "source: @/cut.tgz",
		"single top-level directory":   "source: @/flat.tar",
		"password-protected":           "source: @/e.zip",
		"password is wrong":            "source: @/e.zip, password: barley",
		"does not match":               "source: @/a.tgz, source_hash: md5=" + strings.Repeat("a", 32),
		"--transform is not supported": "source: @/a.tgz, options: --transform=s/a/b/",
		"Invalid archive_format":       "source: @/a.tgz, archive_format: rar",
		"must be within":               "source: @/a.tgz, enforce_ownership_on: @",
		"No files were extracted":      "source: @/a.tgz, options: --strip=9",
	} {
		refused(t, statetest.DryRun(t, s.state(args)), comment)
		refused(t, statetest.Apply(t, s.state(args)), comment)
	}
	s.expect(t, "ls out", "")
}

func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	s := newSite(t)
	link := func(kind byte, target string) tar.Header {
		return tar.Header{Name: "link", Typeflag: kind, Linkname: target}
	}
	for _, headers := range [][]tar.Header{
		{{Name: "../escaped"}},
		{{Name: "a/../../escaped"}},
		{{Name: string(s) + "/out/escaped"}},
		{link(tar.TypeSymlink, ".."), {Name: "link/escaped"}},
		{link(tar.TypeSymlink, string(s)+"/out"), {Name: "link/escaped"}},
		{link(tar.TypeSymlink, "../../app"), {Name: "link", Typeflag: tar.TypeDir, Mode: 0o777}},
		{link(tar.TypeLink, "../../app/README")},
		{link(tar.TypeLink, string(s)+"/app/README")},
		{{Name: "pipe", Typeflag: tar.TypeFifo}},
	} {
		moduletest.WriteFiles(t, string(s), map[string]string{"a.tar": tarOf(t, headers...)})
		refused(t, statetest.Apply(t, s.state("source: @/a.tar, enforce_toplevel: False")), "extract")
		s.expect(t, "ls out; stat -c %a app; stat -c %h app/README", "755 2")
	}
	moduletest.WriteFiles(t, string(s), map[string]string{"a.tar": tarOf(t, link(tar.TypeSymlink, "../../app/README"), tar.Header{Name: "link"})})
	statetest.Apply(t, s.state("source: @/a.tar, enforce_toplevel: False"))
	s.expect(t, "cat app/README; stat -c %F out/to/link", "text regular empty file")
}

func TestOneDownloadForEachVersion(t *testing.T) {
	s := newSite(t)
	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		http.ServeFile(w, r, string(s)+"/a.tgz")
	}))
	defer server.Close()
	publish := func(version string) string {
		digest := s.run(t, "echo "+version+" >app/README; tar -czf a.tgz app; sha256sum <a.tgz | cut -c-64")
		return fmt.Sprintf("source: '%s/a.tgz', source_hash: sha256=%s, keep_source: False, ", server.URL, digest)
	}
	step := func(args string, wantDownloads int32, want string) {
		t.Helper()
		if r := statetest.Apply(t, s.state(args))[0]; r.Failed || downloads.Load() != wantDownloads {
			t.Errorf("%s: got %s after %d downloads; want %d", args, r, downloads.Load(), wantDownloads)
		}
		s.expect(t, "cat out/to/app/README 2>/dev/null || true; find cache -name a.tgz", want)
	}
	one := publish("one")
	step(one, 1, "one")
	step(one, 1, "one")
	two := publish("two")
	step(two+"if_missing: @/out/to/app", 1, "one")
	step(two+"source_hash_update: True", 2, "two")
	step(two+"source_hash_update: True", 2, "two")
	s.run(t, "rm out/to/app/README")
	step(two+"skip_files_list_verify: True", 2, "")
	step(two+"overwrite: True", 3, "two")
}

func TestDryRunReadsAPendingArchive(t *testing.T) {
	s := newSite(t)
	c := s.state("source: @/out/a.tar, trim_output: 1")
	c.Tree = map[string]string{"a.tar": tarOf(t, tar.Header{Name: "d/a"}, tar.Header{Name: "d/b"})}
	c.SLS = fmt.Sprintf("%[1]s/out/a.tar: {file.managed: [source: 'salt://a.tar']}\n%[2]s\n%[1]s/out/to/d/a: {file.append: [text: x]}", s, c.SLS)
	if got := value.Repr(statetest.Check(t, c).Of(t, "x").Changes.At("extracted_files")); got != "['d/a']" {
		t.Errorf("extracted_files is %s", got)
	}
}

func TestOwnersAndSetID(t *testing.T) {
	testhost.Need(t, "zip")
	testhost.Run(t, func(t *testing.T) {
		for args, want := range map[string]string{
			"source: @/a.tar": "daemon 4750",
			"source: @/a.tar, options: --no-same-owner": "root 750",
			"source: @/a.tar, user: bin":                "bin 750",
			"source: @/a.zip":                           "root 750",
		} {
			s := newSite(t)
			s.run(t, "chown daemon app/bin/run; chmod 4750 app/bin/run; touch mine; ln -s $PWD/mine app/out; tar -cf a.tar app; zip -qry a.zip app")
			c := s.state(args)
			if strings.Contains(args, "user") {
				c.Drift = func(t *testing.T) { s.run(t, "chown root out/to/app/bin/run") }
			}
			statetest.Check(t, c)
			s.expect(t, "stat -c '%U %a' out/to/app/bin/run mine", want+" root 644")
		}
	})
}
