package protect

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brine/internal/highstate/subject"
	"brine/modules/file"
	"brine/states"
)

func (e Entry) thing() subject.Thing { return subject.Thing{Kind: states.Kind(e.Kind), Name: e.Name} }

// Check refuses a step that would remove a protected thing, unless that is among the released ones.
func (l *List) Check(change *states.Change, forecast *states.Forecast, released []subject.Thing) error {
	removed := removals(change.Effects)
	if len(removed) == 0 && change.Collateral == nil {
		return nil
	}
	entries, err := l.Entries()
	if err != nil {
		return err
	}
	entries = without(entries, released)
	if more := change.Collateral; more != nil && slices.ContainsFunc(entries, func(e Entry) bool { return e.Kind == string(more.Kind) }) {
		names, err := more.Names()
		if err != nil {
			return fmt.Errorf("cannot tell whether a protected %s would be removed: %w", more.Kind, err)
		}
		for _, name := range names {
			removed[plain(subject.Thing{Kind: more.Kind, Name: name})] = true
		}
	}
	for _, entry := range entries {
		if t := entry.thing(); isRemoved(t, removed, forecast) {
			return fmt.Errorf("Refusing to remove %s, which the state '%s' has protected. To allow it, apply a state for it with protect: False", t, entry.State)
		}
	}
	return nil
}

// removals returns what the effects remove, under each of its names.
func removals(effects []states.Effect) map[subject.Thing]bool {
	removed := map[subject.Thing]bool{}
	for _, effect := range effects {
		if effect.Action != states.Remove && !changesType(effect) {
			continue
		}
		removed[plain(subject.Thing{Kind: effect.Kind, Name: effect.Name})] = true
		if effect.Kind == states.Path {
			removed[subject.Thing{Kind: states.Path, Name: place(effect.Name)}] = true
		}
	}
	return removed
}

// changesType says whether an update does away with a file, as by putting a link in its place.
func changesType(effect states.Effect) bool {
	if effect.Action != states.Update || effect.File == nil {
		return false
	}
	old, err := os.Lstat(effect.Name)
	return err == nil && old.Mode().Type() != effect.File.Mode.Type()
}

// plain drops the architecture of a package.
func plain(t subject.Thing) subject.Thing {
	if t.Kind == states.Package {
		t.Name, _, _ = strings.Cut(t.Name, ":")
	}
	return t
}

// place follows the links above a path, but not one at it.
func place(path string) string {
	return filepath.Join(file.RealPath(filepath.Dir(path)), filepath.Base(path))
}

func isRemoved(t subject.Thing, removed map[subject.Thing]bool, forecast *states.Forecast) bool {
	if t.Kind != states.Path {
		return removed[plain(t)]
	}
	if _, err := os.Lstat(t.Name); !forecast.Exists(states.Path, t.Name, !file.IsAbsent(err)) {
		return false
	}
	for _, path := range []string{t.Name, place(t.Name), file.RealPath(t.Name)} {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if removed[subject.Thing{Kind: states.Path, Name: path}] {
				return true
			}
		}
	}
	return false
}
