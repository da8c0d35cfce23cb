package http_test

import (
	"encoding/pem"
	"fmt"
	"io"
	nethttp "net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/http"
	"brine/modules/moduletest"
)

func serve(w nethttp.ResponseWriter, r *nethttp.Request) {
	switch r.URL.Path {
	case "/data":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"a": [1]}`)
	case "/echo":
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		fmt.Fprint(w, strings.Join([]string{r.Method, r.URL.RawQuery, string(body), r.Header.Get("X-Time"), user, password}, "|"))
	default:
		nethttp.NotFound(w, r)
	}
}

func TestQuery(t *testing.T) {
	plain, secure, closed := httptest.NewServer(nethttp.HandlerFunc(serve)), httptest.NewTLSServer(nethttp.HandlerFunc(serve)), httptest.NewServer(nil)
	defer plain.Close()
	defer secure.Close()
	closed.Close()
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"ca": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}))})
	moduletest.Templates(t, moduletest.Setup{
		Functions: [][]*modules.Func{http.Functions()},
		Pillar:    value.MapOf("plain", plain.URL, "secure", secure.URL+"/data", "closed", closed.URL, "dir", dir),
	}, [][2]string{
		{`{{ salt.http.query(pillar.plain ~ '/data', decode=True, status=True) }}`, `{'body': '{"a": [1]}', 'status': 200, 'dict': {'a': [1]}}`},
		{`{{ ((pillar.plain ~ '/data') | http_query(headers=True)).headers['Content-Type'] }}`, "application/json"},
		{`{{ salt.http.query(pillar.plain ~ '/echo?x=1', 'POST', params={'q': 'a b'}, data={'z': 1, 'a': '&'}, header_list=['X-Time: 16:10'], auth=['u', 'p']).body }}`, "POST|x=1&q=a+b|z=1&a=%26|16:10|u|p"},
		{`{{ salt.http.query(pillar.plain) }} {{ salt.http.query(pillar.plain, raise_error=False).body }}`, "{'status': 404, 'error': 'HTTP 404: Not Found'} 404 page not found\n"},
		{`{% set r = salt.http.query(pillar.closed ~ '/?token=hush', status=True) %}{{ r.status }} {{ 'refused' in r.error }} {{ 'hush' in r.error }}`, "0 True False"},
		{`{{ 'certificate' in salt.http.query(pillar.secure).error }} {{ salt.http.query(pillar.secure, verify_ssl=False).body }}`, `True {"a": [1]}`},
		{`{{ salt.http.query(pillar.secure, ca_bundle=pillar.dir ~ '/ca', text_out=pillar.dir ~ '/out').body }}`, `{"a": [1]}`},
		{`{{ salt.http.query(pillar.plain ~ '/echo', 'PUT', data_file=pillar.dir ~ '/out').body }}`, `PUT||{"a": [1]}|||`},
		{`{{ salt.http.wait_for_successful_query(pillar.plain, wait_for=0).status }}`, "404"},
		{`{{ salt.http.query(pillar.plain ~ '/data', decode=True, decode_type='xml') }}`, "error: cannot decode xml"},
		{`{{ salt.http.query('example') }}`, "error: is not a valid request"},
	})
}
