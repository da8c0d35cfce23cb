package keys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"brine/internal/config"
	"brine/internal/pattern"
)

// Decide returns the state that a master's settings give a new id.
func Decide(c *config.Config, id string) (State, error) {
	// A list of rejections that cannot be read accepts nobody.
	if rejected, err := listed(c.Text("autoreject_file"), id); err != nil {
		return Unaccepted, err
	} else if rejected {
		return Rejected, nil
	}
	signed, err := listed(c.Text("autosign_file"), id)
	if signed || c.Bool("auto_accept") {
		return Accepted, nil
	}
	return Unaccepted, err
}

// listed says whether a line of a file matches id, as a glob or as a whole regular expression.
func listed(path, id string) (bool, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil && info.Mode()&0o022 != 0 {
		err = fmt.Errorf("%s is ignored, because others may write to it; run chmod go-w on it", path)
	}
	if err != nil {
		return false, err
	}
	text, err := os.ReadFile(path)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && pattern.MatchEither(line, id) {
			return true, nil
		}
	}
	return false, err
}
