package cmd_test

import (
	"os"
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	dir := t.TempDir()
	statetest.Check(t, statetest.Case{
		SLS: strings.ReplaceAll(`
run: {cmd.run: [name: echo run >>log; touch one, cwd: DIR, creates: DIR/one]}
salt://two.sh two: {cmd.script: [cwd: DIR, creates: DIR/two]}
wait: {cmd.wait: [name: echo wait >>log, cwd: DIR, watch: [cmd: run]]}
salt://two.sh three: {cmd.wait_script: [cwd: DIR, watch: [cmd: run]]}
never: {cmd.wait: [name: echo never >>log, cwd: DIR]}
onchanges: {cmd.run: [name: echo onchanges >>log, cwd: DIR, onchanges: [cmd: run]]}
`, "DIR", dir),
		Tree: map[string]string{"two.sh": "#!/bin/sh\necho $1 >>log; touch $1\n"}, Folders: []string{dir},
		Verify: func(t *testing.T) {
			if log, _ := os.ReadFile(dir + "/log"); string(log) != "run\ntwo\nwait\nthree\nonchanges\n" {
				t.Errorf("the log is %q", log)
			}
		},
		Drift: func(t *testing.T) { testhost.Shell(t, "rm "+dir+"/*") },
	})
}

func TestStatefulCommandsReportForThemselves(t *testing.T) {
	c := statetest.Case{SLS: `
silent: {cmd.run: [name: 'true', stateful: True]}
pairs: {cmd.run: [name: "echo working; echo changed=yes comment=\\'did it\\' token=YQ==", stateful: True]}
json: {cmd.run: [name: "echo '{\"changed\": true, \"count\": 2}'", stateful: True]}
nonsense: {cmd.run: [name: echo nonsense, stateful: True]}
asked: {cmd.run: [name: echo changed=yes comment=real, stateful: [test_name: echo changed=no comment=asked]]}
`}
	r := statetest.Apply(t, c)
	if pairs := r.Of(t, "pairs"); pairs.Comment != "did it" || pairs.Changes.At("token") != value.String("YQ==") || pairs.Changes.At("stdout") != value.String("working") {
		t.Error(pairs)
	}
	if r.Of(t, "silent").Changed() || r.Of(t, "json").Changes.At("count") != value.Int(2) || !r.Of(t, "nonsense").Failed || r.Of(t, "asked").Comment != "real" {
		t.Error(r)
	}
	if asked := statetest.DryRun(t, c).Of(t, "asked"); asked.Pending || asked.Comment != "asked" {
		t.Error(asked)
	}
}

func TestTimeoutEndsTheCommandsChildren(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		r := statetest.Apply(t, statetest.Case{SLS: `
slow: {cmd.run: [name: 'sleep 100 & setsid sleep 100 & sleep 100', timeout: 0.2]}
tolerated: {cmd.run: [name: sleep 100, timeout: 0.01, ignore_timeout: True]}
`})
		if !r.Of(t, "slow").Failed || r.Of(t, "tolerated").Failed {
			t.Error(r)
		}
		testhost.Shell(t, "timeout 60 sh -c 'while grep -qsx sleep /proc/[0-9]*/comm; do :; done'")
	})
}

func TestRunsAsAUserThatAnEarlierStateMakes(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `echo 'echo welcome; export FRUIT=plum' >/etc/skel/.profile`)
		r := statetest.Check(t, statetest.Case{
			SLS: `
lena: user.present
salt://who: {cmd.script: [runas: lena, shell: /bin/sh, cwd: /home/lena, creates: /home/lena/done]}`,
			Tree: map[string]string{"who": "#!/bin/sh\necho $(id -un) $HOME $FRUIT; touch done"}, Folders: []string{"/home"},
		})
		if got := r.Of(t, "salt://who").Changes.At("stdout"); got != value.String("lena /home/lena plum") {
			t.Errorf("got %v", got)
		}
	})
}

func TestUserStandsInForRunas(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "useradd -m lena")
		r := statetest.Apply(t, statetest.Case{Tree: map[string]string{"who": "#!/bin/sh\necho $(id -un) {{ user }}"}, SLS: `
alone: {cmd.run: [name: id -un, user: lena, onlyif: 'test $(id -un) = lena']}
beside: {cmd.run: [name: id -un, runas: root, user: lena]}
root: {cmd.run: [name: id -un, user: root]}
salt://who: {cmd.script: [template: jinja, user: lena]}`})
		for id, want := range map[string]string{"alone": "lena", "beside": "root", "root": "root", "salt://who": "lena lena"} {
			if got := r.Of(t, id); got.Changes.At("stdout") != value.String(want) || (len(got.Warnings) == 0) != (want == "root") {
				t.Error(got, got.Warnings)
			}
		}
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for sls, want := range map[string]string{
		"x: {cmd.run: [cwd: /no/such]}":           `Desired working directory "/no/such" is not available`,
		"x: {cmd.run: [runas: no-such-user]}":     "User 'no-such-user' is not available",
		"x: {cmd.script: [source: salt://ghost]}": "Unable to cache script salt://ghost from saltenv 'base'",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: sls}).Of(t, "x"); !r.Failed || r.Comment != want {
			t.Error(r)
		}
	}
}
