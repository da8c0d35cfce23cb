package minion

import (
	"bytes"
	"cmp"
	"context"

	"brine/pubsub"
)

// SendEvent implements event.Sender. It names the secrets in the event, because the master does not know those of pillar=.
func (j *job) SendEvent(ctx context.Context, e pubsub.Event) error {
	for _, secret := range j.knownSecrets() {
		if bytes.Contains(e.Data, []byte(secret)) {
			e.Secrets = append(e.Secrets, secret)
		}
	}
	_, err := ask(ctx, j.agent.upstream.(*remote), pubsub.SendEvent, e)
	return err
}

// JobID implements event.Sender. A call on the spot has no id, and gives Salt's word for that.
func (j *job) JobID() string { return cmp.Or(j.JID, "req") }
