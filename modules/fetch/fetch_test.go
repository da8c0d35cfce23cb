package fetch

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"brine/modules"
	"brine/modules/moduletest"
)

const (
	payloadMD5 = "321c3cf486ed509164edec1e1981fec8"
	otherMD5   = "0123456789abcdef0123456789abcdef"
)

// serve counts the times that it sends /tool.
func serve(t *testing.T, start func(http.Handler) *httptest.Server) (url string, sent *atomic.Int32) {
	sent = new(atomic.Int32)
	server := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case r.URL.Path == "/SUMS":
			_, _ = w.Write([]byte(otherMD5 + "  other\r\n" + payloadMD5 + " *dist/tool\r\n"))
		case r.URL.Path != "/tool" && (r.URL.Path != "/private" || password != "hunter2"):
			http.NotFound(w, r)
		case r.Header.Get("If-None-Match") == `"1"`:
			w.WriteHeader(http.StatusNotModified)
		case r.Method == http.MethodGet:
			sent.Add(1)
			w.Header().Set("ETag", `"1"`)
			_, _ = w.Write([]byte("payload"))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, sent
}

func textOf(h *modules.Host, args Args, urls ...string) (string, error) {
	for _, url := range urls {
		args.Source = append(args.Source, Source{URL: url})
	}
	file, err := Request{Args: args}.Resolve(h)
	if err != nil {
		return "", err
	}
	return file.Text()
}

func TestDownloadsOnlyWhenItMust(t *testing.T) {
	url, sent := serve(t, httptest.NewServer)
	for _, c := range []struct {
		args Args
		want int32
	}{
		{Args{SourceHash: "md5=" + strings.ToUpper(payloadMD5), KeepSource: true}, 1},
		{Args{SourceHash: url + "/SUMS", KeepSource: true}, 1},
		{Args{SourceHash: payloadMD5}, 2},
		{Args{SourceHash: otherMD5, SkipVerify: true, KeepSource: true}, 1},
		{Args{UseETag: true, KeepSource: true}, 1},
	} {
		h := moduletest.NewHost(t, moduletest.Setup{})
		sent.Store(0)
		for range 2 {
			if text, err := textOf(h, c.args, url+"/none", "salt://none", "/none", url+"/tool"); text != "payload" || err != nil {
				t.Errorf("%+v: got %q, %v", c.args, text, err)
			}
		}
		if _, err := os.Stat(CachePath(h, url+"/tool")); sent.Load() != c.want || (err == nil) != c.args.KeepSource {
			t.Errorf("%+v: downloaded %d times, and the cache says %v", c.args, sent.Load(), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	url, _ := serve(t, httptest.NewServer)
	h := moduletest.NewHost(t, moduletest.Setup{})
	secret := strings.Replace(url, "://", "://alice:hunter2@", 1)
	for _, c := range []struct{ url, hash, want string }{
		{secret + "/private", otherMD5, "does not match actual checksum"},
		{secret + "/private", "", "Unable to verify upstream hash"},
		{secret + "/none", payloadMD5, "HTTP 404"},
		{secret + "/tool", secret + "/none", "HTTP 404"},
		{secret + "/tool", secret + "/tool", "holds no digest"},
		{strings.Replace(secret, "hunter2", "hunter2/%", 1), payloadMD5, "not a valid URL"},
		{strings.Replace(secret, "http", "ftp", 1), payloadMD5, "is not an absolute path, nor"},
		{url + "/tool", "sha256=" + payloadMD5, "Invalid length (32)"},
		{url + "/tool", "abc", "format is invalid"},
		{"/etc/passwd", otherMD5, "does not match actual checksum"},
		{"/etc", "", "not a regular file"},
	} {
		_, err := textOf(h, Args{SourceHash: c.hash, KeepSource: true}, c.url)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "alice") {
			t.Errorf("%s with %q: got %v; want %s", c.url, c.hash, err, c.want)
		}
	}
	if _, err := os.Stat(CachePath(h, secret+"/private")); err == nil {
		t.Error("a download with the wrong digest is in the cache")
	}
	if _, err := textOf(h, Args{}, "salt://a", "/none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestVerifySSL(t *testing.T) {
	url, _ := serve(t, httptest.NewTLSServer)
	for _, verify := range []bool{true, false} {
		_, err := textOf(moduletest.NewHost(t, moduletest.Setup{}), Args{SkipVerify: true, VerifySSL: verify}, url+"/tool")
		if (err != nil) != verify {
			t.Errorf("verify_ssl=%v: got %v", verify, err)
		}
	}
}

func TestFindDigest(t *testing.T) {
	first := otherMD5 + "  not-tool\n"
	for _, line := range []string{payloadMD5 + "  tool", payloadMD5 + " *a/tool", "tool " + payloadMD5, "MD5 (tool) = " + payloadMD5} {
		if got, _ := findDigest(first+line, "", "absent", "tool"); got.Hex != payloadMD5 {
			t.Errorf("%s: got %v", line, got)
		}
	}
	if got, _ := findDigest(first+payloadMD5+"  tool", "absent"); got.Hex != otherMD5 {
		t.Errorf("without a name that matches: got %v", got)
	}
}

func FuzzFindDigest(f *testing.F) {
	f.Add(payloadMD5+"  tool\n", "tool")
	f.Fuzz(func(t *testing.T, text, name string) {
		if got, found := findDigest(text, name); found && !strings.Contains(strings.ToLower(text), got.Hex) {
			t.Errorf("found %v", got)
		}
	})
}
