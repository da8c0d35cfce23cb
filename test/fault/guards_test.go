package fault_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"brine/internal/control"
	"brine/internal/fileserver"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/keys"
	"brine/pubsub"
)

// guarded starts a master with the real minion "victim", which has a secret.
func guarded(t *testing.T) *rig {
	t.Parallel()
	r := newRig(t)
	r.write("pillar/top.sls", "base: {victim: [secret], 'id:victim': [match: grain, secret], '*': [own]}\n")
	r.write("pillar/secret.sls", "password: hunter2-hunter2\n")
	r.write("pillar/own.sls", "whose: {{ grains.id }} {{ opts.id }}\n")
	r.write("states/public", "for every minion")
	r.must(r.Up("victim"))
	return r
}

var publicFile = fileserver.Ref{Env: "base", Path: "public"}

func TestOnlyAnAcceptedKeyIsServed(t *testing.T) {
	r := guarded(t)
	jid := r.gated("victim")
	r.write(keysDir+"/minions_rejected/banned", "")
	for id, want := range map[string]keys.State{"": "", "new": keys.Unaccepted, "victim": keys.Denied, "banned": keys.Rejected} {
		p := r.connect("key-" + id)
		if id != "" {
			if state := p.offer(id); state != want {
				t.Errorf("the key for %s is %s", id, state)
			}
			r.refused(p.try(pubsub.SayHello.Kind, pubsub.Hello{ID: "other"}), "said hello already")
		}
		for kind, body := range map[string]any{
			pubsub.ReportGrains.Kind: nil, pubsub.GetPillar.Kind: nil, pubsub.StatFiles.Kind: []pubsub.Wanted{{Ref: publicFile}},
			pubsub.ReadFile.Kind: pubsub.Span{Ref: publicFile}, pubsub.ListFiles.Kind: fileserver.Ref{Env: "base"},
			pubsub.StartJob.Kind: jid, pubsub.ReturnResult.Kind: returning(jid, "forged"),
			pubsub.Arrive.Kind: nil, pubsub.SendEvent.Kind: nil, pubsub.ChangeMine.Kind: nil, pubsub.ReadMine.Kind: nil,
		} {
			r.refused(p.try(kind, body), "not accepted")
		}
		r.must(p.conn.Send(pubsub.Leaving.With(pubsub.Nothing{}), pubsub.Reported.With(pubsub.Report{JID: jid})))
	}
	r.write("gate", "")
	r.expectFinishedOnce(jid, "victim")
	r.ctl("victim", "test.ping")
}

func TestAMinionGetsOnlyItsOwnPillar(t *testing.T) {
	r := guarded(t)
	r.expect(r.ctl("victim", "pillar.get", "password"), "hunter2")
	jid := r.async("victim", "pillar.items")
	p := r.accepted("liar")
	r.must(p.try(pubsub.ReportGrains.Kind, pack.Of(value.MapOf("id", "victim"))))
	pillar, err := request(p, pubsub.Call[any, pubsub.Pillar]{Kind: pubsub.GetPillar.Kind}, any(map[string]string{"ID": "victim", "JID": jid}))
	r.must(err)
	data, err := pillar.Data.Unpack()
	if got := value.Repr(data); err != nil || got != "{'whose': 'liar liar'}" || len(pillar.Secrets) > 0 {
		t.Errorf("its pillar is %s with the secrets %q: %v", got, pillar.Secrets, err)
	}
}

func TestAMinionCannotSpeakForAnother(t *testing.T) {
	r := guarded(t)
	p, jobs := r.join("liar")
	r.accepted("absent").conn.Close()
	running, queued := r.gated("victim"), r.async("--queue=1h", "absent", "test.ping")
	for _, jid := range []string{running, queued} {
		r.must(p.conn.Send(pubsub.Reported.With(pubsub.Report{JID: jid})))
		r.refused(p.try(pubsub.StartJob.Kind, jid), "given the job up")
		if known, err := request(p, pubsub.ReturnResult, returning(jid, "forged")); known || err != nil {
			t.Errorf("the master took a result for another's job: %v", err)
		}
	}
	if statuses := fmt.Sprint(r.job(queued).Status); statuses != "map[absent:queued]" {
		t.Errorf("the statuses are %s", statuses)
	}
	r.write("gate", "")
	r.expectFinishedOnce(running, "victim")

	// It is sent no job but its own, and has one answer to that.
	own := r.async("liar", "test.ping")
	if job := next(r, jobs); job.JID != own {
		t.Errorf("it was sent %+v", job)
	}
	r.must(p.try(pubsub.ReturnResult.Kind, returning(own, "first")))
	r.must(p.try(pubsub.ReturnResult.Kind, returning(own, "second")))
	r.expect(r.ctl("run", "jobs.lookup_jid", own), "first")
}

func TestAMinionIsNoOperator(t *testing.T) {
	r := guarded(t)
	p, _ := r.join("liar")
	job := pubsub.Job{JID: "20270104120000000000", Target: "*", TargetKind: "glob", Calls: []pubsub.Invocation{{Function: "cmd.run", Words: []string{"touch " + r.path("ran")}}}}
	for kind, body := range map[string]any{
		control.Publish.Kind: control.Publication{Job: job}, control.Run.Kind: pubsub.Invocation{Function: "jobs.list_jobs"},
		control.ChangeKeys.Kind: []control.KeyChange{{ID: "victim", From: keys.Accepted}}, control.TrustGrains.Kind: []string{"liar"},
	} {
		r.refused(p.try(kind, body), "is not served here")
	}
	r.must(p.conn.Send(pubsub.Published.With(job)))
	other := r.accepted("other")
	jobs, _ := other.subscribe(other.welcome.Topic)
	r.must(jobs.Send(pubsub.Published.With(job)))
	r.await("- other", func() string { return r.ctl("run", "manage.present") })
	r.ctl("victim", "cmd.run", "test ! -e "+r.path("ran"))
}

func TestATopicServesOnlyItsOwnKey(t *testing.T) {
	r := guarded(t)
	owner := r.accepted("owner")
	for _, thief := range []*peer{r.accepted("thief"), r.connect("stranger")} {
		for _, topic := range []string{owner.welcome.Topic, "", "victim"} {
			conn, _ := thief.subscribe(topic)
			r.awaitClosed(conn)
		}
	}
	_, jobs := owner.subscribe(owner.welcome.Topic)
	if jid := r.async("owner", "test.ping"); next(r, jobs).JID != jid {
		t.Error("the owner has lost its topic")
	}
}

func TestAMinionStaysInsideTheFileRoots(t *testing.T) {
	r := guarded(t)
	r.set(master, fmt.Sprintf("file_roots: {base: [%s/states], __env__: [%[1]s/states/__env__]}\nfileserver_followsymlinks: false\n", r.Dir))
	r.must(os.Symlink("../pillar", r.path("states/link")))
	r.restart(master)
	r.must(r.Admit())
	p := r.accepted("liar")
	if content, err := request(p, pubsub.ReadFile, pubsub.Span{Ref: publicFile}); string(content) != "for every minion" {
		t.Fatalf("got %q, %v", content, err)
	}
	r.refused(p.try(pubsub.ReadFile.Kind, pubsub.Span{Ref: publicFile, Offset: -1}), "negative offset")
	for _, folder := range []fileserver.Ref{
		{Env: "base", Path: "../pillar"}, {Env: "base", Path: r.path("pillar")}, {Env: "base", Path: "x/../../pillar"}, {Env: "base", Path: "link"},
		{Env: "base", Path: "public\x00/../../pillar"}, {Env: "../pillar"}, {Env: "..", Path: "pillar"}, {Env: r.path("pillar")}, {Env: "*/../../pillar"},
	} {
		listing, _ := request(p, pubsub.ListFiles, folder)
		file := fileserver.Ref{Env: folder.Env, Path: cmp.Or(folder.Path, ".") + "/secret.sls"}
		stats, _ := request(p, pubsub.StatFiles, []pubsub.Wanted{{Ref: file, Content: true}})
		content, _ := request(p, pubsub.ReadFile, pubsub.Span{Ref: file})
		if len(listing.Files)+len(stats.Contents)+len(content) > 0 || slices.ContainsFunc(stats.Files, func(f fileserver.File) bool { return f.Found }) {
			t.Errorf("%#v gives %v, %v and %q", file, listing, stats, content)
		}
	}
	r.must(p.conn.Context().Err())
}

func TestBadIDsNameNoFile(t *testing.T) {
	r := guarded(t)
	files := func() (paths []string) {
		r.must(filepath.WalkDir(r.path("master/etc"), func(path string, _ fs.DirEntry, err error) error {
			paths = append(paths, path)
			return err
		}))
		return paths
	}
	before := files()
	for _, id := range []string{"", ".", "..", "../minions/x", "../master.pem", r.path("master/etc/x"), `a\b`, "a\x00", "a\nb", "\x1b[2J", "\u202e", "\xff", strings.Repeat("x", 256)} {
		p := r.connect("bad")
		r.refused(p.try(pubsub.SayHello.Kind, pubsub.Hello{ID: id}), "not a valid minion id")
		r.awaitClosed(p.conn)
	}
	if after := files(); !slices.Equal(before, after) {
		t.Errorf("the files went from %v to %v", before, after)
	}
}

func TestAKeyThatGoesLosesItsConnections(t *testing.T) {
	r := guarded(t)
	for id, remove := range map[string]func(id string){
		"deleted":  func(id string) { r.ctl("key", "-y", "-d", id) },
		"rejected": func(id string) { r.ctl("key", "-y", "--include-accepted", "-r", id) },
		"unlinked": func(id string) { r.must(os.Remove(r.path(keysDir + "/minions/" + id))) },
		"replaced": func(id string) { r.write(keysDir+"/minions/"+id, r.read(keysDir+"/master.pub")) },
	} {
		call, daemon := r.accepted(id), r.accepted(id)
		subscription, jobs := daemon.subscribe(daemon.welcome.Topic)
		jid := r.async(id, "test.ping")
		next(r, jobs)
		remove(id)
		if byCommand := id == "deleted" || id == "rejected"; byCommand && call.try(pubsub.GetPillar.Kind, nil) == nil {
			t.Errorf("the %s key is served after salt-key has ended", id)
		}
		for _, conn := range []*pubsub.Conn{call.conn, daemon.conn, subscription} {
			r.awaitClosed(conn)
		}
		r.awaitStatus(jid, id, pubsub.Lost)
	}
}

func TestControlCodesNeverReachTheTerminal(t *testing.T) {
	r := guarded(t)
	const codes = "\x1b]0;title\a\x1b[2J\r\b\u009b\x9b\u202e marker"
	p, jobs := r.join("liar")
	state := value.MapOf("name", codes, "result", false, "comment", codes, "changes", value.MapOf(codes, codes), "duration", codes, "start_time", codes, "warnings", []string{codes})
	answers := []pubsub.Result{
		returning("", codes), returning("", value.MapOf(codes, []any{codes, value.Bytes(codes)})),
		{Status: pubsub.Returned, Outputter: "highstate", Value: pack.Of(value.MapOf(strings.Repeat(codes+"_|-", 3)+codes, state))},
		{Status: pubsub.Returned, Outputter: "highstate", Value: pack.Of(value.Of([]string{codes}))},
		{Status: pubsub.Declined, Outputter: codes, Value: pack.Of(value.String(codes))},
	}
	check := func(args []string, output []byte) {
		unsafe := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
		if !utf8.Valid(output) || strings.ContainsFunc(string(output), unsafe) || !strings.Contains(string(output), "marker") && !strings.Contains(string(output), "!!binary") {
			t.Errorf("%v printed %q", args, output)
		}
	}
	for _, answer := range answers {
		for _, flag := range []string{"", "--follow", "--static", "--group", "--state-output=terse", "--out=txt", "--out=raw", "--out=json", "--out=yaml"} {
			args, printed := []string{"liar", "state.apply", flag}, make(chan []byte, 1)
			if flag == "" {
				args = []string{"liar", "sys.doc"} // has a printer of its own
			}
			go func() {
				output, _ := r.program("ctl", master, args...).CombinedOutput()
				printed <- output
			}()
			answer.JID = next(r, jobs).JID
			r.must(p.conn.Send(pubsub.Reported.With(pubsub.Report{JID: answer.JID, Step: codes, Output: []byte(codes)})))
			r.must(p.try(pubsub.ReturnResult.Kind, answer))
			check(args, next(r, printed))
		}
		check([]string{"jobs.lookup_jid"}, []byte(r.ctl("run", "jobs.lookup_jid", answer.JID)))
	}
}
