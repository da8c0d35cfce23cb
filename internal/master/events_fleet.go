package master

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"brine/internal/control"
	"brine/internal/value"
	"brine/keys"
)

func keyAct(state keys.State) string {
	return map[keys.State]string{keys.Accepted: "accept", keys.Unaccepted: "pend", keys.Rejected: "reject", keys.Denied: "denied", "": "delete"}[state]
}

// announceAuth tells what became of the key that a peer has offered, unless the peer has failed.
func (m *master) announceAuth(p *peer, id string, state keys.State, failure error) {
	if failure != nil || state == "" {
		return
	}
	m.logFailure(m.offer("salt/auth", func() news {
		return news{data: value.MapOf("result", state == keys.Accepted || state == keys.Unaccepted, "act", keyAct(state), "id", id, "pub", string(p.conn.Peer.PEM()))}
	}))
}

// announceKeys tells of those changes that have come about.
func (m *master) announceKeys(changes []control.KeyChange) {
	for _, change := range changes {
		_, err := m.keys.Text(cmp.Or(change.To, change.From), change.ID)
		if change.To != "" && err == nil || change.To == "" && errors.Is(err, fs.ErrNotExist) {
			m.fire("salt/key", func() news { return news{data: value.MapOf("result", true, "act", keyAct(change.To), "id", change.ID)} })
		}
	}
}

// announcePresence says at intervals which minions are connected, and which have come or gone.
func (m *master) announcePresence() {
	var before []string
	for m.ctx.Err() == nil {
		time.Sleep(max(m.config.Seconds("loop_interval"), time.Second))
		present := value.Strs(value.Listed((&operator{master: m}).presence(presenceArgs{}, true)))
		if !m.partners.leads() {
			before = present
			continue
		}
		if !slices.Equal(present, before) {
			m.fire("salt/presence/change", func() news {
				return news{data: value.MapOf("new", without(present, before), "lost", without(before, present))}
			})
		}
		m.fire("salt/presence/present", func() news { return news{data: value.MapOf("present", present)} })
		before = present
	}
}

func without(ids, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, found := slices.BinarySearch(sorted, id)
		return found
	})
}
