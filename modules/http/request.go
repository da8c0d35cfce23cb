package http

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// Request is the parameters of a request, but for its URL.
type Request struct {
	Method     string      `arg:"method" default:"GET" doc:"The request's method."`
	Params     *value.Map  `arg:"params" doc:"Parameters to add to the URL."`
	Data       value.Value `arg:"data" doc:"The body: text, or a map to send as a form."`
	DataFile   string      `arg:"data_file" doc:"A file that holds the body."`
	HeaderDict *value.Map  `arg:"header_dict,secret" doc:"Headers, as a map."`
	HeaderList []string    `arg:"header_list,secret" doc:"Headers, each as 'Name: text'."`
	HeaderFile string      `arg:"header_file" doc:"A file with a header on each line."`
	Username   string      `arg:"username" doc:"The user, for basic authentication."`
	Password   string      `arg:"password,secret" doc:"That user's password."`
	Auth       []string    `arg:"auth,secret" doc:"The user and the password, as a pair."`
	CABundle   string      `arg:"ca_bundle" doc:"A file of the certificate authorities to trust, in place of the host's."`
	VerifySSL  bool        `arg:"verify_ssl" default:"True" doc:"Check the server's certificate."`
	Cert       []string    `arg:"cert" doc:"A file with the client's certificate and key, or a pair of files."`
	Agent      string      `arg:"agent" default:"Brine http.query()" doc:"The User-Agent header."`
	Backend    string      `arg:"backend" doc:"Makes no difference: there is one client."`
	HideFields []string    `arg:"hide_fields" doc:"Makes no difference: no part of a request is logged."`
}

func (r Request) build(h *modules.Host, location string) (*http.Request, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	built, err := http.NewRequestWithContext(h.Ctx, strings.ToUpper(r.Method), location, strings.NewReader(body))
	if err != nil || !fetch.IsRemote(location) {
		return nil, fmt.Errorf("%s %s is not a valid request: give a method and an http:// or https:// URL", r.Method, fetch.Redact(location))
	}
	if r.Params.Len() > 0 {
		built.URL.RawQuery = strings.TrimPrefix(built.URL.RawQuery+"&"+form(r.Params), "&")
	}
	switch {
	case len(r.Auth) == 2:
		built.SetBasicAuth(r.Auth[0], r.Auth[1])
	case len(r.Auth) > 0:
		return nil, errors.New("auth must be a list of a user and a password")
	case r.Username != "":
		built.SetBasicAuth(r.Username, r.Password)
	}
	return built, r.addHeaders(built)
}

func (r Request) body() (string, error) {
	if r.DataFile != "" {
		data, err := os.ReadFile(r.DataFile)
		return string(data), err
	}
	switch data := r.Data.(type) {
	case nil:
		return "", nil
	case *value.Map:
		return form(data), nil
	case value.Bytes:
		return string(data), nil
	}
	return value.Str(r.Data), nil
}

// form keeps the order of the fields, which url.Values would sort.
func form(fields *value.Map) string {
	var pairs []string
	for name, content := range fields.All() {
		pairs = append(pairs, url.QueryEscape(value.Str(name))+"="+url.QueryEscape(value.Str(content)))
	}
	return strings.Join(pairs, "&")
}

func (r Request) addHeaders(to *http.Request) error {
	to.Header.Set("User-Agent", r.Agent)
	if to.Method == http.MethodPost {
		to.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for name, text := range r.HeaderDict.All() {
		to.Header.Set(value.Str(name), value.Str(text))
	}
	if r.HeaderFile != "" {
		text, err := os.ReadFile(r.HeaderFile)
		if err != nil {
			return err
		}
		r.HeaderList = strings.Split(string(text), "\n")
	}
	for _, line := range r.HeaderList {
		if name, text, ok := strings.Cut(line, ":"); ok {
			to.Header.Set(strings.TrimSpace(name), strings.TrimSpace(text))
		}
	}
	to.Host = cmp.Or(to.Header.Get("Host"), to.Host)
	return nil
}

func (r Request) client(h *modules.Host) (*http.Client, error) {
	security := &tls.Config{InsecureSkipVerify: !r.VerifySSL}
	if bundle := cmp.Or(r.CABundle, h.Config.Text("ca_bundle")); bundle != "" {
		authorities, err := os.ReadFile(bundle)
		if security.RootCAs = x509.NewCertPool(); !security.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, cmp.Or(err, fmt.Errorf("the ca_bundle %s holds no PEM certificate", bundle))
		}
	}
	if len(r.Cert) > 0 {
		pair, err := tls.LoadX509KeyPair(r.Cert[0], r.Cert[len(r.Cert)-1])
		if err != nil {
			return nil, fmt.Errorf("cert: %w", err)
		}
		security.Certificates = []tls.Certificate{pair}
	}
	dialer := net.Dialer{Timeout: h.Config.Seconds("http_connect_timeout")}
	return &http.Client{Timeout: h.Config.Seconds("http_request_timeout"), Transport: &http.Transport{
		Proxy: fetch.Proxy(h.Config), TLSClientConfig: security, DialContext: dialer.DialContext, DisableKeepAlives: true,
	}}, nil
}
