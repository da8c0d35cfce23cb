package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/pflag"

	"brine/internal/config"
	"brine/internal/logging"
)

// Settings are the flags that say where the configuration is, and what to log.
type Settings struct {
	Dir                             string
	logLevel, logFile, logFileLevel string
}

// AddFlags declares the flags.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	flags.StringVarP(&s.Dir, "config-dir", "c", config.DefaultDir(), "the `folder` of the configuration files")
	flags.StringVarP(&s.logLevel, "log-level", FreeShorthand(flags, "l"), "", "what to log here: trace, debug, info, warning, error, critical or quiet")
	flags.StringVar(&s.logFile, "log-file", "", "the log `file`")
	flags.StringVar(&s.logFileLevel, "log-file-level", "", "what to log to that file")
}

// Load reads the configuration and sets up logging. Only a daemon warns of
// settings that resemble no known one, because users may have their own.
func (s *Settings) Load(role config.Role, daemon bool) (*config.Config, *slog.Logger, error) {
	if _, err := os.Stat(s.Dir); err != nil && s.Dir != config.DefaultDir() {
		return nil, nil, fmt.Errorf("the folder given with -c: %w", err)
	}
	c, unknown, err := config.Load(role, s.Dir)
	if err != nil {
		return nil, nil, err
	}
	if s.logFile != "" {
		c = c.With("log_file", s.logFile)
	}
	level, err := logging.ParseLevel(cmp.Or(s.logLevel, c.Text("log_level")))
	if err != nil && s.logLevel != "" && !daemon {
		return nil, nil, Usage("%w. If -l belongs to a command, quote all of that: cmd.run 'ls -l'", err)
	}
	if err != nil {
		return nil, nil, usageError{err}
	}
	fileLevel, err := logging.ParseLevel(cmp.Or(s.logFileLevel, c.Text("log_level_logfile"), c.Text("log_level")))
	if err != nil {
		return nil, nil, usageError{err}
	}
	log := logging.New(logging.Sink{Writer: os.Stderr, Level: level}, logging.Sink{Writer: logging.File(c.Text("log_file")), Level: fileLevel, Stamp: true})
	for _, setting := range unknown {
		if daemon || setting.Guess != "" {
			log.Warn(setting.String())
		}
	}
	return c, log, nil
}

// FreeShorthand returns a letter, or "" if the command uses it for a flag of its own, as salt-key does -l.
func FreeShorthand(flags *pflag.FlagSet, letter string) string {
	if flags.ShorthandLookup(letter) != nil {
		return ""
	}
	return letter
}
