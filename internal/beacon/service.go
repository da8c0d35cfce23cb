package beacon

import (
	"errors"
	"os"
	"time"

	"brine/internal/function"
	"brine/internal/value"
)

type serviceArgs struct {
	Services *value.Map `arg:"services,required"`
}

type watchedService struct {
	OnChange bool    `arg:"onchangeonly"`
	AtStart  bool    `arg:"emitatstartup" default:"True"`
	Delay    float64 `arg:"delay"`
	Leftover string  `arg:"uncleanshutdown"` // a file that only a crash leaves behind

	name    string
	running value.Value // None before the first look
	changed time.Time   // zero once that is reported
}

func (b *beacon) service(args serviceArgs) error {
	var services []*watchedService
	for name, settings := range args.Services.All() {
		err := bind("service", settings, func(s watchedService) error {
			s.name, services = value.Str(name), append(services, &s)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return b.poll(func() (err error) {
		for _, s := range services {
			running, statusErr := b.Evaluate("service.status", function.Positional(s.name))
			if err = errors.Join(err, statusErr); statusErr == nil && s.isNews(running) {
				b.emit(s.name, s.describe())
			}
		}
		return err
	})
}

func (s *watchedService) isNews(running value.Value) bool {
	if !value.Equal(running, s.running) && (s.running != nil || s.AtStart) {
		s.changed = time.Now()
	}
	if s.running = running; s.OnChange && (s.changed.IsZero() || time.Since(s.changed).Seconds() < s.Delay) {
		return false
	}
	s.changed = time.Time{}
	return true
}

func (s *watchedService) describe() *value.Map {
	status := value.MapOf("running", s.running)
	if s.Leftover != "" && !value.Truth(s.running) {
		_, err := os.Stat(s.Leftover)
		status.Set("uncleanshutdown", value.Bool(err == nil))
	}
	return value.MapOf(s.name, status, "service_name", s.name)
}
