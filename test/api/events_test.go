package api_test

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

// stream is an open GET of /events.
type stream struct {
	*site
	lines *bufio.Reader
}

func (s *site) listen(token string) stream {
	response, err := s.client.Do(s.request("", "/events?token="+token, ""))
	s.check(err)
	s.t.Cleanup(func() { response.Body.Close() })
	s.expect(response.Header.Get("Content-Type"), "text/event-stream")
	return stream{s, bufio.NewReader(response.Body)}
}

// until returns all that has come, up to the first line of data that holds a text.
func (s stream) until(text string) (all string) {
	for {
		line, err := s.lines.ReadString('\n')
		s.check(err)
		if all += line; strings.HasPrefix(line, "data: ") && strings.Contains(line, text) {
			return all
		}
	}
}

func (s stream) awaitEnd() {
	_, err := io.ReadAll(s.lines)
	s.check(err)
}

func TestEventsAndHooks(t *testing.T) {
	s := newSite(t, users+secure+"reactor: [{'salt/netapi/hook/build/*': [salt://build.sls]}]\n")
	s.write("states/build.sls", "build:\n  local.test.echo:\n    - tgt: db1\n    - arg: [{{ (data.post.version ~ data.headers['X-Stage']) | json }}]\n")
	s.write("pillar/top.sls", "base: {'*': [db]}")
	s.write("pillar/db.sls", "password: the-real-secret")
	s.up("db1", "web1")
	token := s.login("ann")
	ann, bob := s.listen(token), s.listen(s.login("bob"))

	s.expect(s.ask(token, "/hook/build/shop", `{"version": "v7", "api_key": "from-the-hook"}`, "X-Stage", "-live", "Authorization", "Basic c2VjcmV0"), `200 {"success": true}`)
	seen := ann.until(`"return": "v7-live"`)
	s.expect(seen, "retry: 400\n…tag: salt/netapi/hook/build/shop\n"+`data: {"tag": "salt/netapi/hook/build/shop", "data": {"body": "…"post": {"version": "v7", "api_key": "**********"}`)
	s.expect(s.ask(token, "/hook/%2e%2e/%2e%2e/key", "id=x"), "400 ")
	s.ask(token, "/hook/x%0Atag:%20salt/key", "id=x")
	s.ctl("web1", "pillar.get", "password")
	s.ctl("web1", "test.echo", "private")
	s.ctl("web1", "event.send", "shop/private")
	s.ctl("run", "manage.present")
	s.ctl("-I", "password:the-*", "test.true")
	s.ctl("*", "test.ping")
	s.ctl("web1", "test.echo", "hello")
	seen += ann.until(`"return": "hello"`)
	s.expect(seen, `"return": "**********"…shop/private…runner.manage.present`)
	for _, secret := range []string{token, "from-the-hook", "c2VjcmV0", "the-real-secret", "\ntag: salt/key"} {
		s.absent(seen, secret)
	}

	seen = bob.until(`"return": "hello"`)
	s.expect(seen, `/ret/web1…"fun": "test.ping"…/new…"fun": "test.echo"`)
	for _, others := range []string{"db1", "hook", "pillar", "private", "manage"} {
		s.absent(seen, others)
	}
}
