package pubsub

import (
	"maps"
	"slices"

	"brine/internal/pack"
)

// What a minion asks of its master on its own account, and not for a job's sake.
// None of them names the minion: the key does.
var (
	// Arrive follows each subscription. It returns whether the pillar may hold any of StandingKeys.
	Arrive    = Call[Arrival, bool]{Kind: "arrival"}
	SendEvent = Call[Event, Nothing]{Kind: "event"}
	// RecordRun returns once the run is in the job store.
	RecordRun  = Call[Run, Nothing]{Kind: "scheduled run", Large: true}
	ChangeMine = Call[MineChange, Nothing]{Kind: "mine change"}
	ReadMine   = Call[MineQuery, []MineEntry]{Kind: "mine query"}
)

// The keys, in a pillar or in grains, that forbid a minion work.
const (
	Blackout          = "minion_blackout"
	BlackoutWhitelist = "minion_blackout_whitelist"
	CommandBlacklist  = "cmd_blacklist_glob"
	CommandWhitelist  = "cmd_whitelist_glob"
)

// StandingKeys are the keys of a pillar that its minion heeds outside jobs too: they ask for work, or forbid it.
var StandingKeys = []string{"mine_functions", "schedule", "beacons", Blackout, BlackoutWhitelist, CommandBlacklist, CommandWhitelist}

// Arrival says that a daemon takes jobs.
type Arrival struct {
	Grains pack.Value // those that start_event_grains names
}

// Event is for the master's bus.
type Event struct {
	Tag     string
	Data    pack.Value
	JID     string   // of the state run that it reports on
	Secrets []string // that Data holds
}

// Run is a job that a minion has run by its own schedule.
type Run struct {
	Schedule string // the name of the entry
	Call     Invocation
	Metadata pack.Value
	Result   Result
}

// MineEntry is what one minion has published under one name.
type MineEntry struct {
	Minion   string // filled in by the master
	Function string
	Value    pack.Value
	// Only minions that this target matches may read it; "" is all.
	Allow, AllowKind string
}

// MineChange alters the caller's entries, in the order of its fields.
type MineChange struct {
	Clear  bool
	Delete string
	Set    []MineEntry
}

// MineQuery asks for some entries of the minions that a target matches.
type MineQuery struct {
	Target, TargetKind string
	Functions          []string
}

// Apply returns a minion's entries as the change leaves them.
func (c MineChange) Apply(entries []MineEntry) []MineEntry {
	byName := map[string]MineEntry{}
	for _, entry := range entries {
		if !c.Clear && entry.Function != c.Delete {
			byName[entry.Function] = entry
		}
	}
	for _, entry := range c.Set {
		byName[entry.Function] = entry
	}
	return slices.Collect(maps.Values(byName))
}

// HasArguments says whether a call has any, as words or as values.
func (i Invocation) HasArguments() bool { return len(i.Words)+len(i.Positional)+len(i.Keywords) > 0 }
