package master

import (
	"fmt"

	"brine/internal/control"
	"brine/internal/master/cluster"
	"brine/pubsub"
)

// What is passed on to the master that follows a job.
const (
	reportPassed cluster.Letter[said[pubsub.Report]]   = "report"
	notePassed   cluster.Letter[passedNote]            = "note"
	startPassed  cluster.Question[said[string]]        = "start"
	resultPassed cluster.Question[said[pubsub.Result]] = "result"
)

// said is the word of a minion, whose key the sender has checked.
type said[Word any] struct {
	Minion string
	Word   Word
}

type passedNote struct {
	JID  string
	Note control.Event
}

func (c *clustered) deskFor(jid string) desk {
	m := c.master
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.jobs[jid] != nil || len(jid) != len(exampleJID) {
		return m
	}
	return c
}

func (c *clustered) takeReport(mn *minion, report pubsub.Report) {
	if mn == nil || len(report.Output) > pubsub.MaxRequest || c.master.throttle(mn, len(report.Output)) != nil {
		return
	}
	report.Step = fmt.Sprintf("%.200s", report.Step)
	send := reportPassed.Send
	if len(report.Output) > 0 {
		send = reportPassed.Offer
	}
	send(c.node, cluster.Address{JID: report.JID}, said[pubsub.Report]{mn.id, report})
}

func (c *clustered) takeNote(jid string, note control.Event) {
	notePassed.Offer(c.node, cluster.Address{JID: jid}, passedNote{jid, note})
}

func (c *clustered) storeStart(mn *minion, jid string) (pubsub.Nothing, error) {
	_, err := startPassed.Ask(c.node, jid, said[string]{mn.id, jid})
	return pubsub.Nothing{}, err
}

// takeResult answers only after the job's master has: that one then never sends the job again.
func (c *clustered) takeResult(mn *minion, result pubsub.Result) (known bool, err error) {
	return resultPassed.Ask(c.node, result.JID, said[pubsub.Result]{mn.id, result})
}

func (c *clustered) serveJobs() {
	m := c.master
	cluster.On(c.node, notePassed, func(_ int64, passed passedNote) { m.takeNote(passed.JID, passed.Note) })
	cluster.On(c.node, reportPassed, func(_ int64, report said[pubsub.Report]) {
		for _, mn := range m.lookUp([]string{report.Minion}) {
			m.takeReport(mn, report.Word)
		}
	})
	onSaid(c, resultPassed, m.takeResult)
	onSaid(c, startPassed, func(mn *minion, jid string) (bool, error) {
		_, err := m.storeStart(mn, jid)
		return err == nil, err
	})
}

func onSaid[Word any](c *clustered, kind cluster.Question[said[Word]], take func(*minion, Word) (bool, error)) {
	cluster.OnQuestion(c.node, kind, func(s said[Word]) (bool, error) {
		minions := c.master.lookUp([]string{s.Minion})
		if len(minions) == 0 {
			return false, errNotAccepted
		}
		return take(minions[0], s.Word)
	})
}

// JobsHandedOver takes up a master's jobs as that master would have after a restart.
func (c *clustered) JobsHandedOver(jids []string) error {
	for _, jid := range jids {
		record, err := c.shared.Job(jid)
		if record != nil && record.Pending != nil && c.deskFor(jid) == desk(c) {
			err = c.master.resume(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
