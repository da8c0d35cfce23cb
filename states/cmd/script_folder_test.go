package cmd_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestAScriptIsNotStoredWhereAnotherUserCouldSwapIt(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "install -d -o daemon /srv/app")
		statetest.Apply(t, statetest.Case{
			Tree: map[string]string{"where.sh": "#!/bin/sh\n[ \"${0%/*}\" = \"$PWD\" ] && echo here >$1 || echo elsewhere >$1\n"},
			SLS: `
root: {cmd.script: [source: 'salt://where.sh', cwd: /srv/app, args: root]}
owner: {cmd.script: [source: 'salt://where.sh', cwd: /srv/app, args: owner, runas: daemon]}`,
		})
		testhost.Expect(t, "cd /srv/app; cat root owner", "elsewhere\nhere")
	})
}
