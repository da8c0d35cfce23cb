package acl_test

import (
	"strings"
	"testing"

	"brine/internal/control"
	"brine/internal/function"
	"brine/internal/minion"
	"brine/pubsub"
)

const externalUsers = `
publisher_acl: {clerk: ['.*']}
external_auth:
  file:
    ^filename: /etc/salt/htpasswd
    '*': [test.ping]
    ann: ['.*']
    'ops-*': ['@runners', '@key']
    viewer: ['@jobs', {'@wheel': ['key\.list.*']}, {'@manage': [up]}]
`

func TestRightsOfExternalUsers(t *testing.T) {
	for line, want := range map[string]bool{
		"ann job cmd.run": true, "ann runner manage.up": false, "ann wheel key.accept": false, "ann runner .up": false,
		"ops-1 runner manage.up": true, "ops-1 wheel key.accept": true, "ops-1 job test.ping": false, "ops-1 job test.ping permissive": true,
		"viewer runner jobs.active": true, "viewer runner manage.up": true, "viewer runner manage.down": false,
		"viewer wheel key.list_all": true, "viewer wheel key.delete": false,
		"clerk job test.ping": true, "clerk job cmd.run": false, "root job cmd.run": false,
	} {
		words, text := strings.Fields(line), externalUsers
		if len(words) > 3 {
			text += "permissive_acl: True"
		}
		r, err := rules(text)
		if err != nil {
			t.Fatal(err)
		}
		caller := control.External(words[0], "192.0.2.1")
		if err = r.ForCall(caller, words[1], words[2], function.Args{}); words[1] == "job" {
			_, err = r.ForJob(caller, pubsub.Job{Calls: []pubsub.Invocation{{Function: words[2]}}}, false, minion.Functions())
		}
		if (err == nil) != want || r.ForAdmin(caller) == nil || r.Knows(control.Caller{UID: 54321, Name: "ann"}) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
