package cron_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

var spool = []string{"/var/spool/cron"}

func TestJobsAndVariables(t *testing.T) {
	testhost.Need(t, "crontab")
	testhost.Run(t, func(t *testing.T) {
		const marker = "# Lines below here are managed by Salt, do not edit\n"
		reset := func(t *testing.T) {
			testhost.Shell(t, "printf '0 0 * * * by hand\n"+marker+"OLD=1\n@daily obsolete\n# SALT_CRON_IDENTIFIER:7\n1 1 * * * old\n' | crontab -")
		}
		reset(t)
		statetest.Check(t, statetest.Case{
			SLS: `
backup: {cron.present: [identifier: 7, minute: '5:5', hour: 3, dayweek: MON, comment: "two\nlines\n"]}
same: {cron.present: [name: backup, identifier: 7, minute: random, hour: 3, dayweek: mon]}
warm: {cron.present: [special: '@reboot', commented: True]}
obsolete: cron.absent
EMPTY: cron.env_present
COUNT: {cron.env_present: [value: 2]}
OLD: cron.env_absent
`,
			Folders: spool, Drift: reset,
			Verify: func(t *testing.T) {
				testhost.Expect(t, "crontab -l", "0 0 * * * by hand\n"+marker+
					"EMPTY=\"\"\nCOUNT=2\n# two\n# lines SALT_CRON_IDENTIFIER:7\n5 3 * * mon backup\n# SALT_CRON_IDENTIFIER:warm\n#DISABLED#@reboot warm")
			},
		})
	})
}

func TestFileForAUserThatAnEarlierStateMakes(t *testing.T) {
	testhost.Need(t, "crontab")
	testhost.Run(t, func(t *testing.T) {
		statetest.Check(t, statetest.Case{
			SLS: `
lena: user.present
salt://tab: {cron.file: [user: lena, template: jinja, context: {word: hello}]}
salt://other: {cron.file: [user: lena, replace: False]}
`,
			Tree: map[string]string{"tab": "A=1\r\n1 1 * * * echo {{ word }}", "other": "@daily other\n"}, Folders: spool,
			Verify: func(t *testing.T) { testhost.Expect(t, "crontab -l -u lena", "A=1\n1 1 * * * echo hello") },
			Drift:  func(t *testing.T) { testhost.Shell(t, "crontab -r -u lena") },
		})
	})
}

func TestARefusedCrontabLeavesTheOldOne(t *testing.T) {
	testhost.Need(t, "crontab")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "echo '@daily old' | crontab -")
		if r := statetest.Apply(t, statetest.Case{SLS: "x: {cron.present: [month: smarch]}"})[0]; !r.Failed || r.Changed() {
			t.Error(r)
		}
		testhost.Expect(t, "crontab -l", "@daily old")
	})
}
