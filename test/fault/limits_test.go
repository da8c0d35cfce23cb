package fault_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

func nested(depth int) pack.Value { return pack.Value(strings.Repeat("\x91", depth) + "\xc0") }

func TestABadMessageCostsOnlyItsConnection(t *testing.T) {
	r := guarded(t)
	guest := r.connect("guest")
	r.refused(guest.try(pubsub.SayHello.Kind, pubsub.Hello{ID: "guest", Version: strings.Repeat("x", pubsub.MaxGreeting)}), "")
	r.awaitClosed(guest.conn)
	for name, send := range map[string]func(p *peer) error{
		"a large request": func(p *peer) error { return p.try(pubsub.StartJob.Kind, strings.Repeat("x", pubsub.MaxRequest)) },
		"a large result":  func(p *peer) error { return p.conn.Send(make(pubsub.Message, pubsub.MaxMessage+1)) },
		"deep nesting":    func(p *peer) error { return p.try(pubsub.ReturnResult.Kind, pubsub.Result{Value: nested(5_000_000)}) },
		"a huge array":    func(p *peer) error { return p.try(pubsub.StatFiles.Kind, pack.Value("\xdd\xff\xff\xff\xff")) },
		"the wrong type":  func(p *peer) error { return p.try(pubsub.ReadFile.Kind, "text") },
		"no msgpack":      func(p *peer) error { return p.conn.Send(pubsub.Message("\xc1")) },
	} {
		t.Log(name)
		p := r.accepted("liar")
		_ = send(p) // the master may hang up at any point
		r.awaitClosed(p.conn)
	}
	r.ctl("victim", "test.ping")
	r.await(`"accepted_connections": 1,`, func() string { return r.ctl("run", "manage.health", "--out=json") })
}

func TestRequestsPastALimitAreRefused(t *testing.T) {
	r := guarded(t)
	p := r.accepted("liar")
	r.refused(p.try(pubsub.StatFiles.Kind, make([]pubsub.Wanted, pubsub.MaxWanted+1)), "files at most")
	r.refused(p.try(pubsub.ReportGrains.Kind, pack.Of(value.MapOf("many", make([]int, 100_000)))), "which is the limit")
	r.refused(p.try(pubsub.ReturnResult.Kind, pubsub.Result{Status: pubsub.Running}), "not a result")
	var err error
	for n := 0; n < 100 && err == nil; n++ {
		err = r.connect("liar").try(pubsub.SayHello.Kind, pubsub.Hello{ID: "liar"})
	}
	r.refused(err, "connections to the master, which is the limit")
}

// What carries a result to the operator is nested deeper than the result.
func TestTheDeepestResultHidesNoOther(t *testing.T) {
	r := guarded(t)
	p, jobs := r.join("liar")
	printed := make(chan string, 1)
	go func() {
		output, err := r.Ctl("--static", "--out=raw", "*", "test.ping")
		printed <- fmt.Sprint(output, err)
	}()
	result := pubsub.Result{JID: next(r, jobs).JID, Status: pubsub.Returned, Value: nested(value.MaxDepth + 7)}
	for err := p.try(pubsub.ReturnResult.Kind, result); err != nil; err = p.try(pubsub.ReturnResult.Kind, result) {
		if r.refused(err, "nested more than"); t.Failed() {
			return
		}
		result.Value = result.Value[1:]
	}
	r.expect(next(r, printed), "'victim': True")
	r.ctl("run", "jobs.print_job", result.JID, "--out=raw")
}

func TestAReportWithoutASessionKeepsNoJobOpen(t *testing.T) {
	r := guarded(t)
	p := r.accepted("liar")
	jid := r.async("liar", "test.ping")
	r.must(p.try(pubsub.StartJob.Kind, jid))
	p.conn.Close()
	r.awaitStatus(jid, "liar", pubsub.Lost)
}

func TestWaitingKeysAreBounded(t *testing.T) {
	r := guarded(t)
	for n := range keys.MaxWaiting - 1 {
		r.must(os.Link(r.path(keysDir+"/master.pub"), r.path(fmt.Sprint(keysDir, "/minions_pre/", n))))
	}
	if state := r.connect("last").offer("last"); state != keys.Unaccepted {
		t.Errorf("the last key is %s", state)
	}
	r.refused(r.connect("extra").try(pubsub.SayHello.Kind, pubsub.Hello{ID: "extra"}), "which is its limit")
	r.restart("victim")
	r.await("True", func() string {
		output, _ := r.Ctl("victim", "test.ping")
		return output
	})
}

func TestAPeerThatNeverSaysHelloIsDropped(t *testing.T) {
	r := guarded(t)
	r.awaitClosed(r.connect("mute").conn)
	r.await(`"unaccepted_connections": 0`, func() string { return r.ctl("run", "manage.health", "--out=json") })
}
