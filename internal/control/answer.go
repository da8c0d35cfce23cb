package control

import (
	"brine/internal/value"
	"brine/pubsub"
)

// Answer returns what to show for a minion: its result, or why there is none.
func Answer(result pubsub.Result) value.Value {
	if result.Status == pubsub.Returned || len(result.Value) > 0 {
		answer, err := result.Value.Unpack()
		if err != nil {
			return value.String("ERROR: the minion's result cannot be read: " + err.Error())
		}
		return answer
	}
	return value.String("Minion did not return. [" + reason(result.Status) + "]")
}

func reason(status pubsub.Status) string {
	switch status {
	case pubsub.NotConnected:
		return "Not connected"
	case pubsub.Queued:
		return "Not connected; the job is queued for it"
	case pubsub.Expired:
		return "The job was stopped, or expired, before its turn"
	case pubsub.Running:
		return "Still running"
	case pubsub.Lost:
		return "The connection was lost; if its result comes later, jobs.lookup_jid will have it"
	}
	return "No response"
}
