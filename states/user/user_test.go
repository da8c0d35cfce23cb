package user_test

import (
	"fmt"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules/shadow"
	"brine/states/statetest"
)

var accounts = []string{"/etc/passwd", "/etc/group", "/etc/shadow", "/home"}

func TestPresent(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		r := statetest.Check(t, statetest.Case{
			SLS: `
crew: {group.present: [gid: 7200]}
lena:
  user.present: [uid: 7201, gid: 7200, allow_gid_change: True, groups: [audio], optional_groups: [video, ghosts], shell: /bin/sh,
    fullname: Léna, other: 'a,b', password: $6$pepper$hash, date: 100, mindays: 0, maxdays: 9, expire: 2050-01-01]
/home/lena/notes: {file.managed: [user: lena, group: crew, contents: x]}
audio: {group.present: [addusers: [lena]]}
`,
			Folders: accounts,
			Verify: func(t *testing.T) {
				testhost.Expect(t, "getent passwd lena; id -Gn lena; getent shadow lena | cut -d: -f2-5,8; stat -c %U /home/lena",
					"lena:x:7201:7200:Léna,,,,a,b:/home/lena:/bin/sh\ncrew audio video\n$6$pepper$hash:100:0:9:29220\nlena")
			},
			Drift: func(t *testing.T) {
				testhost.Shell(t, "usermod -s /bin/false -g users -G adm -c x -p other lena; chage -M 5 -E -1 lena; rm -r /home/lena")
			},
		})
		if strings.Contains(r.String(), "pepper") {
			t.Errorf("the result shows the hash:\n%s", r)
		}
	})
}

func TestPasswords(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "useradd -m -p old kept; useradd -m -p old empty; useradd -m -p '!old' unlocked")
		statetest.Check(t, statetest.Case{
			SLS: `
hashed: {user.present: [password: 'open: sesame', hash_password: True, password_lock: True]}
kept: {user.present: [password: new, enforce_password: False]}
empty: {user.present: [empty_password: True]}
unlocked: {user.present: [password_lock: False]}
none: {user.present: [password_lock: False]}
`,
			Folders: accounts,
			Verify: func(t *testing.T) {
				testhost.Expect(t, "getent shadow kept empty unlocked none | cut -d: -f2", "old\n\nold\n!")
				hash, locked := strings.CutPrefix(testhost.Shell(t, "getent shadow hashed | cut -d: -f2"), "!")
				if !locked || !shadow.Opens("open: sesame", hash) {
					t.Errorf("locked: %t, hash: %s", locked, hash)
				}
			},
			Drift: func(t *testing.T) { testhost.Shell(t, "usermod -U hashed; usermod -L unlocked") },
		})
	})
}

func TestAbsentTakesTheOwnGroupAndHomeAlong(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		add := func(t *testing.T) { testhost.Shell(t, "useradd -m -U lena") }
		add(t)
		r := statetest.Check(t, statetest.Case{
			SLS:     "user: {user.absent: [name: lena, purge: True]}\ngroup: {group.absent: [name: lena]}\n/home/lena: file.absent",
			Folders: accounts, Drift: add,
		})
		if got := value.Repr(r.Of(t, "user").Changes); got != "{'lena group': 'removed', 'lena': 'removed'}" {
			t.Error(got)
		}
	})
}

func TestRefusalsAreForeseenAndChangeNothing(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "useradd -m -u 7300 lena")
		before := testhost.Shell(t, "cat /etc/passwd /etc/shadow")
		for args, want := range map[string]string{
			"name: lena, uid: 7301":         "Changing uid (7300 -> 7301) not permitted",
			"name: lena, gid: audio":        "allow_gid_change",
			"uid: 7300":                     "already taken by the user lena",
			"groups: [ghosts]":              "group(s) are not present: ghosts",
			"gid: ghosts":                   "primary group ghosts",
			"name: audio":                   "add gid: audio",
			"fullname: 'a,b'":               "Unsupported char ','",
			`password: "x\nroot:y"`:         "cannot hold a colon",
			"name: lena, expire: next year": "2030-12-31",
		} {
			c := statetest.Case{SLS: "x: {user.present: [" + args + "]}"}
			for _, r := range append(statetest.DryRun(t, c), statetest.Apply(t, c)...) {
				if !r.Failed || r.Changed() || !strings.Contains(r.Comment, want) {
					t.Errorf("%s: %s", args, r)
				}
			}
		}
		if r := statetest.Apply(t, statetest.Case{SLS: "--help: user.present"})[0]; !r.Failed || r.Changed() {
			t.Error(r)
		}
		testhost.Expect(t, "cat /etc/passwd /etc/shadow", before)
	})
}

func TestUnchangedUsersStartNoProgram(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `for i in $(seq 7000 7499); do
			echo u$i:x:$i:100::/tmp:/bin/sh >>/etc/passwd; echo u$i:hash:1:0:9:7::: >>/etc/shadow; done
			mkdir -p /run/systemd/userdb; echo 'passwd: files sss' >/etc/nsswitch.conf; echo 'group: files sss' >>/etc/nsswitch.conf
			for program in getent id useradd usermod chage chpasswd; do rm "$(PATH=/usr/sbin:/usr/bin command -v $program)"; done`)
		var sls strings.Builder
		for uid := 7000; uid < 7500; uid++ {
			fmt.Fprintf(&sls, "u%d: {user.present: [uid: %[1]d, gid: users, groups: [users], password: hash, maxdays: 9]}\n", uid)
		}
		for _, r := range statetest.Apply(t, statetest.Case{SLS: sls.String()}) {
			if r.Failed || r.Changed() {
				t.Fatal(r)
			}
		}
	})
}
