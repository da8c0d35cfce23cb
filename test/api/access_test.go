package api_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brine/internal/fleettest"
)

func TestRights(t *testing.T) {
	s := newSite(t, users+secure+"publisher_acl: {bob: ['.*']}\npublisher_acl_blacklist: {modules: [test.fib]}\n")
	s.write("states/release.sls", "test.ping:\n  salt.function:\n    - tgt: db1\n")
	s.write("pillar/top.sls", "base: {'*': [db]}")
	s.write("pillar/db.sls", "password: the-real-secret")
	s.up("db1", "web1")
	tokens := map[string]string{"ann": s.login("ann"), "bob": s.login("bob"), "root": s.login("root"), "deploy": s.login("deploy")}
	for _, c := range [][4]string{
		{"bob", "/", "client=local&tgt=*1 and not db*&tgt_type=compound&fun=test.ping", `200 {"return": [{"web1": true}]}`},
		{"bob", "/", "client=local&tgt=web1&fun=test.echo&arg=hello", "200 "},
		{"bob", "/", "client=local&tgt=web1&fun=test.echo&arg=other", "401 …external_auth does not let bob run test.echo"},
		{"bob", "/", ping, "401 …narrow the target"},
		{"bob", "/", "client=local&tgt=password:the-*&tgt_type=pillar&fun=test.ping", "401 …pillar"},
		{"bob", "/", "client=runner&fun=manage.up", "401 "},
		{"bob", "/", "client=wheel_async&fun=key.delete&match=*", "401 "},
		{"bob", "/minions", "tgt=db1&fun=test.ping", "401 "},
		{"bob", "/minions", "", "401 "},
		{"bob", "/minions/web1", "", "200 "},
		{"bob", "/jobs", "", "401 "},
		{"bob", "/keys", "", "401 "},
		{"bob", "/keys", "mid=mine", "401 "},
		{"root", "/", ping, "401 "}, // the name alone is no right
		{"ann", "/", "client=local&tgt=*&fun=test.fib&arg=1", "401 …publisher_acl_blacklist"},
		{"deploy", "/", "client=runner&fun=state.orchestrate&arg=release", `200 …"retcode": 0}]}`},
		{"deploy", "/", "client=runner&fun=state.orchestrate&arg=other", "401 "},
		{"deploy", "/", "client=runner&fun=state.orchestrate&arg=release&mods=other", "400 "},
		{"deploy", "/", ping, "401 "},
		{"", "/login", credentials("unnamed"), "401 "},
		{"", "/", ping, "401 "},
		{"", "/run", ping, "401 "},
		{"", "/events", "", "401 "},
		{"", "/hook", "a=1", "401 "},
	} {
		s.expect(c[0]+" "+c[1]+" "+c[2]+": "+s.ask(tokens[c[0]], c[1], c[2]), ": "+c[3])
	}
	s.expect(s.ctl("run", "audit.trail"), "logged in…bob (through the API, from 127.0.0.1)…run test.ping…was refused test.echo…was refused key.delete…run state.orchestrate")

	// As with ctl, only the live answer holds a secret.
	live := s.ask(tokens["ann"], "/", "client=local&tgt=db1&fun=pillar.get&arg=password&full_return=true")
	s.expect(live, "the-real-secret")
	s.expect(s.ask(tokens["ann"], "/jobs/"+s.field(live, "jid"), ""), `"return": [{"db1": "**********"}]`)
	jid := s.field(s.ask(tokens["ann"], "/", "client=runner_async&fun=pillar.show_pillar&arg=db1"), "jid")
	s.await(func() string { return s.ask(tokens["ann"], "/jobs/"+jid, "") }, `_master": "**********"}]`)
}

func TestSessions(t *testing.T) {
	s := newSite(t, users+secure+"  log_access_file: DIR/access\nlog_level: debug\n").up()
	response, err := s.client.Do(s.request("", "/login", credentials("ann")))
	s.check(err)
	response.Body.Close()
	token, cookie := response.Header.Get("X-Auth-Token"), "session_id="+response.Cookies()[0].Value
	s.expect(response.Header.Get("Set-Cookie"), "HttpOnly; Secure; SameSite=Strict")
	s.expect(s.ask("", "/", ping, "Cookie", cookie), "200 ")
	s.expect(s.ask("", "/", ping, "Cookie", cookie, "Sec-Fetch-Site", "cross-site"), "401 ")
	s.expect(s.ask("", "/run", "client=runner&fun=manage.up&token="+token), "200 ")

	kept, removed := s.login("ann"), s.login("bob")
	events := s.listen(removed)
	s.expect(s.ask(token, "/logout", "{}"), "200 …Your token has been cleared")
	s.setUsers("ann", "deploy")
	events.awaitEnd()
	s.check(s.Signal(fleettest.Master, syscall.SIGTERM))
	s.up()
	for token, want := range map[string]string{kept: "200 ", token: "401 ", strings.ToUpper(token): "401 ", removed: "401 "} {
		s.expect(s.ask(token, "/hook", "a=1"), want)
	}
	s.expect(s.read("access"), `127.0.0.1 bob "GET /events" 200`)
	for _, secret := range []string{kept, token, removed, password} {
		if files, _ := exec.Command("grep", "-rlF", "-D", "skip", secret, s.Dir).Output(); len(files) > 0 {
			t.Errorf("a token or a password is in %s", files)
		}
	}

	s.expect(s.ask(kept, "/hook", "a="+strings.Repeat("x", 1<<20)), "413 ")
	for range 10 {
		s.expect(s.ask("", "/login", "eauth=file&username=deploy&password=guess"), "401 ")
	}
	s.expect(s.ask("", "/run", credentials("deploy")), "429 ")
	s.login("ann")
}

func TestOptions(t *testing.T) {
	s := newSite(t, strings.Split(users, "netapi")[0]+`netapi_enable_clients: [runner]
rest_cherrypy:
  {host: 127.0.0.1, port: PORT, disable_ssl: True, root_prefix: /salt, webhook_url: /in, webhook_disable_auth: True, enable_sessions: False,
   max_request_body_size: 200, thread_pool: 10, authorized_ips: [127.0.0.0/8], api_acl: {users: {bob: [192.0.2.1], '*': ['*']}}}
`).up()
	s.url = strings.Replace(s.url, "https", "http", 1)
	s.expect(s.ask("", "/in", "a=1"), "404 ")
	s.expect(s.ask("", "/salt/in/x", "a=1"), `200 {"success": true}`)
	s.expect(s.ask("", "/salt/in/x", strings.Repeat("x", 201)), "413 ")
	s.expect(s.ask("", "/salt/login", credentials("ann")), "404 ")
	s.expect(s.ask("", "/salt/run", credentials("ann")+"&client=runner&fun=manage.up"), "200 ")
	s.expect(s.ask("", "/salt/run", credentials("ann")+"&client=local&tgt=*&fun=test.ping"), "400 …Client disabled: 'local'")
	s.expect(s.ask("", "/salt/token", credentials("bob")), "401 …api_acl")
}

func TestOtherAddressesAreKeptOut(t *testing.T) {
	s := newSite(t, users+secure+"  authorized_ips: [192.0.2.1]").up()
	s.expect(s.ask("", "/login", credentials("ann"), "X-Forwarded-For", "192.0.2.1", "Remote-Addr", "192.0.2.1"), "403 ")
}

func TestWhatBrineLacksStopsTheStart(t *testing.T) {
	for want, settings := range map[string]string{
		"api.conf:1…pam…htpasswd -B": "external_auth: {pam: {ann: ['.*']}}",
		"^filetype: htpasswd":        "external_auth: {file: {^filename: DIR/htpasswd}}",
		"no groups":                  strings.Replace(users, "bob", "ops%", 1),
		"set ssl_crt and ssl_key":    users + "rest_cherrypy: {host: 127.0.0.1, port: PORT}",
		"not a certificate":          users + strings.Replace(secure, "api.key", "htpasswd", 1),
		"remove static":              users + secure + "  static: /srv/www",
		"ssl_chain":                  users + secure + "  ssl_chian: x",
		"remove ssh":                 strings.Replace(users, "local,", "ssh,", 1) + secure,
		"set external_auth":          secure,
		"eauth_acl_module":           users + "eauth_acl_module: django",
		"metrics_address":            "metrics_address: 4507",
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t, settings)
			output, err := exec.CommandContext(t.Context(), filepath.Join(fleettest.Bin(), "master"), "-c", s.ConfigDir(fleettest.Master)).CombinedOutput()
			if s.expect(string(output), want); err == nil {
				t.Error("the master has ended as if all were well")
			}
		})
	}
}
