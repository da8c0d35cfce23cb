package highstate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
)

// inFolder replaces DIR by a new folder.
func inFolder(t *testing.T, sls string) string { return strings.ReplaceAll(sls, "DIR", t.TempDir()) }

func TestMockCallsNothing(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "ran")
	touch := "'touch " + marker + "'"
	results := apply(t, "a: {cmd.run: [name: "+touch+", onlyif: "+touch+", check_cmd: "+touch+"]}\n"+
		brief("b fail", "c change onchanges: [a]", "d nop require: [nothing]")+"e: no.such", "mock", true)
	equal(t, summary(results), "a b c- d! e!")
	equal(t, field(results, "a", "comment"), "Not called, mocked")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a command ran")
	}
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]string{
		"onlyif: ['true', 'true']":       "a+",
		"onlyif: ['true', 'false']":      "a-",
		"unless: ['true', 'true']":       "a-",
		"unless: ['true', 'false']":      "a+",
		"onlyif: 'true', unless: 'true'": "a-",
		"onlyif: False":                  "a-",
		"unless: True":                   "a-",
		"unless: False":                  "a+",
		"onlyif: 7":                      "a+",
		"creates: DIR":                   "a-",
		"creates: [DIR, DIR/no]":         "a+",
		"unless: 'test $PWD$X = DIRy', cwd: DIR, env: {X: y}":             "a-",
		"unless: 'test $PWD = DIR', cwd: DIR, cmd_opts_exclude: cwd":      "a+",
		"unless: 'test $(umask) = 0027', umask: '027'":                    "a-",
		"onlyif: 'true', shell: /usr/sbin/nologin":                        "a+",
		"onlyif: 'true', cwd: DIR/no":                                     "a-",
		"unless: 'test -d DIR', cwd: DIR/no":                              "a-",
		"unless: 'ls -A | grep -q .', cwd: DIR/no":                        "a!",
		"unless: 'true', shell: DIR/no":                                   "a!",
		"unless: ''":                                                      "a!",
		"onlyif: [{fun: cmd.run, args: [echo yes]}]":                      "a+",
		"onlyif: [{fun: cmd.shell, cmd: 'echo yes; exit 3'}]":             "a-",
		"unless: [{fun: cmd.run_all, cmd: echo yes, get_return: stderr}]": "a+",
		"unless: [{fun: no.such}]":                                        "a!",
		"check_cmd: ['true', 'false']":                                    "a!",
		"umask: '099'":                                                    "a!",
	} {
		equal(t, condition+": "+summary(apply(t, inFolder(t, brief("a change "+condition)))), condition+": "+want)
	}
	results := apply(t, brief("a change", "b nop watch: [a], onlyif: 'true', unless: 'true'", "c fail check_cmd: 'true'"))
	equal(t, summary(results), "a+ b- c")
	equal(t, field(results, "b", "comment"), "onlyif condition is true\nunless condition is true")
}

func TestDryRunLeavesOpenWhatItCannotKnow(t *testing.T) {
	results := apply(t, inFolder(t, `
make: {cmd.run: [name: mkdir DIR/new, check_cmd: [test -d DIR/new], retry: True]}
use: {test.nop: [cwd: DIR/new, unless: 'true']}
then: {test.succeed_with_changes: [onchanges: [use]]}
`), "test", true)
	equal(t, summary(results), "make? use? then?")
	contains(t, field(results, "make", "comment"), "retried every 30 seconds")
	contains(t, field(results, "use", "comment"), "Known after apply")
}

func TestRetry(t *testing.T) {
	results := apply(t, inFolder(t, `
a: {cmd.run: [name: 'echo >>DIR/n; test $(wc -l <DIR/n) = 3', retry: {attempts: 5, interval: 0}]}
b: {test.nop: [retry: {until: False, interval: 0.001, tries: 9}]}
c: {cmd.run: [timeout: [], retry: True]}
`))
	equal(t, summary(results), "a+ b c!")
	if got := strings.Count(field(results, "a", "comment"), "Attempt"); got != 2 {
		t.Errorf("%d attempts failed", got)
	}
	equal(t, field(results, "b", "comment"), "Attempt 1: Returned a result of \"True\", with the following comment: \"Success!\"\nSuccess!")
	contains(t, field(results, "b", "warnings"), "tries was ignored")
}

func TestParallelStatesOverlap(t *testing.T) {
	results := apply(t, inFolder(t, `
pipe: {cmd.run: [name: mkfifo DIR/pipe]}
reader: {cmd.run: [name: cat DIR/pipe >DIR/copy, parallel: True, timeout: 60]}
writer: {cmd.run: [name: echo through >DIR/pipe, parallel: True, timeout: 60]}
after: {cmd.run: [name: cat DIR/copy, onchanges: [reader]]}
`))
	equal(t, summary(results), "pipe+ reader+ writer+ after+")
	contains(t, field(results, "after", "changes"), "through")
}

func TestSlots(t *testing.T) {
	results := apply(t, inFolder(t, `
make: {cmd.run: [name: printf made >DIR/file]}
late: {test.show_notification: [text: '__slot__:salt:cmd.run_all("cat DIR/file").stdout ~ /more']}
nested: {cmd.run: [name: echo $A, env: [A: '__slot__:salt:cmd.run(cmd="echo a,b")']]}
named: {test.nop: [name: '__slot__:salt:cmd.run(''echo ~x'')']}
malformed: {test.show_notification: [text: '__slot__:salt:cmd.run(']}
unknown: {test.nop: [name: '__slot__:salt:no.such()']}
`))
	equal(t, summary(results), "make+ late nested+ named malformed unknown!")
	equal(t, field(results, "late", "comment"), "made/more")
	contains(t, field(results, "nested", "changes"), "'stdout': 'a,b'")
	equal(t, field(results, "named", "name"), "~x")
	contains(t, field(results, "malformed", "warnings"), "malformed slot")
}

func TestReloadPillar(t *testing.T) {
	pillar := value.NewMap(0)
	check := "{test.check_pillar: [present: key]}\n"
	h := newHost(t, moduletest.Setup{Pillar: pillar, Tree: tree{"site.sls": "a: " + check + "b: {test.nop: [reload_pillar: True]}\nc: " + check}})
	h.Progress = func(string) { pillar.Set("key", value.Int(1)) }
	equal(t, summary(call(t, h, "state.apply", "mods", "site")), "a! b c")
}

func TestUmaskIsTheStatesOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private")
	apply(t, "a: {module.run: [cmd.run: [touch "+path+"], umask: '077']}")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
