package master

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"brine/internal/event"
	"brine/internal/secret"
	"brine/internal/value"
	"brine/pubsub"
)

// news is an event before it is packed.
type news struct {
	data             *value.Map
	secrets, minions []string
}

// fire puts an event on the bus. It is made only if somebody listens for its tag.
func (m *master) fire(tag string, describe func() news) {
	if !m.events.Wants(tag) {
		return
	}
	var err error
	defer func() { m.logFailure(err) }()
	defer value.Catch(&err)
	n := describe()
	e := event.New(tag, n.data, m.config.Int("max_event_size"))
	e.Secrets, e.Minions = n.secrets, n.minions
	m.events.Fire(e)
}

// offer is fire for an event that a peer has caused, and that can wait for the reactor.
func (m *master) offer(tag string, describe func() news) error {
	return m.events.Offer(m.ctx, tag, func() { m.fire(tag, describe) })
}

// shown returns an event's tag and data with its secrets masked.
func (m *master) shown(e event.Event) (tag string, data value.Value, err error) {
	defer value.Catch(&err)
	data, err = e.Data.Unpack()
	masker := m.maskerOf(e)
	return masker.Text(e.Tag), masker.Value(data), err
}

func (m *master) maskerOf(e event.Event) *secret.Masker {
	secrets, view := slices.Clone(e.Secrets), m.pillarView()
	for _, mn := range m.lookUp(e.Minions) {
		own, _ := m.secretsOf(mn, view, true)
		secrets = append(secrets, own...)
	}
	slices.Sort(secrets)
	return secret.NewMasker(slices.Compact(secrets))
}

// secretsIn returns what lies below a key that looks like a secret's.
func (m *master) secretsIn(data value.Value) []string {
	return secret.Keys(m.config.Texts("secret_keys")).Find(data)
}

// maxEventSecrets bounds the work of masking one event.
const maxEventSecrets = 1000

// takeEvent stamps a minion's event with the id that its key proves.
func (m *master) takeEvent(mn *minion, e pubsub.Event) (nothing pubsub.Nothing, err error) {
	if len(e.Secrets) > maxEventSecrets || len(e.JID) > len(exampleJID) {
		return nothing, errors.New("the event holds too many secrets, or a malformed job id")
	}
	size := len(e.Tag) + len(e.Data) + len(strings.Join(e.Secrets, ""))
	if err := cmp.Or(event.CheckTag(e.Tag, mn.id), m.throttle(mn, size)); err != nil {
		return nothing, err
	}
	return nothing, m.offer(e.Tag, func() news {
		content, _ := e.Data.Unpack() // the message has been checked
		data, isMap := content.(*value.Map)
		if !isMap || !strings.HasPrefix(e.Tag, "salt/beacon/") { // only a beacon's data has no envelope
			data = minionEnvelope(e.Tag, content)
		}
		if data.Set("id", value.String(mn.id)); e.JID != "" {
			data.Set("jid", value.String(e.JID))
		} else {
			e.Secrets = append(e.Secrets, m.secretsIn(content)...)
		}
		return news{data, e.Secrets, []string{mn.id}}
	})
}

func minionEnvelope(tag string, data value.Value) *value.Map {
	return value.MapOf("id", nil, "cmd", "_minion_event", "pretag", nil, "data", data, "tag", tag)
}

func (m *master) announceStart(mn *minion, arrival pubsub.Arrival) error {
	if m.events.Idle() {
		return nil
	}
	err := m.throttle(mn, len(arrival.Grains))
	for _, tag := range []string{"minion_start", "salt/minion/" + mn.id + "/start"} {
		err = cmp.Or(err, m.offer(tag, func() news {
			data := minionEnvelope(tag, value.String("Minion "+mn.id+" started at "+time.Now().Format(time.ANSIC)))
			data.Set("id", value.String(mn.id))
			if grains, _ := arrival.Grains.UnpackMap(); grains.Len() > 0 {
				data.Set("grains", grains)
			}
			return news{data: data}
		}))
	}
	return err
}
