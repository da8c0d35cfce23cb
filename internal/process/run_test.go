package process_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"brine/internal/process"
	"brine/internal/testhost"
)

func shell(script string, args ...string) process.Command {
	return process.Command{Args: append([]string{"sh", "-c", script, "sh"}, args...)}
}

func TestRunPassesInputEnvironmentFolderAndUmask(t *testing.T) {
	scope := process.Scope{Env: &process.Environment{}, Umask: new(fs.FileMode(0o027))}
	scope.Env.Set("JOB", "one")
	scope.Env.Unset("HOME")
	var live strings.Builder
	c := shell(`cat; echo "$JOB $EXTRA ${HOME-unset} $LC_ALL $1"; pwd; umask; echo oops >&2; exit 3`, "$x y")
	c.Stdin, c.Env, c.Dir, c.Live = strings.NewReader("in\n"), []string{"EXTRA=two"}, "/usr", &live
	r, err := scope.Run(t.Context(), c)
	if want := "in\none two unset C $x y\n/usr\n0027\n"; err != nil || r.Stdout != want || r.Stderr != "oops\n" || r.Status != 3 {
		t.Errorf("got %+v, %v", r, err)
	}
	if live.Len() != len(r.Stdout)+len(r.Stderr) || os.Getenv("JOB") != "" {
		t.Errorf("live copy %q, daemon's JOB %q", &live, os.Getenv("JOB"))
	}
}

func TestErrorsNameTheProgramButNotItsArgumentsOrEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "hunter2")
	for want, c := range map[string]process.Command{
		"sh failed with exit status 4: why":       shell("echo why >&2; exit 4", "hunter2"),
		"sh was ended by signal 15":               shell("kill $$"),
		"program 'no-such-tool' is not installed": {Args: []string{"no-such-tool", "hunter2"}},
		"folder '/no/such' does not exist":        {Args: []string{"true"}, Dir: "/no/such"},
		"user 'no-such-user' does not exist":      {Args: []string{"true"}, User: "no-such-user"},
	} {
		_, err := process.Scope{}.Output(t.Context(), c)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// whenReady cancels a job as soon as its command prints.
type whenReady func()

func (w whenReady) Write(data []byte) (int, error) {
	w()
	return len(data), nil
}

func runAndCancel(t *testing.T, c process.Command, cause error) (process.Result, error) {
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	c.Live = whenReady(func() { cancel(cause) })
	return process.Scope{}.Run(ctx, c)
}

// holdPipe returns a named pipe for processes to hold open, and a function that waits until none does.
func holdPipe(t *testing.T) (path string, rest func() string) {
	path = t.TempDir() + "/pipe"
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	read := make(chan []byte)
	go func() {
		content, _ := os.ReadFile(path)
		read <- content
	}()
	return path, func() string { return string(<-read) }
}

func TestEndingAJobEndsTheWholeTree(t *testing.T) {
	pipe, rest := holdPipe(t)
	r, err := runAndCancel(t, shell(`exec 3>"$1"; late='sleep 30; echo survived >&3'
		sh -c "$late" &
		(sh -c "$late" >/dev/null 2>&1 &)
		(setsid sh -c "$late" &)
		setsid sh -c "$late" >/dev/null 2>&1 &
		echo ready; wait`, pipe), nil)
	if left := rest(); left != "" || !errors.Is(err, context.Canceled) || r.Status != -9 {
		t.Errorf("got %+v, %v, and the children said %q", r, err, left)
	}
}

func TestTimeoutIsATypedError(t *testing.T) {
	_, err := process.Scope{}.Run(t.Context(), process.Command{Args: []string{"sleep", "100"}, Timeout: time.Millisecond})
	if _, ok := errors.AsType[*process.TimeoutError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestCauseChoosesTheSignal(t *testing.T) {
	cause := process.Signalled{Signal: syscall.SIGTERM}
	r, err := runAndCancel(t, shell(`trap 'echo tidied; exit 7' TERM; echo ready; while :; do :; done`), cause)
	if !errors.Is(err, cause) || r.Status != 7 || r.Stdout != "ready\ntidied\n" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWhatIsLeftRunningCanStillPrint(t *testing.T) {
	const daemon = `exec 3>"$1"; echo ready; (until [ -e "$1.go" ]; do sleep 0.01; done; seq 100000 && echo alive >&3)`
	for name, run := range map[string]func(pipe string) (process.Result, error){
		"a daemon": func(pipe string) (process.Result, error) {
			return process.Scope{}.Run(t.Context(), shell(daemon+" &", pipe))
		},
		"a command at shutdown": func(pipe string) (process.Result, error) {
			return runAndCancel(t, shell(daemon, pipe), process.ErrLeaveRunning)
		},
	} {
		pipe, rest := holdPipe(t)
		r, err := run(pipe)
		if err != nil && !errors.Is(err, process.ErrLeaveRunning) || r.Stdout != "ready\n" {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
		testhost.Shell(t, "touch "+pipe+".go")
		if left := rest(); left != "alive\n" {
			t.Errorf("%s said %q", name, left)
		}
	}
}

func TestOutputIsBoundedUnlessStreamed(t *testing.T) {
	if testing.Short() {
		t.Skip("needs 600 MB of memory")
	}
	c := process.Command{Args: []string{"head", "-c", "540M", "/dev/zero"}}
	if _, err := (process.Scope{}).Run(t.Context(), c); !errors.Is(err, process.ErrTooMuchOutput) {
		t.Errorf("captured: got %v", err)
	}
	c.Stdout = io.Discard
	if _, err := (process.Scope{}).Output(t.Context(), c); err != nil {
		t.Errorf("streamed: got %v", err)
	}
}

func TestRunsAsAUser(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "useradd -m -U -G audio lena")
		c := shell(`echo $(id -un) $(id -Gn) $HOME`)
		if out, err := (process.Scope{RunAs: "lena"}).Output(t.Context(), c); out != "lena lena audio /home/lena\n" {
			t.Errorf("got %q, %v", out, err)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := (process.Scope{}).Output(b.Context(), process.Command{Args: []string{"true"}}); err != nil {
			b.Fatal(err)
		}
	}
}
