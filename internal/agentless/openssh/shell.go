package openssh

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
)

// Shell is "sh -e" on another host: a script that fails ends it. Reading and
// writing reach the program that Exec has started.
type Shell struct {
	// Origin is this machine's address, as the host sees it.
	Origin string

	ctx    context.Context
	kill   context.CancelCauseFunc
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr *stderr
	ended  chan struct{}
	status int
}

// closeTime is how long a host may take to end after its input has.
const closeTime = 3 * time.Second

// Open logs in. The shell lasts until Close, or the end of ctx.
func Open(ctx context.Context, l Login) (*Shell, error) {
	const lastPause = 4 * time.Second
	deadline := time.Now().Add(l.Timeout)
	for pause := 100 * time.Millisecond; ; pause *= 2 {
		s, err := open(ctx, l, deadline)
		// An sshd with many logins under way, as on a jump host, drops some before it says a word.
		if err == nil || !strings.HasPrefix(err.Error(), "kex_exchange_identification") || pause > min(lastPause, time.Until(deadline)) {
			return s, err
		}
		time.Sleep(pause/2 + rand.N(pause))
	}
}

func open(ctx context.Context, l Login, deadline time.Time) (*Shell, error) {
	env, secrets, err := l.askpass()
	if err != nil {
		return nil, err
	}
	defer secrets.Close()
	s := &Shell{ended: make(chan struct{})}
	s.ctx, s.kill = context.WithCancelCause(ctx)
	if err := s.start(l, env); err != nil {
		s.kill(err)
		return nil, fmt.Errorf("cannot run OpenSSH's client: %w", err)
	}
	late := time.AfterFunc(time.Until(deadline), func() { s.kill(fmt.Errorf("no answer within %v", l.Timeout)) })
	defer late.Stop()
	_, connection, err := s.untilMark()
	s.Origin, _, _ = strings.Cut(connection, " ")
	return s, err
}

func (s *Shell) start(l Login, env []string) error {
	ssh := exec.CommandContext(s.ctx, "ssh", l.args()...)
	// With no terminal, ssh cannot ask the operator anything. Its group has those for jump hosts too.
	ssh.Env, ssh.SysProcAttr, ssh.WaitDelay = env, &syscall.SysProcAttr{Setsid: true}, closeTime
	ssh.Cancel = func() error { return syscall.Kill(-ssh.Process.Pid, syscall.SIGKILL) }
	// Unlike StdoutPipe's, this one can be read to its end after Wait.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirs.Close()
	context.AfterFunc(s.ctx, func() { stdout.Close() })
	if s.stdin, err = ssh.StdinPipe(); err != nil {
		return err
	}
	s.stdout, s.stderr = bufio.NewReader(stdout), &stderr{stdin: s.stdin, password: l.Password, fail: s.kill}
	ssh.Stdout, ssh.Stderr = theirs, s.stderr
	if err := ssh.Start(); err != nil {
		return err
	}
	go func() {
		_ = ssh.Wait() // the status and standard error say more
		s.status = ssh.ProcessState.ExitCode()
		close(s.ended)
	}()
	return nil
}

// untilMark returns the lines before the next mark, and the rest of its own.
func (s *Shell) untilMark() (lines []string, rest string, err error) {
	const maxLines = 10_000
	for len(lines) < maxLines {
		line, _, err := s.stdout.ReadLine()
		if err != nil {
			return nil, "", s.Explain(err)
		}
		if rest, found := strings.CutPrefix(string(line), mark); found {
			return lines, strings.TrimSpace(rest), nil
		}
		lines = append(lines, string(line))
	}
	s.kill(errors.New("the host prints without end"))
	return nil, "", context.Cause(s.ctx)
}

// Run runs a script, and returns the lines that it prints. The script must read all of input, which may be nil.
func (s *Shell) Run(script string, input io.Reader) ([]string, error) {
	if err := s.Exec(script + "\necho " + mark); err != nil {
		return nil, err
	}
	if input != nil {
		if _, err := io.Copy(s.stdin, input); err != nil {
			return nil, s.Explain(err)
		}
	}
	lines, _, err := s.untilMark()
	return lines, err
}

// Exec starts a script. It returns once the shell has read it, so that what is written next is left for the script.
func (s *Shell) Exec(script string) error {
	if _, err := fmt.Fprintf(s.stdin, "{ echo %s\n%s\n}\n", mark, script); err != nil {
		return s.Explain(err)
	}
	_, _, err := s.untilMark()
	return err
}

// Outcome is how a command ended.
type Outcome struct {
	Status         int
	Stdout, Stderr string
}

// Last runs a command line in the user's own shell, with no input. That ends the Shell.
func (s *Shell) Last(line string) (Outcome, error) {
	if err := s.Exec(`exec "${SHELL:-sh}" -c ` + shellquote.Join(line) + " </dev/null"); err != nil {
		return Outcome{}, err
	}
	stdout, err := io.ReadAll(io.LimitReader(s.stdout, maxOutput))
	if err == nil && len(stdout) < maxOutput {
		<-s.ended
	}
	if len(stdout) == maxOutput || len(s.stderr.String()) == maxOutput {
		s.kill(fmt.Errorf("the command has printed %d MiB, which is the limit", maxOutput>>20))
	}
	if err = cmp.Or(context.Cause(s.ctx), err); err != nil {
		return Outcome{}, err
	}
	return Outcome{s.status, string(stdout), s.stderr.String()}, nil
}

func (s *Shell) Read(p []byte) (int, error)  { return s.stdout.Read(p) }
func (s *Shell) Write(p []byte) (int, error) { return s.stdin.Write(p) }

var errClosed = errors.New("the connection was closed")

// Close ends the shell's input, and waits a little for the host to clear up.
func (s *Shell) Close() error {
	_ = s.stdin.Close() // Wait closes it too
	select {
	case <-s.ended:
	case <-time.After(closeTime):
	}
	s.kill(errClosed)
	<-s.ended
	return nil
}

// Explain closes a shell that has broken, and returns what ssh or the host has said about that, or else err.
func (s *Shell) Explain(err error) error {
	s.Close()
	if cause := context.Cause(s.ctx); !errors.Is(cause, errClosed) {
		return cause
	}
	if said := complaint(s.stderr.String()); said != "" {
		return errors.New(said)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		return fmt.Errorf("the connection ended, with status %d", s.status)
	}
	return err
}

// Stderr returns what the shell has written there.
func (s *Shell) Stderr() string { return s.stderr.String() }
