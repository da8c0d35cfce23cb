package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"brine/internal/control"
	"brine/internal/master/api/eauth"
	"brine/internal/value"
)

// exchange is one request with its answer.
type exchange struct {
	*server
	w       http.ResponseWriter
	r       *http.Request
	from    netip.Addr
	below   []string // the parts of the path after the route's name
	status  int
	session eauth.Session
	caller  control.Caller
}

// A handler returns the document to answer with, or nil if it has answered by itself.
type handler func(*exchange) (value.Value, error)

type route struct {
	get, post handler
	parts     int  // how many may follow its name in the path
	ownFormat bool // a client may ask for something else than JSON or YAML
}

const anyParts = 1 << 20

func (s *server) allRoutes() map[string]route {
	routes := map[string]route{
		"":       {get: welcome, post: loggedIn(runAsUser)},
		"run":    {post: runWithCredentials},
		"token":  {post: makeTokens},
		"keys":   {get: loggedIn(showKeys), post: makeKey, parts: 1, ownFormat: true},
		"events": {get: streamEvents, ownFormat: true},
	}
	if s.Sessions {
		routes["login"] = route{get: askToLogIn, post: logIn}
		routes["logout"] = route{post: loggedIn(logOut)}
		routes["minions"] = route{get: loggedIn(showMinions), post: loggedIn(startJobs), parts: 1}
		routes["jobs"] = route{get: loggedIn(showJobs), parts: 1}
	}
	routes[s.HookPath] = route{post: loggedIn(takeHook), parts: anyParts}
	if s.OpenHook {
		routes[s.HookPath] = route{post: takeHook, parts: anyParts}
	}
	return routes
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // of a TCP connection
	x := &exchange{server: s, w: w, r: r, from: peer.Addr().Unmap().WithZone(""), status: http.StatusOK}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// Any page may call with a token that it holds. Browsers send no cookie under this header.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	x.answer(x.dispatch())
	// The query is left out, because it may hold a token.
	s.access.Info(fmt.Sprintf("%s %s %.200q %d", x.from, cmp.Or(x.caller.Name, "-"), r.Method+" "+r.URL.Path, x.status))
}

func pathParts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func (x *exchange) dispatch() (document value.Value, err error) {
	defer value.Catch(&err)
	if len(x.Addresses) > 0 && !within(x.Addresses, x.from) {
		return nil, failure(http.StatusForbidden, "authorized_ips does not name your address")
	}
	found, exists := x.findRoute()
	if !exists {
		return nil, failure(http.StatusNotFound, "the API has no such path")
	}
	if x.r.Method == http.MethodOptions {
		x.w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
		x.w.Header().Set("Access-Control-Allow-Headers", "Content-Type, X-Auth-Token, X-Requested-With")
		return nil, nil
	}
	handle := map[string]handler{http.MethodGet: found.get, http.MethodPost: found.post}[x.r.Method]
	if handle == nil {
		return nil, failure(http.StatusMethodNotAllowed, "this path does not take %.20s", x.r.Method)
	}
	if !found.ownFormat && x.format() == "" { // before a job runs whose answer nobody could read
		return nil, failure(http.StatusNotAcceptable, "the API answers in %s or %s; name one in Accept", jsonType, yamlType)
	}
	return handle(x)
}

func (x *exchange) findRoute() (route, bool) {
	parts, prefix := pathParts(x.r.URL.Path), pathParts(x.Prefix)
	if len(parts) < len(prefix) || !slices.Equal(parts[:len(prefix)], prefix) {
		return route{}, false
	}
	name := ""
	if parts = parts[len(prefix):]; len(parts) > 0 {
		name, x.below = parts[0], parts[1:]
	}
	found, exists := x.routes[name]
	return found, exists && len(x.below) <= found.parts
}
