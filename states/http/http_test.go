package http_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"brine/states/statetest"
)

func TestQuery(t *testing.T) {
	var requests, warmUps atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/down" || r.URL.Path == "/slow" && warmUps.Add(1) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, "hello "+r.Method)
	}))
	defer server.Close()
	c := statetest.Case{SLS: strings.ReplaceAll(`
ok-text: {http.query: [name: URL, match: hello POST, method: POST, status: 200]}
ok-pattern: {http.query: [name: URL, match: 'h.l', match_type: pcre, status: '^2', status_type: pcre]}
ok-expected-error: {http.query: [name: URL/down, status: [500, 503]]}
ok-late: {http.wait_for_successful_query: [name: URL/slow, status: 200, request_interval: 0.01]}
bad-text: {http.query: [name: URL, match: 'h.l', status: 200]}
bad-status: {http.query: [name: URL/down, match: hello, status: [200], status_type: list]}
bad-never: {http.wait_for_successful_query: [name: URL/down, status: 200, wait_for: 0.02, request_interval: 0.01]}
bad-no-check: {http.query: [name: URL]}`, "URL", server.URL)}
	if statetest.DryRun(t, c); requests.Load() != 0 {
		t.Error("the dry run sent a request")
	}
	for _, r := range statetest.Apply(t, c) {
		if r.Failed != strings.HasPrefix(r.ID, "bad") || r.Changed() {
			t.Error(r)
		}
	}
}
