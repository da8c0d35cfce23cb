// Package api is the REST API of salt-api's rest_cherrypy. It finds out who
// asks and what, and leaves every decision about rights to the Master. It may
// import eauth, acl, webserver, control and the packages below them.
package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/logging"
	"brine/internal/master/api/eauth"
	"brine/internal/master/webserver"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// Master is what the API asks of a master. What a caller may not do gives an acl.Refusal.
type Master interface {
	// Rights says whether a caller may use the API at all, and lists the caller's rights.
	Rights(control.Caller) ([]value.Value, error)
	// Publish returns once a job is sent.
	Publish(control.Caller, control.Publication) (control.Receipt, error)
	// Gather publishes a job, and returns how it has ended on each target.
	Gather(context.Context, control.Caller, control.Publication) ([]control.Event, error)
	// Call starts a function of a kind, "runner" or "wheel". With keep, the job store gets its result.
	Call(caller control.Caller, kind string, call pubsub.Invocation, keep bool) (jid string, result <-chan pubsub.Result, err error)
	// Listen returns a function that waits for the next event that the caller may see, until ctx ends.
	Listen(ctx context.Context, caller control.Caller) func() (tag string, data value.Value, err error)
	// Hook puts an event on the bus. Its secrets are masked wherever it is shown.
	Hook(tag string, data *value.Map, secrets []string) error
	// Audit adds to the audit trail.
	Audit(caller control.Caller, action, subject string)
}

// ErrUnavailable marks an error of a Master that is not the request's fault.
var ErrUnavailable = errors.New("the master cannot do this now")

type server struct {
	options
	config      *config.Config
	master      Master
	users       *eauth.Authority
	log, access *slog.Logger
	routes      map[string]route
	parsing     chan struct{} // bounds the memory that strangers' documents take
}

// Start checks the API's settings and, if rest_cherrypy is set, serves it until ctx ends.
func Start(ctx context.Context, c *config.Config, sealer *keys.Sealer, master Master, log *slog.Logger) error {
	users, err := eauth.New(c, sealer)
	if err != nil || c.Map("rest_cherrypy").Len() == 0 {
		return err
	}
	s := &server{config: c, master: master, users: users, parsing: make(chan struct{}, 4)}
	if s.options, err = readOptions(c.Map("rest_cherrypy")); err != nil {
		return err
	}
	if err := s.checkSettings(); err != nil {
		return err
	}
	s.routes, s.log, s.access = s.allRoutes(), alsoTo(s.ErrorFile, log), alsoTo(s.AccessFile, slog.New(slog.DiscardHandler))
	secure, err := s.tlsConfig()
	if err != nil {
		return fmt.Errorf("rest_cherrypy: %w", err)
	}
	address, err := webserver.Server{Handler: s, TLS: secure, Limits: webserver.Usual(), Log: s.log}.Start(ctx, net.JoinHostPort(s.Host, fmt.Sprint(s.Port)))
	if err != nil {
		return fmt.Errorf("rest_cherrypy: %w; check its host and port, and stop salt-api if it runs: the master serves the API itself", err)
	}
	log.Info("the API is ready", "address", address)
	return nil
}

func (s *server) checkSettings() error {
	for _, name := range s.config.Texts("netapi_enable_clients") {
		if !slices.Contains(clients, name) {
			return fmt.Errorf("netapi_enable_clients: Brine has the clients %s; remove %s", strings.Join(clients, ", "), name)
		}
	}
	if s.users == nil && !s.OpenHook {
		return errors.New("rest_cherrypy: nobody could log in; set external_auth too")
	}
	return nil
}

// alsoTo returns a logger that writes to a file too, if there is a path.
func alsoTo(path string, log *slog.Logger) *slog.Logger {
	if path == "" {
		return log
	}
	return slog.New(slog.NewMultiHandler(log.Handler(), logging.New(logging.Sink{Writer: logging.File(path), Level: slog.LevelInfo, Stamp: true}).Handler()))
}
