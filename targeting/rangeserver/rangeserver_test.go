package rangeserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestHook(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.RequestURI {
		case "/range/list?%25web%20%26%20a":
			fmt.Fprint(w, "web1\r\nweb2\n")
		case "/range/list?%25none":
			w.Header().Set("RangeException", "NOCLUSTER")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	expand := Hook(t.Context(), server.Listener.Addr().String())
	for expression, want := range map[string]string{"%web & a": "[web1 web2] <nil>", "%none": `"NOCLUSTER"`, "other": "status 404"} {
		if got := fmt.Sprint(expand(expression)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}
