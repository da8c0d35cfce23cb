package mine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"brine/internal/atomicfile"
	"brine/internal/pack"
	"brine/modules"
	"brine/pubsub"
	"brine/targeting"
)

// localStore is the mine of a host without a master: a fleet of one.
type localStore struct{ *modules.Host }

func (s localStore) path() string { return s.Config.DataPath("mine") }

func (s localStore) load() (entries []pubsub.MineEntry, err error) {
	content, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = pack.Unmarshal(content, &entries)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the mine in %s: %w", s.path(), err)
	}
	return entries, nil
}

func (s localStore) ChangeMine(_ context.Context, change pubsub.MineChange) (err error) {
	var entries []pubsub.MineEntry
	if !change.Clear {
		entries, err = s.load()
	}
	if err := errors.Join(err, os.MkdirAll(s.Config.DataPath(), 0o700)); err != nil {
		return err
	}
	return atomicfile.Write(s.path(), pack.Marshal(nil, change.Apply(entries)), 0o600)
}

func (s localStore) ReadMine(_ context.Context, query pubsub.MineQuery) ([]pubsub.MineEntry, error) {
	entries, err := s.load()
	entries = slices.DeleteFunc(entries, func(entry pubsub.MineEntry) bool { return !slices.Contains(query.Functions, entry.Function) })
	if len(entries) == 0 {
		return nil, err
	}
	target, err := targeting.Parse(query.TargetKind, query.Target, targeting.Options{Nodegroups: s.Config.Map("nodegroups")})
	if err != nil {
		return nil, err
	}
	self := targeting.Minion{ID: s.Config.Text("id"), Grains: s.Grains, Pillar: s.Pillar}
	if matches, err := target.Match(self); !matches {
		return nil, err
	}
	for i := range entries {
		entries[i].Minion = self.ID
	}
	return entries, nil
}
