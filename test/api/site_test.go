// Package api_test uses the REST API and the metrics of a real master, with real minions.
package api_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"brine/internal/fleettest"

	"brine/internal/testhost"
)

func TestMain(m *testing.M) { fleettest.Main(m) }

const (
	password = "open sesame"
	hash     = "$apr1$zpmMUKiC$2c2bIX18cn3nhFDJjdz.4/" // by htpasswd -m

	users = `
external_auth:
  file:
    ^filename: DIR/htpasswd
    ^filetype: htpasswd
    ann: ['.*', '@runner', '@wheel', '@jobs']
    bob: [{'web*': [test.ping, grains.items, {test.echo: {args: [hello]}}]}]
    root: [test.true]
    deploy: [{'@runner': [{state.orchestrate: {args: [release]}}]}]
netapi_enable_clients: [local, local_async, local_batch, local_subset, runner, runner_async, wheel, wheel_async]
`
	secure = "rest_cherrypy:\n  host: 127.0.0.1\n  port: PORT\n  ssl_crt: DIR/api.crt\n  ssl_key: DIR/api.key\n"
)

// site is a fleet whose master serves the API.
type site struct {
	*fleettest.Fleet
	t               *testing.T
	url, metricsURL string
	client          *http.Client
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newSite writes settings, in which DIR, PORT and METRICS stand for the site's own.
func newSite(t *testing.T, settings string) *site {
	t.Parallel()
	addresses := [2]*net.TCPAddr{must(testhost.ReserveAddress()), must(testhost.ReserveAddress())}
	s := &site{Fleet: must(fleettest.New(t.TempDir())), t: t, url: "https://" + addresses[0].String(), metricsURL: "http://" + addresses[1].String()}
	t.Cleanup(func() { s.check(s.Close()) })
	s.write("master/etc/master.d/api.conf", strings.NewReplacer("DIR", s.Dir, "PORT", fmt.Sprint(addresses[0].Port), "METRICS", addresses[1].String()).Replace(settings))
	s.setUsers("ann", "bob", "root", "deploy", "unnamed")
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: s.writeCertificate()}, DisableKeepAlives: true}, Timeout: 2 * time.Minute}
	return s
}

func (s *site) up(minions ...string) *site {
	s.check(s.Up(minions...))
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v\n%s", err, s.read("master.log"))
	}
}

func (s *site) write(name, text string) {
	path := filepath.Join(s.Dir, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o600))
}

func (s *site) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.Dir, name))
	return string(text)
}

func (s *site) setUsers(names ...string) {
	s.write("htpasswd", strings.Join(names, ":"+hash+"\n")+":"+hash+"\n")
}

func (s *site) writeCertificate() *x509.CertPool {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv4(127, 0, 0, 2)}}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
	s.write("api.crt", string(certificate))
	s.write("api.key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(certificate)
	return pool
}

// request is a GET without a body, and else a POST: of JSON if it looks so, or of a form. Headers alternate with their values.
func (s *site) request(token, path, body string, headers ...string) *http.Request {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	if !strings.HasPrefix(path, "http") {
		path = s.url + path
	}
	request := must(http.NewRequestWithContext(s.t.Context(), method, path, strings.NewReader(body)))
	request.Header.Set("X-Auth-Token", token)
	if request.Header.Set("Content-Type", "application/json"); strings.IndexAny(body, "[{") != 0 {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

// ask returns the status of an answer, a space and its body.
func (s *site) ask(token, path, body string, headers ...string) string {
	s.t.Helper()
	response, err := s.client.Do(s.request(token, path, body, headers...))
	s.check(err)
	defer response.Body.Close()
	return fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body)))
}

// mismatch looks for want in a text, where … stands for anything.
func mismatch(text, want string) error {
	if !regexp.MustCompile("(?s)" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")).MatchString(text) {
		return fmt.Errorf("want %s\ngot  %.3000s", want, text)
	}
	return nil
}

func (s *site) expect(text, want string) {
	s.t.Helper()
	if err := mismatch(text, want); err != nil {
		s.t.Error(err)
	}
}

func (s *site) await(get func() string, want string) {
	s.t.Helper()
	s.check(fleettest.Eventually(func() error { return mismatch(get(), want) }))
}

func (s *site) absent(text, unwanted string) {
	s.t.Helper()
	if strings.Contains(text, unwanted) {
		s.t.Errorf("%s is in %.3000s", unwanted, text)
	}
}

// field returns the first text that a JSON document has below a key.
func (s *site) field(document, key string) string {
	s.t.Helper()
	found := regexp.MustCompile(`"` + key + `": "([^"]*)"`).FindStringSubmatch(document)
	if found == nil {
		s.t.Fatalf("%s is not in %s", key, document)
	}
	return found[1]
}

func credentials(user string) string { return "eauth=file&password=" + password + "&username=" + user }

func (s *site) login(user string) string {
	s.t.Helper()
	return s.field(s.ask("", "/login", credentials(user)), "token")
}

func (s *site) ctl(args ...string) string {
	s.t.Helper()
	output, err := s.Ctl(args...)
	s.check(err)
	return output
}
