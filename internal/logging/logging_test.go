package logging_test

import (
	"log/slog"
	"strings"
	"testing"

	"brine/internal/logging"
)

func TestLinesAreMaskedEscapedAndFiltered(t *testing.T) {
	var out strings.Builder
	log := logging.New(logging.Sink{Writer: &out, Level: slog.LevelWarn})
	logging.Hide(log, []string{"tangerine"})
	log.Info("not shown")
	log.With("minion", "a\x07").Warn("said tangerine\n[ERROR   ] forged")
	if want := "[WARNING ] said **********\n  [ERROR   ] forged minion=a\\x07\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
