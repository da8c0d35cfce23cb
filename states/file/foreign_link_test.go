package file_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

// The user daemon owns /srv/home and all links in it; root owns /srv/kept.
const foreignLinks = `
mkdir -p /srv/kept/sub /srv/home/own /srv/root; touch /srv/kept/sub/x; echo kept >/srv/kept/file; chmod 600 /srv/kept/file; tar -C /srv -cf /srv/a.tar root
cd /srv/home; ln -s ../kept/file file; ln -s /srv/kept folder; ln -s /srv/kept/new dangling; ln -s own mine; ln -s folder chain
chown -hR daemon .`

func TestAUsersLinkLeadsToNothingOfRoots(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, foreignLinks)
		refused := func(r statetest.Result) bool { return r.Failed && strings.Contains(r.Comment, "does not own") }
		for _, state := range []string{
			"/srv/home/file: {file.managed: [user: daemon]}",
			"/srv/home/file: {file.managed: [contents: x]}",
			"/srv/home/dangling: {file.managed: [contents: x]}",
			"/srv/home/chain/file: {file.managed: [mode: 666]}",
			"/srv/home/folder/a/b: {file.managed: [makedirs: True]}",
			"/srv/home/folder: {file.directory: [user: daemon, recurse: [user]]}",
			"/srv/home/folder: {file.directory: [clean: True]}",
			"/srv/home/folder: {file.recurse: [source: 'salt://tree']}",
			"/srv/home/folder/sub: {file.directory: [clean: True]}",
			"/srv/home/folder/sub: {file.directory: [user: daemon, recurse: [user], children_only: True]}",
			"/srv/home/folder/sub: {file.recurse: [source: 'salt://tree']}",
			"/srv/home/folder/sub: file.tidied",
			"/srv/home/taken: {file.rename: [source: /srv/home/folder/file]}",
			"/srv/home/taken: {file.hardlink: [target: /srv/home/folder/file]}",
			"/srv/home/taken: {file.copy: [source: /srv/home/folder/file, user: daemon]}",
			"/srv/home/taken: {file.copy: [source: /srv/home/folder/sub, user: daemon]}",
			"/srv/home/taken: {file.managed: [source: /srv/home/folder/file, user: daemon]}",
			"/srv/home/folder/file: file.touch",
			"/srv/home/folder/file: file.absent",
			"/srv/home/file: file.touch",
			"/srv/home/file: {file.append: [text: x]}",
			"/srv/home/folder/link: {file.symlink: [target: x]}",
			"/srv/home/copy: {file.copy: [source: /srv/home/file, user: daemon]}",
			"/srv/home/folder: {archive.extracted: [source: /srv/a.tar, user: daemon]}",
		} {
			c := statetest.Case{SLS: state, Tree: map[string]string{"tree/file": "x"}}
			for _, r := range append(statetest.DryRun(t, c), statetest.Apply(t, c)...) {
				if !refused(r) || strings.Contains(r.String(), "-kept") {
					t.Errorf("%s: %s", state, r)
				}
			}
		}
		for _, call := range []string{
			"file.chown: [/srv/home/file, daemon, daemon]", "file.set_mode: [/srv/home/file, '0666']",
			"file.write: [/srv/home/file, x]", "file.append: [/srv/home/file, x]", "file.truncate: [/srv/home/file, 0]",
			"file.replace: [/srv/home/file, kept, x]", "file.copy: [/srv/home/file, /srv/home/taken]",
			"file.remove: [/srv/home/folder/file]",
			"file.rename: [/srv/home/folder/file, /srv/home/taken]", "file.link: [/srv/home/folder/file, /srv/home/taken]",
		} {
			if r := statetest.Apply(t, statetest.Case{SLS: "call: {module.run: [" + call + "]}"})[0]; !refused(r) {
				t.Errorf("%s: %s", call, r)
			}
		}
		testhost.Expect(t, "cd /srv/kept; stat -c '%n %U %a' . * sub/*; cat file", ". root 755\nfile root 600\nsub root 755\nsub/x root 644\nkept")
	})
}

func TestLinksThatHarmNobodyAreFollowed(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, foreignLinks+"; ln -s /srv/kept /srv/home/roots; ln -s kept /srv/fixed; chown -h daemon /srv/fixed")
		statetest.Check(t, statetest.Case{
			SLS: `
/srv/home/mine/file: {file.managed: [contents: x]}
/srv/home/roots/a: {file.managed: [contents: x]}
/srv/fixed/b: {file.managed: [contents: x]}
/srv/home/file: file.exists
/srv/home/dangling: file.absent
/srv/home/chain: {file.symlink: [target: own]}
/srv/home/folder: {file.directory: [allow_symlink: False, force: True]}`,
			Verify: func(t *testing.T) { testhost.Expect(t, "cat /srv/home/own/file /srv/kept/[ab]", "x\nx\nx") },
		})
	})
}

func TestAFileInPlaceOfALinkIsAsPrivateAsWhatThatLedTo(t *testing.T) {
	dir := t.TempDir()
	testhost.Shell(t, "cd "+dir+"; install -m 600 /dev/null key; ln -s key link")
	statetest.Check(t, statetest.Case{
		SLS:    dir + "/link: {file.managed: [contents: x, follow_symlinks: False]}",
		Verify: func(t *testing.T) { testhost.Expect(t, "stat -c '%F %a' "+dir+"/link", "regular file 600") },
	})
}
