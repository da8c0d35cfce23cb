// Package metrics serves a master's figures in Prometheus's text format, and
// its health check. It writes that format itself, because the usual libraries
// work at init, which every command would pay for. It may import event, store,
// webserver and the packages below them.
package metrics

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"brine/internal/event"
	"brine/internal/function"
	"brine/internal/master/webserver"
	"brine/internal/store"
)

// Master is what the figures come from.
type Master struct {
	Events    *event.Bus
	Store     *store.Store
	Functions func() function.Catalog // the names that may be labels
	IsOpen    func(jid string) bool
	Gauges    func() []Gauge
	Log       *slog.Logger
}

// Start counts from now on, and serves /metrics and /health on an address until ctx ends.
func Start(ctx context.Context, address string, m Master) error {
	counts, check := newCounts(m), &healthCheck{Master: m}
	mux := http.NewServeMux()
	mux.Handle("GET /health", check)
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		counts.settle()
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		fmt.Fprint(w, counts.text(m.Gauges()))
	})
	limits := webserver.Usual()
	limits.Connections = 100
	if _, err := (webserver.Server{Handler: mux, Limits: limits, Log: m.Log}).Start(ctx, address); err != nil {
		return fmt.Errorf("metrics_address: %w; expected a free address of this host, such as 127.0.0.1:4507", err)
	}
	m.Events.Tap(isCounted, counts.take)
	go counts.settleUntil(ctx)
	return nil
}

// healthTime is how long the store may take for a write.
const healthTime = 3 * time.Second

type healthCheck struct {
	Master
	probes singleflight.Group // so that checks do not pile up behind a store that hangs
}

// ServeHTTP keeps the reason of a failure for the log, because anybody may ask.
func (h *healthCheck) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	var outcome singleflight.Result
	select {
	case outcome = <-h.probes.DoChan("", func() (any, error) { return nil, h.Store.Probe() }):
	case <-time.After(healthTime):
		outcome.Err = fmt.Errorf("the job store has not taken a write in %v", healthTime)
	}
	if outcome.Err != nil {
		h.Log.Error("the health check has failed: " + outcome.Err.Error())
		http.Error(w, "the job store fails; the master's log says why", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
