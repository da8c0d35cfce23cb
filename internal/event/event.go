// Package event is the master's bus: it hands each event to the listeners that
// want its tag, and bounds what waits for each. It may import pack, pattern and value.
package event

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"brine/internal/pack"
	"brine/internal/value"
)

// Event is something that has happened. Its secrets are masked by whoever shows it.
type Event struct {
	Tag  string
	Data pack.Value // a map
	// The secrets that Data may hold: these, and those in the pillars of these minions.
	Secrets, Minions []string
}

// Trimmed stands for a part of an event that is too large.
const Trimmed = value.String("VALUE_TRIMMED")

// New returns an event with Salt's time stamp. If data is larger than limit, its large values are trimmed.
func New(tag string, data *value.Map, limit int) Event {
	data.Set("_stamp", value.String(time.Now().UTC().Format("2006-01-02T15:04:05.000000")))
	packed := pack.Of(data)
	if len(packed) > limit {
		for _, key := range data.Keys() {
			if v, _ := data.GetKey(key); len(pack.Of(v)) > max(limit/data.Len(), leastSize) {
				data.SetKey(key, Trimmed)
			}
		}
		packed = pack.Of(data)
	}
	// A tag is printed at the start of a line, and must not be able to begin another.
	return Event{Data: packed, Tag: strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, tag)}
}

// leastSize is what a waiting event counts for at least.
const leastSize = 1 << 10

func (e Event) size() int {
	size := len(e.Tag) + len(e.Data) + 16*len(e.Minions)
	for _, secret := range e.Secrets {
		size += 16 + len(secret)
	}
	return max(size, leastSize)
}

// MaxTag is the length of the longest tag that a minion may send. A beacon's holds a path.
const MaxTag = 8 << 10

// CheckTag says whether a minion may send an event with a tag. Reactors trust
// tags, so it may use neither the master's nor those of another minion.
func CheckTag(tag, minion string) error {
	if tag == "" || len(tag) > MaxTag {
		return fmt.Errorf("an event's tag has 1 to %d bytes", MaxTag)
	}
	if !mayUse(strings.Split(tag, "/"), minion) {
		return fmt.Errorf("the tag %.100q belongs to the master or to another minion; choose one that does not start with salt/", tag)
	}
	return nil
}

func mayUse(parts []string, minion string) bool {
	if len(parts) == 1 || parts[0] != "salt" {
		return !slices.Contains([]string{"minion_start", "syndic_start"}, parts[0])
	}
	has := func(at int, word string) bool { return at < len(parts) && parts[at] == word }
	switch parts[1] {
	case "beacon":
		return has(2, minion)
	case "minion":
		return has(2, minion) && parts[len(parts)-1] != "start"
	case "state_result":
		return has(3, minion)
	case "job":
		return len(parts) == 6 && has(3, "prog") && has(4, minion) && isNumber(parts[5])
	case "auth", "key", "presence", "run", "wheel", "netapi", "reactors", "fileserver", "cloud", "engines", "syndic", "batch", "event":
		return false
	}
	return true
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
