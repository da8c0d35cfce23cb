package archive_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestTheFolderGetsTheUserButNotTheGroup(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mkdir -p /srv/app; tar -C /srv -cf /srv/app.tar app")
		statetest.Check(t, statetest.Case{
			SLS: "/srv/new: {archive.extracted: [source: /srv/app.tar, user: daemon, group: adm]}",
			Verify: func(t *testing.T) {
				testhost.Expect(t, "stat -c %U:%G /srv/new /srv/new/app", "daemon:root\ndaemon:adm")
			},
		})
	})
}
