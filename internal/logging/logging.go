// Package logging writes Salt's log lines to the terminal and a file, with
// secrets masked and control codes escaped. It may import config, secret and output.
package logging

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"brine/internal/output"
	"brine/internal/secret"
)

// Salt's levels beyond slog's.
const (
	Trace    = slog.LevelDebug - 4
	Critical = slog.LevelError + 4
	Quiet    = slog.Level(math.MaxInt)
)

// ParseLevel reads one of Salt's level names.
func ParseLevel(name string) (slog.Level, error) {
	switch strings.ToLower(name) {
	case "all", "garbage", "trace":
		return Trace, nil
	case "debug", "profile":
		return slog.LevelDebug, nil
	case "info":
		return slog.LevelInfo, nil
	case "warning", "warn":
		return slog.LevelWarn, nil
	case "error":
		return slog.LevelError, nil
	case "critical":
		return Critical, nil
	case "quiet":
		return Quiet, nil
	}
	return 0, fmt.Errorf("unknown log level %q; use trace, debug, info, warning, error, critical or quiet", name)
}

func levelName(level slog.Level) string {
	switch level {
	case Trace:
		return "TRACE"
	case slog.LevelWarn:
		return "WARNING"
	case Critical:
		return "CRITICAL"
	}
	return level.String()
}

// Sink is a place for log lines.
type Sink struct {
	Writer io.Writer
	Level  slog.Level
	Stamp  bool // start each line with the time
}

// New returns a logger that writes to sinks.
func New(sinks ...Sink) *slog.Logger { return slog.New(&handler{shared: &shared{sinks: sinks}}) }

// Hide makes log, and every logger made from the same New, mask these secrets from now on.
func Hide(log *slog.Logger, secrets []string) {
	h, ok := log.Handler().(*handler)
	if !ok || len(secrets) == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, text := range secrets {
		if h.secrets[text] {
			continue
		}
		if h.secrets == nil || len(h.secrets) >= secretsEachGeneration {
			h.older, h.secrets = h.secrets, map[string]bool{}
		}
		h.secrets[text], h.masker = true, nil
	}
}

// secretsEachGeneration bounds the memory of a daemon whose secrets rotate. It forgets one after this many newer ones.
const secretsEachGeneration = 250_000

type shared struct {
	sinks   []Sink
	mu      sync.Mutex
	secrets map[string]bool
	older   map[string]bool
	masker  *secret.Masker // made when a line needs it
}

type handler struct {
	*shared
	attrs []slog.Attr
}

func (h *handler) Enabled(_ context.Context, level slog.Level) bool {
	return slices.ContainsFunc(h.sinks, func(sink Sink) bool { return level >= sink.Level })
}

func (h *handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &handler{h.shared, slices.Concat(h.attrs, attrs)}
}

func (h *handler) WithGroup(string) slog.Handler { return h }

func (h *handler) Handle(_ context.Context, record slog.Record) error {
	record = record.Clone()
	record.AddAttrs(h.attrs...)
	text := record.Message
	for attr := range record.Attrs {
		text += " " + attr.String()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.masker == nil {
		h.masker = secret.NewMasker(slices.Collect(maps.Keys(h.secrets)), slices.Collect(maps.Keys(h.older)))
	}
	// Further lines are indented, so that a peer's text cannot pass for an entry.
	text = strings.ReplaceAll(output.Escape(h.masker.Text(text)), "\n", "\n  ")
	line := fmt.Sprintf("[%-8s] %s\n", levelName(record.Level), text)
	for _, sink := range h.sinks {
		if record.Level < sink.Level {
			continue
		}
		stamp := ""
		if sink.Stamp {
			stamp = record.Time.Format("2006-01-02 15:04:05,000 ")
		}
		_, _ = io.WriteString(sink.Writer, stamp+line) // a full disk must not stop the work
	}
	return nil
}
