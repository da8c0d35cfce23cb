package fetch

import (
	"net"
	"net/http"
	"net/url"
	"slices"

	"brine/internal/config"
)

// Proxy returns the rule for http.Transport that the settings proxy_host,
// proxy_port, proxy_username, proxy_password and no_proxy give, or else the environment's.
func Proxy(c *config.Config) func(*http.Request) (*url.URL, error) {
	if c.Text("proxy_host") == "" || c.Int("proxy_port") == 0 {
		return http.ProxyFromEnvironment
	}
	proxy := &url.URL{Scheme: "http", Host: net.JoinHostPort(c.Text("proxy_host"), c.Text("proxy_port"))}
	if user := c.Text("proxy_username"); user != "" {
		proxy.User = url.UserPassword(user, c.Text("proxy_password"))
	}
	return func(request *http.Request) (*url.URL, error) {
		if slices.Contains(c.Texts("no_proxy"), request.URL.Hostname()) {
			return nil, nil
		}
		return proxy, nil
	}
}
