package group_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "for group in partial emptied obsolete; do groupadd $group; gpasswd -M daemon,bin $group; done")
		statetest.Check(t, statetest.Case{
			SLS: `
lena: user.present
exact: {group.present: [gid: 7400, members: [lena, bin]]}
twin: {group.present: [gid: 7400, non_unique: True]}
once-more: {group.present: [name: exact, addusers: [lena]]}
partial: {group.present: [addusers: [lena], delusers: [bin]]}
emptied: {group.present: [members: []]}
obsolete: group.absent
`,
			Folders: []string{"/etc/group", "/etc/gshadow"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "getent group exact twin; getent group partial emptied obsolete | cut -d: -f1,4",
					"exact:x:7400:lena,bin\ntwin:x:7400:\npartial:daemon,lena\nemptied:")
			},
			Drift: func(t *testing.T) {
				testhost.Shell(t, "groupdel twin; groupmod -g 7499 exact; gpasswd -M daemon exact; gpasswd -a bin partial; groupadd obsolete")
			},
		})
	})
}

func TestAMissingMemberFailsTheStateButNotTheRest(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		c := statetest.Case{SLS: "crew: {group.present: [addusers: [lena, bin]]}\nlena: {user.present: [gid: crew]}"}
		if r := statetest.Apply(t, c); !r[0].Failed || value.Repr(r[0].Changes.At("members")) != "['bin']" || r[1].Failed {
			t.Error(r)
		}
		statetest.Check(t, c)
	})
}

func TestAMissingMemberLeavesAnExactListAlone(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "groupadd crew; gpasswd -M daemon crew")
		if r := statetest.Apply(t, statetest.Case{SLS: "crew: {group.present: [members: [deamon, bin]]}"})[0]; !r.Failed || r.Changed() {
			t.Error(r)
		}
		testhost.Expect(t, "getent group crew | cut -d: -f4", "daemon")
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		"group.present: [gid: 0]":                           "gid 0 is already taken by group root",
		"group.present: [gid: many]":                        "Invalid gid",
		"group.present: [members: [no-such-user]]":          "user(s) are not present",
		"group.present: [members: [root], addusers: [bin]]": "Conflicting options",
		"group.present: [addusers: [bin], delusers: [bin]]": "added and deleted",
		"group.absent: [name: root]":                        "primary group of the user root",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: "no-such-group: {" + state + "}"})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
