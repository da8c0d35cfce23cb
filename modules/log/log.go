// Package log lets templates write to the log. It may import modules and the packages below it.
package log

import (
	"log/slog"

	"brine/internal/function"
	"brine/internal/logging"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the log functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		declare("debug", slog.LevelDebug),
		declare("info", slog.LevelInfo),
		declare("warning", slog.LevelWarn),
		declare("error", slog.LevelError),
		declare("exception", slog.LevelError),
		declare("critical", logging.Critical),
	}
}

type messageArgs struct {
	Message value.Value `arg:"message,required" doc:"What to log."`
}

// They are Pure because their result never differs. Pillar that comes from the cache logs nothing.
func declare(name string, level slog.Level) *modules.Func {
	info := function.Info{Name: "log." + name, Doc: "Write a line to the log, at the level of this name.", Example: "'reached this far'", Effect: function.Pure}
	return modules.Declare(info, func(h *modules.Host, a messageArgs) (bool, error) {
		if h.Log.Enabled(h.Ctx, level) {
			h.Log.Log(h.Ctx, level, value.Str(a.Message))
		}
		return true, nil
	})
}
