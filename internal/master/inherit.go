package master

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
	"brine/targeting"
)

// inheritFromSalt reads Salt's cache for the minions that have yet to connect. Without it, a state
// that lists hosts from the mine would write a short list while a fleet moves over.
func (m *master) inheritFromSalt() {
	folders, _ := os.ReadDir(m.config.Path("cachedir", "minions")) // there are none where Salt has never run
	ids := make([]string, len(folders))
	for i, folder := range folders {
		ids[i] = folder.Name()
	}
	if len(ids) == 0 {
		return
	}
	reported := func(mn *minion) bool { return mn.grains.Load() != nil }
	begun := slices.ContainsFunc(m.lookUp(m.keys.Accepted()), reported)
	var group errgroup.Group
	group.SetLimit(100) // they share commits
	for _, mn := range slices.DeleteFunc(m.lookUp(ids), reported) {
		group.Go(func() error {
			err := m.inheritGrains(mn)
			// Once the move has begun, the mine is Brine's: what has been cleared must not come back.
			if !begun {
				err = errors.Join(err, m.inheritMine(mn))
			}
			if err != nil {
				m.log.Warn("cannot take over what Salt has cached: "+err.Error(), "minion", mn.id)
			}
			return nil
		})
	}
	_ = group.Wait() // each has logged its own
}

// inheritGrains serves targets alone. The minion's own first report is the one that pillar trusts.
func (m *master) inheritGrains(mn *minion) error {
	data, err := m.saltCache(mn, "data.p")
	if grains, found := data.At("grains").(*value.Map); found {
		grains.Set("id", value.String(mn.id))
		mn.inherited.Store(new(pack.Of(grains)))
	}
	return err
}

func (m *master) inheritMine(mn *minion) error {
	mine, err := m.saltCache(mn, "mine.p")
	if mine.Len() == 0 {
		return err
	}
	var change pubsub.MineChange
	for name, v := range mine.All() {
		entry := pubsub.MineEntry{Function: value.Str(name)}
		if wrapped, _ := v.(*value.Map); wrapped.Has("__saltmine_acl__") {
			if v = wrapped.At("__data__"); wrapped.Has("allow_tgt") {
				kind, _ := wrapped.At("allow_tgt_type").(value.String)
				entry.AllowKind, entry.Allow = targeting.Given(string(kind), wrapped.At("allow_tgt"))
			}
		}
		entry.Value = pack.Of(v)
		change.Set = append(change.Set, entry)
	}
	_, err = m.changeMine(mn, change)
	return err
}

func (m *master) saltCache(mn *minion, file string) (*value.Map, error) {
	packed, err := os.ReadFile(m.config.Path("cachedir", "minions", mn.id, file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return pack.Value(packed).UnpackMap()
}
