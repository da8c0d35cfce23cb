package api

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	"brine/internal/function"
	"brine/internal/source"
	"brine/internal/value"
)

// options are what stands below rest_cherrypy.
type options struct {
	Port        int        `arg:"port,required"`
	Host        string     `arg:"host" default:"0.0.0.0"`
	Certificate string     `arg:"ssl_crt"`
	Key         string     `arg:"ssl_key"`
	Chain       string     `arg:"ssl_chain"`
	Plain       bool       `arg:"disable_ssl"`
	Prefix      string     `arg:"root_prefix"`
	HookPath    string     `arg:"webhook_url" default:"hook"`
	OpenHook    bool       `arg:"webhook_disable_auth"`
	Sessions    bool       `arg:"enable_sessions" default:"True"`
	MaxBody     int        `arg:"max_request_body_size" default:"1048576"`
	Addresses   []network  `arg:"authorized_ips"`
	Users       userPlaces `arg:"api_acl"`
	AccessFile  string     `arg:"log_access_file"`
	ErrorFile   string     `arg:"log_error_file"`
}

// Options that tune CherryPy are accepted; those of features that Brine lacks only while they are off.
var (
	tuningOptions  = []string{"debug", "thread_pool", "socket_queue_size", "queue_size", "expire_responses"}
	lackingOptions = []string{"app", "app_path", "static", "static_path", "favicon", "collect_stats", "stats_disable_auth"}
)

func readOptions(given *value.Map) (options, error) {
	place := given.Pos(given.Keys()[0])
	given = given.Clone()
	for _, name := range lackingOptions {
		if value.Truth(given.At(name)) {
			return options{}, source.Errorf(given.Pos(value.String(name)),
				"rest_cherrypy: Brine serves neither files nor /stats; remove %s, and use a web server for files, or metrics_address for figures", name)
		}
	}
	for _, name := range slices.Concat(tuningOptions, lackingOptions) {
		given.Delete(name)
	}
	o, err := bind[options]("rest_cherrypy", given)
	o.HookPath = strings.Trim(o.HookPath, "/")
	switch {
	case err != nil:
	case o.Port < 1 || o.Port > 65535:
		err = errors.New("rest_cherrypy: port must be from 1 to 65535")
	case o.MaxBody < 1:
		err = errors.New("rest_cherrypy: max_request_body_size must be a number of bytes above 0")
	case o.HookPath == "" || strings.Contains(o.HookPath, "/"):
		err = errors.New("rest_cherrypy: webhook_url must be one name, such as /hook")
	case !o.Plain && (o.Certificate == "" || o.Key == ""):
		err = errors.New("rest_cherrypy: set ssl_crt and ssl_key; or disable_ssl: True, if a proxy on this host does the TLS")
	}
	if err != nil {
		return o, source.Errorf(place, "%w", err)
	}
	return o, nil
}

// bind fills a struct as a function's arguments are bound, with the same errors and guesses.
func bind[T any](name string, given *value.Map, lacks ...string) (T, error) {
	declared := function.Declare(function.Info{Name: name, Lacks: lacks}, func(_ struct{}, bound T) (T, error) { return bound, nil })
	return declared.Call(struct{}{}, function.Args{Keywords: given})
}

func (o options) tlsConfig() (*tls.Config, error) {
	if o.Plain {
		return nil, nil
	}
	chain, err := os.ReadFile(o.Certificate)
	key, keyErr := os.ReadFile(o.Key)
	if o.Chain != "" {
		more, chainErr := os.ReadFile(o.Chain)
		chain, err = slices.Concat(chain, []byte("\n"), more), errors.Join(err, chainErr)
	}
	if err := errors.Join(err, keyErr); err != nil {
		return nil, fmt.Errorf("%w; the master's user must be able to read ssl_crt, ssl_key and ssl_chain", err)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a certificate and its key, in PEM files: %w", o.Certificate, o.Key, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// network is an address, a network, or "*" for any.
type network struct {
	prefix netip.Prefix
	any    bool
}

func (*network) Takes() string { return "address" }

func (n *network) Bind(v value.Value) (err error) {
	text := value.Str(v)
	if address, err := netip.ParseAddr(text); err == nil {
		text = fmt.Sprintf("%s/%d", address.Unmap(), address.Unmap().BitLen())
	}
	if n.prefix, err = netip.ParsePrefix(text); err != nil && text != "*" {
		return fmt.Errorf("%s is neither an IP address nor a network", text)
	}
	n.any = text == "*"
	return nil
}

func within(networks []network, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(n network) bool { return n.any || n.prefix.Contains(address) })
}

// userPlaces says from where each user may ask; "*" stands for all others.
type userPlaces map[string][]network

func (*userPlaces) Takes() string { return "map" }

func (u *userPlaces) Bind(v value.Value) error {
	given, _ := v.(*value.Map)
	users, _ := given.At("users").(*value.Map)
	if users.Len() == 0 || given.Len() > 1 {
		return errors.New("expected 'users', and below it a list of addresses for each user")
	}
	*u = userPlaces{}
	for user, addresses := range users.All() {
		var networks []network
		if err := function.Convert(&networks, addresses); err != nil {
			return fmt.Errorf("%s: %w", user, err)
		}
		(*u)[value.Str(user)] = networks
	}
	return nil
}

func (u userPlaces) allow(user string, from netip.Addr) bool {
	networks, named := u[user]
	if !named {
		networks = u["*"]
	}
	return u == nil || within(networks, from)
}
