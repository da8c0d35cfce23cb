package fleettest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

// ScriptCommands are those that a transcript has besides testscript's own:
//
//	fleet [ID]...            start a master and these minions, and accept their keys
//	start HOST               start "master" or a minion
//	configure HOST           only write its settings, in HOST/etc
//	signal HOST NAME         TERM and KILL also wait for its end
//	eventually REGEXP CMD... run a command until it prints a match, which becomes $MATCH
//	status N CMD...          run a command that must exit with this status
//	absent TEXT PATH...      no file at or below the paths holds the text
var ScriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"fleet":      command(func(ts *testscript.TestScript, args []string) error { return fleetOf(ts).Up(args...) }),
	"start":      command(func(ts *testscript.TestScript, args []string) error { return fleetOf(ts).Start(args[0]) }),
	"configure":  command(func(ts *testscript.TestScript, args []string) error { return fleetOf(ts).Configure(args[0]) }),
	"signal":     command(signal),
	"eventually": command(eventually),
	"status":     command(status),
	"absent":     command(absent),
}

// SetUpScript gives a transcript its fleet. The master's settings are the default for ctl; the trees are states/ and pillar/.
func SetUpScript(env *testscript.Env) error {
	f, err := New(env.WorkDir)
	if err != nil {
		return err
	}
	env.Values["fleet"] = f
	env.Defer(func() {
		if err := f.Close(); err != nil {
			env.T().Fatal(err)
		}
	})
	env.Setenv("PATH", Bin()+":"+os.Getenv("PATH"))
	env.Setenv("SALT_CONFIG_DIR", f.ConfigDir(Master))
	env.Setenv("RETURN_PORT", strconv.Itoa(f.ReturnPort))
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	return nil
}

func fleetOf(ts *testscript.TestScript) *Fleet { return ts.Value("fleet").(*Fleet) }

func command(run func(*testscript.TestScript, []string) error) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		ts.Check(run(ts, args))
	}
}

func signal(ts *testscript.TestScript, args []string) error {
	return fleetOf(ts).Signal(args[0], unix.SignalNum("SIG"+args[1]))
}

func eventually(ts *testscript.TestScript, args []string) error {
	want := regexp.MustCompile("(?m)" + args[0])
	return Eventually(func() error {
		_ = ts.Exec(args[1], args[2:]...) // what it prints decides
		match := want.FindString(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
		if ts.Setenv("MATCH", match); match == "" {
			return fmt.Errorf("%s never printed %s", args[1], args[0])
		}
		return nil
	})
}

func status(ts *testscript.TestScript, args []string) error {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && strconv.Itoa(exit.ExitCode()) == args[0] {
		return nil
	}
	return errors.Join(fmt.Errorf("want exit status %s", args[0]), err)
}

func absent(ts *testscript.TestScript, args []string) (found error) {
	for _, root := range args[1:] {
		found = errors.Join(found, filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(args[0])) {
				return fmt.Errorf("%s holds %s", path, args[0])
			}
			return nil
		}))
	}
	return found
}
