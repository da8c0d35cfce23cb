// Package control is what an operator asks of a master, over its Unix socket.
// It may import pubsub, keys and the packages below them.
package control

import (
	"time"

	"brine/keys"
	"brine/pubsub"
)

// The requests.
var (
	// Publish returns once the job is stored and sent. With Watch, Started and Happened follow it.
	Publish = pubsub.Call[Publication, Receipt]{Kind: "job", Large: true}
	// Run calls a runner, such as jobs.list_jobs.
	Run        = pubsub.Call[pubsub.Invocation, pubsub.Result]{Kind: "runner"}
	ChangeKeys = pubsub.Call[[]KeyChange, pubsub.Nothing]{Kind: "key change", Large: true}
	// TrustGrains makes the last reports of these minions their trusted grains.
	TrustGrains = pubsub.Call[[]string, pubsub.Nothing]{Kind: "trust", Large: true}
)

// What the watcher of a job is told, in this order.
const (
	Started  pubsub.Notice[Start] = "started"
	Happened pubsub.Notice[Event] = "event"
)

// Printed is text for standard output, from a runner that has not ended yet.
const Printed pubsub.Notice[string] = "printed"

// Publication asks for a job. The master fills in the Job's JID, User and Check.
type Publication struct {
	Job       pubsub.Job
	Delimiter string
	// Minions, if set, are the target, in place of the one that the Job names.
	Minions []string

	Preview bool // only say which minions the target matches
	Watch   bool
	Subset  int
	Pace    Pace
	Queue   time.Duration // how long the job waits for a minion that is not connected
	Timeout time.Duration
}

// Pace says how a job is rolled out. With the zero Pace, all minions start at once.
type Pace struct {
	Batch    string // how many minions work at once, or what share, such as "10%"
	Pause    time.Duration
	Canaries int    // go first, and must all succeed
	MaxFail  string // a number or a share; once more have failed, no more start
}

// Receipt answers a Publication. With no minions there is no job.
type Receipt struct {
	JID     string
	Minions []string
}

// Start gives the first status of each target.
type Start struct {
	JID     string
	Targets map[pubsub.Status][]string
	Parked  []string // queued until they connect
}

// Event is news of one minion: a new status, or else a Report or a Note.
type Event struct {
	Minion string
	Result pubsub.Result
	Report pubsub.Report
	Note   string // from the master, for the operator alone
}

// KeyChange moves a key to another state, or deletes it if To is "".
type KeyChange struct {
	ID       string
	From, To keys.State
}
