package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"brine/internal/source"
	"brine/internal/spell"
	"brine/internal/value"
)

// Unknown is a setting that neither Brine nor Salt knows. Users may have their own, for config.get.
type Unknown struct {
	Pos   source.Pos
	Name  string
	Guess string // the known setting that it resembles, or ""
}

func (u Unknown) String() string { return u.Fault().Error() }

// Fault describes the setting at its place.
func (u Unknown) Fault() error {
	if u.Guess == "" {
		return source.Errorf(u.Pos, "unknown setting %s, which only config.get will see", u.Name)
	}
	return source.Errorf(u.Pos, "unknown setting %s; did you mean %s?", u.Name, u.Guess)
}

// review checks each setting that a user wrote, and reports every fault at once. It removes the faulty ones.
func review(role Role, given *value.Map) (unknown []Unknown, err error) {
	var faults []error
	for key, v := range given.Clone().All() {
		name, pos := value.Str(key), given.Pos(key)
		known, fault := judge(role, name, v)
		if fault != nil {
			faults = append(faults, source.Errorf(pos, "%s: %w", name, fault))
			given.DeleteKey(key)
		} else if !known {
			unknown = append(unknown, Unknown{pos, name, spell.Guess(name, knownNames())})
		}
	}
	return unknown, errors.Join(faults...)
}

func judge(role Role, name string, v value.Value) (known bool, err error) {
	for _, s := range settings {
		if s.name != name {
			continue
		}
		if known = true; s.isFor(role) {
			if v == nil && s.fallback != nil && value.Truth(value.Of(s.fallback)) {
				return true, errors.New("has no value; give it one, or remove the line")
			}
			return true, s.check(v)
		}
	}
	if harmless, lacking := lacks(name); lacking {
		if !harmless(v) {
			return true, errors.New("Brine does not have this feature of Salt, and will not run as if it did; remove the setting")
		}
		return true, nil
	}
	return known || isTuning(name), nil
}

func knownNames() []string {
	names := slices.Concat(strings.Fields(tuning), strings.Fields(features))
	for _, s := range settings {
		names = append(names, s.name)
	}
	return names
}

// oneOf returns the check of a setting that takes certain words only.
func oneOf(words ...string) func(value.Value) error {
	return func(v value.Value) error {
		for _, item := range value.Listed(v) {
			if word := value.Str(item); !slices.Contains(words, word) {
				return fmt.Errorf("Brine takes %s, and not %s", strings.Join(words, ", "), word)
			}
		}
		return nil
	}
}

func filePath(v value.Value) error {
	if strings.Contains(value.Str(v), "://") {
		return errors.New("Brine logs to a file and to standard error; for syslog, let systemd's journal forward the latter")
	}
	return text(v)
}
