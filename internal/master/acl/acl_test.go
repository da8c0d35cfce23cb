package acl_test

import (
	"strings"
	"testing"

	"brine/internal/config"
	"brine/internal/control"
	"brine/internal/master/acl"
	"brine/internal/minion"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/pubsub"
	"brine/targeting"
)

func rules(text string) (*acl.Rules, error) {
	settings, err := yaml.Load(source.Text{File: "master", Content: text})
	if err != nil {
		return nil, err
	}
	return acl.New(config.New(config.Master, settings.(*value.Map)))
}

func TestWhoMayDoWhat(t *testing.T) {
	r, err := rules(`
publisher_acl:
  clerk:
    - test.ping
    - 'app*':
      - 'grains\..*'
      - cmd.run: {args: ['uptime|date'], kwargs: {runas: nobody}}
  'ops-.*': ['.*']
publisher_acl_blacklist:
  users: [ops-gone]
  modules: [grains.get, file]
`)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]bool{
		"clerk db1 test.ping":                     true,
		"clerk db1 test.pingx":                    false,
		"clerk app1 grains.items":                 true,
		"clerk db1 grains.items":                  false,
		"clerk app1 test.ping,test.echo":          false,
		"clerk app1 cmd.run date runas=nobody":    true,
		"clerk app1 cmd.run date":                 false,
		"clerk app1 cmd.run date;id runas=nobody": false,
		"guest app1 test.ping":                    false,
		"ops-ann db1 cmd.run id":                  true,
		"ops-gone db1 test.ping":                  false,
		"ops-ann db1 grains.fetch os":             false,
		"root db1 cmd.run id":                     true,
		"root db1 file.remove /":                  false,
	} {
		words := strings.Fields(line)
		caller := control.Caller{UID: 54321, Name: words[0]}
		if caller.Name == "root" {
			caller.UID = 0
		}
		var job pubsub.Job
		for function := range strings.SplitSeq(words[2], ",") {
			job.Calls = append(job.Calls, pubsub.Invocation{Function: function, Words: words[3:]})
		}
		permit, err := r.ForJob(caller, job, false, minion.Functions())
		if err == nil {
			err = permit.On(targeting.Minion{ID: words[1]})
		}
		if (err == nil) != want || (r.ForAdmin(caller) == nil) != (caller.UID == 0) {
			t.Errorf("%s: %v", line, err)
		}
	}

	ping := pubsub.Job{Calls: []pubsub.Invocation{{Function: "test.ping"}}}
	for user, want := range map[string]bool{"clerk": false, "ops-ann": true} {
		if _, err := r.ForJob(control.Caller{UID: 54321, Name: user}, ping, true, minion.Functions()); (err == nil) != want {
			t.Errorf("%s, with a pillar target: %v", user, err)
		}
	}
}

func TestRulesThatCannotBeKeptStopTheStart(t *testing.T) {
	for _, text := range []string{
		"publisher_acl: {a: ['(']}", "publisher_acl: {a: ['@runner']}", "publisher_acl: {a: [{'x and': [test.ping]}]}",
		"publisher_acl: {a: [{'*': [{cmd.run: {arguments: [x]}}]}]}", "publisher_acl_blacklist: {user: [a]}",
	} {
		if _, err := rules(text); err == nil || !strings.HasPrefix(err.Error(), "master:1") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
