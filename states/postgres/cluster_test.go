package postgres_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestClusters(t *testing.T) {
	testhost.Need(t, "pg_createcluster")
	testhost.Run(t, func(t *testing.T) {
		version := strings.TrimSpace(testhost.Shell(t, "ls /usr/lib/postgresql | tail -1"))
		state := func(function, more string) statetest.Case {
			return statetest.Case{SLS: "shop: {postgres_cluster." + function + ": [version: " + version + more + "]}", Folders: []string{"/etc/postgresql"}}
		}
		statetest.Check(t, state("present", ", port: 5544, datadir: /srv/shop, locale: C, allow_group_access: True"))
		testhost.Expect(t, "pg_lsclusters -h | awk '/shop/ {print $3, $6}'; stat -c %a /srv/shop/base", "5544 /srv/shop\n750")
		if r := statetest.Apply(t, state("present", ", port: 5545"))[0]; !r.Failed || !strings.Contains(r.Comment, "its port is 5544") {
			t.Error(r)
		}
		statetest.Check(t, state("absent", ""))
		testhost.Expect(t, "test -e /srv/shop || echo gone", "gone")
	})
}
