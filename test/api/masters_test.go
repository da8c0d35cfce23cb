package api_test

import (
	"strings"
	"testing"

	"brine/internal/fleettest"
)

func TestSeveralMasters(t *testing.T) {
	s := newSite(t, users+secure+"metrics_address: METRICS\n")
	postgres := fleettest.PostgresFor(t)
	s.check(s.Share(must(postgres.NewDatabase()), 2))
	second := strings.NewReplacer("127.0.0.1", "127.0.0.2").Replace
	s.write("master2/etc/master.d/api.conf", second(s.read("master/etc/master.d/api.conf")))
	s.up("web1")
	s.check(fleettest.Eventually(func() error {
		response, err := s.client.Get(second(s.url))
		if err == nil {
			response.Body.Close()
		}
		return err
	}))

	// The token and the minion are the first master's, and the job is the second's.
	ann := s.login("ann")
	events := s.listen(ann)
	s.await(func() string { return s.ask(ann, second(s.url), "client=local&tgt=*&fun=test.true") }, `200 {"return": [{"web1": true}]}`)
	s.expect(s.ask(ann, "/jobs", ""), `"Function": "test.true"`)
	s.expect(s.ask("", second(s.metricsURL)+"/metrics", ""), "brine_minions_connected 0\n"+`…{function="test.true"}`)
	s.absent(s.ask("", s.metricsURL+"/metrics", ""), "test.true")
	s.expect(s.ask(ann, second(s.url)+"/keys", "mid=new1"), "200 minion.pub")
	s.expect(s.ask(ann, "/keys", ""), `"minions": ["new1", "web1"]`)
	events.until(`"id": "new1"`)

	s.await(func() string { return s.ask("", s.metricsURL+"/health", "") }, "200 ok")
	postgres.Crash()
	s.expect(s.ask("", s.metricsURL+"/health", ""), "503 ")
	s.expect(s.ask(ann, "/", ping), "503 …the job was not sent")
}
