package fault_test

import (
	"fmt"

	"brine/pubsub"
)

// gatedCommand notes each run in the file "ran", and ends once there is a file "gate".
const gatedCommand = "echo once >>ran; until [ -e gate -o ! -e ran ]; do sleep 0.1; done; echo finished"

// gated returns once a minion has begun gatedCommand.
func (r *rig) gated(minion string, flags ...string) (jid string) {
	r.t.Helper()
	jid = r.async(append(flags, minion, "cmd.run", gatedCommand, "cwd="+r.Dir)...)
	r.awaitFile("ran", "once")
	return jid
}

func (r *rig) expectFinishedOnce(jid, minion string) {
	r.t.Helper()
	r.awaitStatus(jid, minion, pubsub.Returned)
	if answer, runs := string(r.job(jid).Result[minion].Return), r.read("ran"); answer != `"finished"` || runs != "once\n" {
		r.t.Errorf("the job answered %s after the runs %q", answer, runs)
	}
}

// awaitSaved waits until a minion's journal holds a job's result.
func (r *rig) awaitSaved(jid, minion string) (path string) {
	r.t.Helper()
	name := minion + "/" + journalDir + "/" + jid
	r.await("true", func() string { return fmt.Sprint(r.read(name) != "") })
	return r.path(name)
}
