package webutil_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Need(t, "htpasswd")
	dir := t.TempDir()
	moduletest.WriteFiles(t, dir, map[string]string{"users": "# by hand\nold:x\nkept:x\nchanged:x"})
	statetest.Check(t, statetest.Case{
		SLS: strings.ReplaceAll(`
new: {webutil.user_exists: [htpasswd_file: DIR/users, password: '-a b', options: B, update: True]}
changed: {webutil.user_exists: [htpasswd_file: DIR/users, password: two, update: True]}
kept: {webutil.user_exists: [htpasswd_file: DIR/users, password: three]}
old: {webutil.user_absent: [htpasswd_file: DIR/users]}
first: {webutil.user_exists: [htpasswd_file: DIR/made, password: four]}`, "DIR", dir),
		Folders: []string{dir},
		Verify: func(t *testing.T) {
			testhost.Expect(t, "cd "+dir+`; cut -d$ -f1,2 users made; echo '-a b' | htpasswd -vi users new 2>&1`,
				"# by hand\nkept:x\nnew:$2y\nchanged:$apr1\nfirst:$apr1\nPassword for user new correct.")
		},
	})
}
