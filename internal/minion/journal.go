package minion

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/pack"
	"brine/keys"
	"brine/pubsub"
)

// keepResults is how long a result waits for a master that knows its job.
const keepResults = 30 * 24 * time.Hour

// journal has a file for each job that changes the host, from its start until
// the master has stored its result. It is empty while the job runs, and then
// holds the result: a version byte and encrypted msgpack.
type journal struct {
	dir    string
	sealer *keys.Sealer
}

const journalVersion = 1

func openJournal(dir string, pair *keys.Pair) (*journal, error) {
	sealer, err := pair.Sealer()
	return &journal{dir, sealer}, err
}

func isJID(text string) bool { return len(text) == 20 && strings.Trim(text, "0123456789") == "" }

func (j *journal) path(jid string) string { return filepath.Join(j.dir, jid) }

func (j *journal) start(jid string) error {
	if err := keys.MakeDir(j.dir); err != nil {
		return err
	}
	dir, err := os.Open(j.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	return errors.Join(os.WriteFile(j.path(jid), nil, 0o600), dir.Sync())
}

func (j *journal) save(result pubsub.Result) error {
	sealed := j.sealer.Seal(result.JID, pack.Marshal(nil, result))
	return atomicfile.Write(j.path(result.JID), append([]byte{journalVersion}, sealed...), 0o600)
}

func (j *journal) forget(jid string) {
	_ = os.Remove(j.path(jid)) // one that stays is offered again, which the master ignores
}

// outdated is no reason to drop a result before a master is asked, since the clock may have jumped.
func (j *journal) outdated(jid string) bool {
	info, err := os.Stat(j.path(jid))
	return err == nil && time.Since(info.ModTime()) > keepResults
}

// left returns the results in the journal. A job without a readable one was lost.
func (j *journal) left() ([]pubsub.Result, error) {
	entries, err := os.ReadDir(j.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var results []pubsub.Result
	for _, entry := range entries {
		if jid := entry.Name(); isJID(jid) {
			results = append(results, j.read(jid))
		}
	}
	return results, err
}

func (j *journal) read(jid string) (result pubsub.Result) {
	content, _ := os.ReadFile(j.path(jid))
	if len(content) > 0 && content[0] == journalVersion {
		if data, err := j.sealer.Open(jid, content[1:]); err == nil && pack.Unmarshal(data, &result) == nil {
			return result
		}
	}
	return lost(jid)
}
