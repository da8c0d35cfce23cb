package api_test

import (
	"archive/tar"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"brine/internal/testhost"
)

const ping = `{"client": "local", "tgt": "*", "fun": "test.ping"}`

func TestClients(t *testing.T) {
	s := newSite(t, users+secure).up("db1", "web1")
	ann := s.login("ann")
	for _, c := range [][2]string{
		{ping, `200 {"return": [{"db1": true, "web1": true}]}`},
		{"[" + ping + `, {"client": "runner", "fun": "manage.present"}]`, `200 {"return": [{"db1": true, "web1": true}, ["db1", "web1"]]}`},
		{`{"client": "local", "tgt": "none", "fun": "test.ping"}`, `200 {"return": [{}]}`},
		{`{"client": "local", "tgt": ["db1"], "tgt_type": "list", "fun": "test.arg", "arg": ["1", 2, "a=3"], "kwarg": {"b": [4]}}`, `{"args": ["1", 2], "kwargs": {"a": 3, "b": [4]}}`},
		{`client=local&tgt=db1&fun=test.arg&arg=1&arg=a%3Dx&kwarg={b: 2}`, `{"args": [1], "kwargs": {"a": "x", "b": 2}}`},
		{`client=local&tgt=db1&fun=cmd.run&arg=echo 007; echo é`, `[{"db1": "007\n\u00e9"}]`},
		{`{"client": "local", "tgt": "db1", "fun": ["test.ping", "test.echo"], "arg": [[], ["x"]]}`, `[{"db1": {"test.ping": true, "test.echo": "x"}}]`},
		{`client=local&tgt=db1&fun=cmd.run&arg=exit 3&full_return=true`, `{"db1": {"ret": "", "retcode": …, "jid": "2`},
		{`client=local_batch&tgt=*&fun=test.ping&batch=1`, `200 {"return": [{"db1": true}, {"web1": true}]}`},
		{`client=local_batch&tgt=*&fun=cmd.run&arg=false&failhard=true`, `[{"db1": ""}, {"web1": false}]`},
		{`client=local_subset&tgt=*&fun=test.echo&arg=x&subset=1`, `1": "x"}]}`},
		{`client=local_async&tgt=none&fun=test.ping`, `200 {"return": [{}]}`},
		{`client=runner&fun=manage.up&tgt=web*`, `200 {"return": [["web1"]]}`},
		{`client=runner&fun=manage.up&full_return=1`, `"data": {"fun": "runner.manage.up", …"user": "ann", "return": ["db1", "web1"], "success": true`},
		{`client=wheel&fun=key.name_match&match=db*`, `[{"tag": "salt/wheel/2…"return": {"minions": ["db1"]}, "success": true`},

		{`client=ssh&tgt=*&fun=test.ping`, `400 …Invalid client specified: 'ssh'`},
		{`client=local&tgt=*&fun=state.apply&test=True`, `400 …test`},
		{`client=local&tgt=*&fun=test.ping&ret=mysql`, `400 …ret`},
		{`client=local&fun=test.ping`, `400 …tgt`},
		{`client=local_subset&tgt=*&fun=test.ping&subset=0`, `400 …subset`},
		{`client=local&tgt=a and&tgt_type=compound&fun=test.ping`, `400 `},
		{`client=runner&fun=manage.upp`, `400 …manage.up`},
		{`client=runner_async&fun=jobs.lookup_jid`, `400 …jid`},
		{`client=runner&fun=manage.up&timeout=-1`, `400 …seconds`},
		{`client=local&tgt=*&fun=test.arg&arg=` + strings.Repeat("[", 497) + strings.Repeat("]", 497), `400 …deep`},
		{`[1]`, `400 …a list of maps`},
		{`{"client": `, `400 …body:1`},
		{`[{"client": "local", "tgt": "*", "fun": "test.echo", "arg": "never"}, {"client": "locale"}]`, `400 `},
	} {
		s.expect(s.ask(ann, "/", c[0]), c[1])
	}
	s.absent(s.ask(ann, "/jobs", ""), "never")
	s.expect(s.ask("", "/", ""), `200 {"return": "Welcome", "clients": ["local", `)
	s.expect(s.ask("", "/run", credentials("ann")+"&client=local&tgt=db1&fun=test.ping"), `200 {"return": [{"db1": true}]}`)
	s.expect(s.ask(ann, "/", "- client: local\r\n  tgt: db1\r\n  fun: test.ping", "Content-Type", "application/x-yaml", "Accept", "application/x-yaml"), "200 return:\n- db1: true\n")
	s.expect(s.ask(ann, "/", ping, "Accept", "text/html"), "406 ")
	s.expect(s.ask(ann, "/", ping, "Content-Type", "text/xml"), "406 ")
	s.expect(s.ask(ann, "/jobs", ping), "405 ")
	s.expect(s.ask(ann, "/minions/db1/", ""), `200 {"return": [{"db1": {…"id": "db1"`)
	s.expect(s.ask(ann, "/jobs/1", ""), "404 ")

	started := s.ask(ann, "/minions", `[{"tgt": "web*", "fun": "test.echo", "arg": ["later"]}]`)
	s.expect(started, `202 …"minions": ["web1"]}], "_links": {"jobs": [{"href": "/jobs/2`)
	s.await(func() string { return s.ask(ann, s.field(started, "href"), "") }, `"User": "ann"…"return": [{"web1": "later"}]}`)
	jid := s.field(s.ask(ann, "/", "client=runner_async&fun=manage.up"), "jid")
	s.await(func() string { return s.ask(ann, "/jobs/"+jid, "") }, `"Function": "runner.manage.up"…_master": ["db1", "web1"]}]}`)

	// A slow job is awaited past the timeout. A minion that says nothing is not.
	s.expect(s.ask(ann, "/", "client=local&tgt=web1&fun=test.sleep&arg=4&timeout=3"), `[{"web1": true}]`)
	s.check(s.Signal("db1", syscall.SIGSTOP))
	s.expect(s.ask(ann, "/", "client=local&tgt=db1&fun=test.ping&timeout=0.2"), `[{"db1": false}]`)
	s.expect(s.ask(ann, "/", `{"client": "runner", "fun": "manage.up", "timeout": 0.1, "kwarg": {"timeout": 600}}`), "504 ")
}

func TestANewKeyLetsAMinionIn(t *testing.T) {
	s := newSite(t, users+secure).up()
	ann := s.login("ann")
	events := s.listen(ann)
	archive := tar.NewReader(strings.NewReader(strings.TrimPrefix(s.ask("", "/keys", credentials("ann")+"&mid=new1"), "200 ")))
	for range 2 {
		s.write("new1/etc/salt/pki/minion/"+must(archive.Next()).Name, string(must(io.ReadAll(archive))))
	}
	s.check(s.Start("new1"))
	s.await(func() string { return s.ask(ann, "/", ping) }, `{"new1": true}`)
	s.absent(events.until("salt/minion/new1/start"), "PRIVATE")
	s.expect(s.ask(ann, "/keys", ""), `200 {"return": {"minions": ["new1"], `)
	s.expect(s.ask(ann, "/keys/new1", ""), `200 {"return": {"minions": {"new1": "…:`)
	s.expect(s.ask(ann, "/keys", "mid=new1"), "409 ")
	s.expect(s.ask(ann, "/keys", "mid=../new2"), "400 ")
	s.expect(s.ask(ann, "/", "client=wheel_async&fun=key.gen_accept&id_=new2"), "400 ")
	s.expect(s.ask(ann, "/", "client=wheel&fun=key.gen_accept&id_=new1&force=true&keysize=2048"), `"priv": "-----BEGIN PRIVATE KEY`)
	s.expect(s.ctl("run", "audit.trail"), "ann (through the API, from 127.0.0.1)…accepted key…deleted key…accepted key")
}

func TestPepper(t *testing.T) {
	testhost.Need(t, "salt-pepper")
	s := newSite(t, users+secure).up("db1", "web1")
	pepper := func(password string, args ...string) string {
		command := exec.Command("salt-pepper", args...)
		command.Env = []string{"HOME=" + s.Dir, "SALTAPI_URL=" + s.url, "SALTAPI_USER=ann", "SALTAPI_PASS=" + password, "SALTAPI_EAUTH=file"}
		output, err := command.CombinedOutput()
		if err != nil {
			return "failed: " + string(output)
		}
		return "ok: " + strings.Join(strings.Fields(string(output)), " ")
	}
	s.expect(pepper(password, "*", "test.ping"), `ok: …{ "return": [ { "db1": true, "web1": true } ] }`)
	s.expect(pepper(password, "--batch", "1", "-L", "db1,web1", "test.echo", "hi"), `ok: …{ "db1": "hi" }, { "web1": "hi" }`)
	s.expect(pepper(password, "--run-uri", "-G", "id:web1", "test.ping"), `ok: …[ { "web1": true } ]`)
	s.expect(pepper(password, "--make-token", "--client", "wheel", "key.list_all"), `ok: …"minions": [ "db1", "web1" ]`)
	jid := s.field(pepper(password, "--client", "local_async", "web1", "test.echo", "later"), "jid")
	s.await(func() string { return pepper(password, "--client", "runner", "jobs.lookup_jid", "jid="+jid) }, `ok: …[ { "web1": "later" } ]`)
	s.expect(pepper("wrong", "*", "test.ping"), "failed: …Authentication denied")
}
