package pubsub

import (
	"fmt"

	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/keys"
	"brine/targeting"
)

// What a minion asks of its master, on the ROUTER port. All but SayHello need an accepted key.
var (
	SayHello     = Call[Hello, Welcome]{Kind: "hello"}
	ReportGrains = Call[pack.Value, Nothing]{Kind: "grains report"}
	GetPillar    = Call[PillarRequest, Pillar]{Kind: "pillar"}
	StatFiles    = Call[[]Wanted, Stats]{Kind: "stat"}
	ReadFile     = Call[Span, Piece]{Kind: "read"}
	ListFiles    = Call[fileserver.Ref, fileserver.Listing]{Kind: "list"}
	// StartJob returns once the master has stored that the job with this id runs.
	StartJob = Call[string, Nothing]{Kind: "start"}
	// ReturnResult returns once the result is stored; false means that this master does not know the job.
	ReturnResult = Call[Result, bool]{Kind: "result", Large: true}
)

const (
	// Published goes out on the PUB port, only to the minions that the target matches.
	Published Notice[Job] = "job"
	// KeyStatus tells a minion that its key is not accepted, or no longer: "" if it was deleted.
	KeyStatus Notice[keys.State] = "key"
	// Reported carries a running job's progress and output.
	Reported Notice[Report] = "report"
	// Leaving says that a minion takes no more jobs, though results may follow.
	Leaving Notice[Nothing] = "leaving"
)

// Hello offers the key of the handshake for an id. The reply waits until it is accepted.
type Hello struct {
	ID      string
	Daemon  bool // it will subscribe
	PID     int
	Version string
}

// Welcome is what an accepted minion needs to know.
type Welcome struct {
	PublishPort int
	Topic       string          // to subscribe to; it joins the two connections into one session
	Settings    pack.Value      // those of the master's that govern state runs
	Grains      fileserver.Hash // of the minion's last report
}

// Job is one or more calls for the minions that a target matches.
type Job struct {
	JID        string
	User       string
	Target     string // as the operator wrote it
	TargetKind string
	Check      targeting.Expr // for the minion to match again
	Calls      []Invocation
	Verbatim   []string // keywords whose values stay text
	Payload    []byte   // a piece of a file, for cp.recv; it is never recorded

	// EndsInCheck says that the last call only checks the outcome of the others.
	EndsInCheck bool
	ShowSecrets bool
	Follow      bool // send the output of commands as it comes
	Progress    bool // send the current step of a slow job
	// Probe is set for a job that the minion may have begun: it must answer, but not start it.
	Probe bool
}

// Invocation is a function with its arguments as the operator typed them.
type Invocation struct {
	Function string
	Words    []string
	// Further arguments, which are values already.
	Positional, Keywords pack.Value
}

// Status is where a job stands for one minion.
type Status string

// The statuses. The first three are open; the others are final, though a late result is still taken.
const (
	Queued       Status = "queued"
	Sent         Status = "sent"
	Running      Status = "running"
	Returned     Status = "returned"
	Declined     Status = "declined"
	NotConnected Status = "not connected"
	Expired      Status = "expired"
	Lost         Status = "lost"
)

// Open says whether more is to come.
func (s Status) Open() bool { return s == Queued || s == Sent || s == Running }

// Result is how a job ended on a minion.
type Result struct {
	JID       string
	Status    Status // Returned, Declined or Lost
	Value     pack.Value
	Code      int
	Outputter string
	Check     string // why the job's check failed, for the operator who is watching
	// Secrets are those that the job saw, which the master may have forgotten when the result comes.
	Secrets []string
}

// LimitSecrets returns as many secrets as a Result may have.
func LimitSecrets(secrets []string) []string {
	const maxSize, leastSize = MaxRequest / 2, 16
	size := 0
	for i, text := range secrets {
		if size += max(len(text), leastSize); size > maxSize {
			return secrets[:i]
		}
	}
	return secrets
}

// CheckResult says whether a result's value fits every message and document that passes it on.
func CheckResult(v pack.Value) error {
	if limit := MaxMessage - MaxRequest; len(v) > limit {
		return fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	const levelsAround = 10 // for the maps in which ctl and the runners show it
	return v.Check(levelsAround)
}

// Report is news of a running job. One with no step or output says only that it runs.
type Report struct {
	JID    string
	Step   string
	Output []byte
}

// PillarRequest asks for the caller's own pillar. It names no minion: the key does.
type PillarRequest struct {
	Env  string
	JID  string          // whose operator may see why it fails
	Have fileserver.Hash // the version that the minion holds
	Pin  string          `msgpack:",omitempty"` // the job's, once it has one: see fileserver.WithPin
}

// Pillar is a minion's pillar. Data is left out if the minion holds this version.
type Pillar struct {
	Version fileserver.Hash
	Data    pack.Value
	Secrets []string
	Pin     string `msgpack:",omitempty"` // for the job's further requests, if the pillar is read from git
}

// Limits of file requests.
const (
	MaxWanted    = 1000      // files in one StatFiles
	MaxInline    = 256 << 10 // the largest file that Stats holds
	MaxInlineSum = 4 << 20
	MaxSpan      = 256 << 10
)

// Wanted asks for a file's version and, unless it is Have, maybe its content. The first of a request bears the job's pin.
type Wanted struct {
	Ref     fileserver.Ref
	Content bool
	Have    fileserver.Hash
}

// Stats answers StatFiles.
type Stats struct {
	Envs     []string
	Files    []fileserver.File
	Contents [][]byte // of some of the files; the minion knows them by their hashes
	Pin      string   `msgpack:",omitempty"` // for the job's further requests, if the tree is read from git
}

// Span asks for up to MaxSpan bytes of a file. The minion verifies the whole.
type Span struct {
	Ref    fileserver.Ref
	Offset int64
}
