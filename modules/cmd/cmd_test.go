package cmd_test

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/cmd"
	"brine/modules/environ"
	"brine/modules/moduletest"
)

func newHost(t *testing.T) *modules.Host {
	t.Setenv("SHELL", "/bin/sh")
	return moduletest.NewHost(t, moduletest.Setup{
		Functions: [][]*modules.Func{cmd.Functions(), environ.Functions()}, Grains: value.MapOf("id", "solo"),
		Tree: map[string]string{"args.sh": "#!/bin/sh\necho \"$#:$2:{{ colour }}\"\n"},
	})
}

func args(first any, keywords ...any) function.Args {
	return function.Args{Positional: []value.Value{value.Of(first)}, Keywords: value.MapOf(keywords...)}
}

func TestResults(t *testing.T) {
	h := newHost(t)
	for _, c := range []struct {
		name string
		args function.Args
		want string
	}{
		{"cmd.run", args("echo out; echo err >&2"), `'out\nerr'`},
		{"cmd.retcode", args("true"), "0"},
		{"cmd.run", args("echo a | tr a b", "python_shell", false), "'a | tr a b'"},
		{"cmd.run", args([]string{"echo", "$HOME;", "a  b"}), "'$HOME; a  b'"},
		{"cmd.run", args("cat", "stdin", `a\nb`), `'a\nb'`},
		{"cmd.run", args("cat", "stdin", `a\nb`, "stdin_raw_newlines", true), `'a\\nb'`},
		{"cmd.run", args("echo $A$B", "env", []*value.Map{value.MapOf("A", 1), value.MapOf("B", nil)}), "'1'"},
		{"cmd.run", args("echo ${PATH%%:*}", "prepend_path", "/first"), "'/first'"},
		{"cmd.run", args("umask", "umask", 27), "'0027'"},
		{"cmd.run", args("echo a", "rstrip", false), `'a\n'`},
		{"cmd.run", args("echo a", "hide_output", true), "''"},
		{"cmd.run", args(`printf '\351'`, "output_encoding", "latin-1"), "'é'"},
		{"cmd.run", args("echo {{ grains.id }}", "template", "jinja"), "'solo'"},
		{"cmd.run", args("sleep 100", "timeout", 0.01, "ignore_retcode", true), "'sleep 100 : Timed out after 0.01 seconds'"},
		{"cmd.run_stderr", args("echo out; echo err >&2"), "'err'"},
		{"cmd.retcode", args("exit 3", "success_retcodes", "2, 3"), "0"},
		{"cmd.retcode", args("echo all fine; exit 3", "success_stdout", []string{"fine"}), "0"},
		{"cmd.exec_code", args("sh", "code", "echo $1", "args", []string{"a;b"}), "'a;b'"},
		{"cmd.script_retcode", args("salt://args.sh", "colour", "red"), "0"},
		{"cmd.which", args("no-such-program"), "None"},
		{"cmd.has_exec", args("sh"), "True"},
	} {
		result, err := h.Call(c.name, c.args)
		if got := value.Repr(result); err != nil || got != c.want {
			t.Errorf("%s %s: got %s, %v; want %s", c.name, value.Repr(c.args.Positional[0]), got, err, c.want)
		}
	}
}

func TestFailureHasAResultAndAStatus(t *testing.T) {
	result, err := newHost(t).Call("cmd.run", args("echo partial; exit 4"))
	if result != value.String("partial") || !errors.Is(err, modules.Exit(4)) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestTemplatesGetNoShellUnlessTheyAsk(t *testing.T) {
	for name, want := range map[string]value.String{"cmd.run": "a | tr a b", "cmd.shell": "b"} {
		if got, err := newHost(t).Evaluate(name, args("echo a | tr a b")); got != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadInputIsNamedWithoutTheEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "hunter2")
	h := newHost(t)
	for want, a := range map[string]function.Args{
		"'no-such-program' is not installed": args("no-such-program", "python_shell", false),
		"cwd 'relative'":                     args("true", "cwd", "relative"),
		"User 'no-such-user'":                args("true", "runas", "no-such-user"),
		"shell /no/sh":                       args("true", "shell", "/no/sh"),
		"Invalid umask":                      args("true", "umask", "089"),
		"cannot split":                       args("echo 'open", "python_shell", false),
		"exit status 2: why":                 args("sh -c 'echo why; exit 2'", "raise_err", true),
	} {
		if _, err := h.Evaluate("cmd.run", a); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := h.Call("cmd.script", args("salt://args.sh", "timeuot", 1)); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("a misspelt argument gave %v", err)
	}
}

func TestScriptsRunSideBySideAndLeaveNothing(t *testing.T) {
	h, dir := newHost(t), t.TempDir()
	var jobs sync.WaitGroup
	for range 40 {
		jobs.Go(func() {
			result, err := h.Call("cmd.script", args("salt://args.sh", "args", "one 'two words'", "cwd", dir, "template", "jinja", "colour", "red"))
			if err != nil || result.(*value.Map).At("stdout") != value.String("2:two words:red") {
				t.Errorf("got %s, %v", value.Repr(result), err)
			}
		})
	}
	jobs.Wait()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestEnvironReachesOnlyItsOwnJob(t *testing.T) {
	setter, other := newHost(t), newHost(t)
	if _, err := setter.Call("environ.setval", args("STAGE", "val", "blue")); err != nil {
		t.Fatal(err)
	}
	for h, want := range map[*modules.Host]value.String{setter: "blue", other: ""} {
		seen, _ := h.Call("cmd.run", args("echo $STAGE"))
		if got, _ := h.Call("environ.get", args("STAGE")); seen != want || got != want {
			t.Errorf("the command saw %v and environ.get %v; want %q", seen, got, want)
		}
	}
}
