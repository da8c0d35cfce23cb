// Package vault reads HashiCorp Vault's key-value secrets, of versions 1 and 2,
// with a token or an AppRole. It may import function, json and value.
package vault

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"brine/internal/json"
	"brine/internal/source"
	"brine/internal/value"
)

// Client reads from one server. Goroutines may share it.
type Client struct {
	address   *url.URL
	namespace string
	role      *value.Map // what an AppRole logs in with; nil for a token
	http      *http.Client

	mu    sync.Mutex
	token string
}

func text(settings *value.Map, path string) string {
	if v, _ := value.Traverse(settings, path, ":"); v != nil {
		return value.Str(v)
	}
	return ""
}

// New reads Salt's setting "vault". It connects to nothing.
func New(settings *value.Map) (*Client, error) {
	address, err := url.Parse(text(settings, "url"))
	if err != nil || address.Host == "" {
		return nil, errors.New("the setting vault needs a url, such as https://vault.example.com:8200")
	}
	c := &Client{address: address, namespace: text(settings, "namespace")}
	switch text(settings, "auth:method") {
	case "token":
		if c.token = text(settings, "auth:token"); strings.HasPrefix(c.token, "sdb://") {
			return nil, errors.New("the setting vault: the token cannot be an sdb:// URI; leave it out to take VAULT_TOKEN from the environment")
		}
		c.token = cmp.Or(c.token, os.Getenv("VAULT_TOKEN"))
	case "approle":
		c.role = value.MapOf("role_id", text(settings, "auth:role_id"), "secret_id", text(settings, "auth:secret_id"))
	default:
		return nil, errors.New("the setting vault needs auth with the method token or approle")
	}
	security, err := verification(settings.At("verify"))
	c.http = &http.Client{
		Timeout:   30 * time.Second,
		Transport: &http.Transport{TLSClientConfig: security, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 8},
		// A standby redirects to the active server, and the token goes along; never in the clear.
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if next.URL.Scheme != address.Scheme || len(earlier) > 1 {
				return fmt.Errorf("refused a redirect to %s", next.URL.Redacted())
			}
			return nil
		},
	}
	return c, err
}

// verification reads "verify": False, or the file of the authorities to trust.
func verification(setting value.Value) (*tls.Config, error) {
	path, isPath := setting.(value.String)
	if !isPath {
		return &tls.Config{InsecureSkipVerify: setting == value.Bool(false)}, nil
	}
	certificates, err := os.ReadFile(string(path))
	pool := x509.NewCertPool()
	if err == nil && !pool.AppendCertsFromPEM(certificates) {
		err = fmt.Errorf("%s holds no certificate", path)
	}
	return &tls.Config{RootCAs: pool}, err
}

// Read returns the secret at a path, as "vault kv get" names it. One that is missing or deleted is an fs.ErrNotExist.
func (c *Client) Read(ctx context.Context, path string) (*value.Map, error) {
	if path = strings.Trim(path, "/"); !fs.ValidPath(path) {
		return nil, fmt.Errorf("%q is not the path of a secret", path)
	}
	mount, err := c.get(ctx, "sys/internal/ui/mounts/"+path)
	if err != nil {
		return nil, err
	}
	inner := "data"
	if text(mount, "data:options:version") == "2" {
		prefix := text(mount, "data:path")
		path, inner = prefix+"data/"+strings.TrimPrefix(strings.TrimPrefix(path, prefix), "data/"), "data:data"
	}
	answer, err := c.get(ctx, path)
	found, _ := value.Traverse(answer, inner, ":")
	secret, isMap := found.(*value.Map)
	if err == nil && !isMap {
		err = fmt.Errorf("Vault's answer for %s holds no secret", path)
	}
	return secret, err
}

// get logs an AppRole in when it has no token, or once more when its token has run out.
func (c *Client) get(ctx context.Context, path string) (*value.Map, error) {
	token, err := c.tokenAfter(ctx, "")
	if err != nil {
		return nil, err
	}
	answer, err := c.request(ctx, path, token, nil)
	if !errors.Is(err, fs.ErrPermission) || c.role == nil {
		return answer, err
	}
	if token, err = c.tokenAfter(ctx, token); err != nil {
		return nil, err
	}
	return c.request(ctx, path, token, nil)
}

// tokenAfter returns a token other than the spent one, if there is a way to get one.
func (c *Client) tokenAfter(ctx context.Context, spent string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token != spent || c.role == nil {
		return c.token, nil
	}
	answer, err := c.request(ctx, "auth/approle/login", "", c.role)
	if err != nil {
		return "", fmt.Errorf("cannot log in: %v", err) //nolint:errorlint // no status of this means a missing secret
	}
	c.token = text(answer, "auth:client_token")
	return c.token, nil
}

// maxAnswer is Vault's own default limit of a request, so no secret is larger.
const maxAnswer = 32 << 20

func (c *Client) request(ctx context.Context, path, token string, body *value.Map) (*value.Map, error) {
	address, method, content := *c.address, http.MethodGet, ""
	address.Path = strings.TrimSuffix(address.Path, "/") + "/v1/" + path
	if body != nil {
		method = http.MethodPost
		content, _ = json.Dump(body, json.Style{}) // it holds only texts
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("X-Vault-Token", token)
	request.Header.Set("X-Vault-Namespace", c.namespace)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	received, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	parsed, _ := json.Load(source.Text{Content: string(received)}) // its error would quote the secret
	answer, _ := parsed.(*value.Map)
	if err != nil || response.StatusCode == http.StatusOK {
		return answer, err
	}
	return nil, &statusError{path, response.StatusCode, value.Strs(value.Listed(answer.At("errors")))}
}

type statusError struct {
	path    string
	status  int
	reasons []string
}

func (e *statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("Vault answered %d %s for %s %s", e.status, http.StatusText(e.status), e.path, strings.Join(strings.Fields(strings.Join(e.reasons, " ")), " ")))
}

func (e *statusError) Is(target error) bool {
	return e.status == http.StatusNotFound && target == fs.ErrNotExist || e.status == http.StatusForbidden && target == fs.ErrPermission
}
