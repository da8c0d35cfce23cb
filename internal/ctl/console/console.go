// Package console reads Jinja expressions, one a line, and prints what a
// minion makes of them. It may import cli, pubsub and the packages below them.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"brine/internal/cli"
	"brine/internal/output"
	"brine/internal/value"
	"brine/pubsub"
)

// Minion runs a job, and returns its answer.
type Minion func(context.Context, pubsub.Job) (value.Value, error)

// maxLine is the length of the longest expression.
const maxLine = 1 << 20

// evaluate gives up on SIGINT, which leaves the console running.
func (m Minion) evaluate(ctx context.Context, expression string) (string, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	call := pubsub.Invocation{Function: "state.evaluate", Words: []string{"expression= " + expression}}
	answer, err := m(ctx, pubsub.Job{Calls: []pubsub.Invocation{call}, Verbatim: []string{"expression"}})
	return value.Str(answer), err
}

// Run serves standard input until it ends or says exit. It goes on after an
// error; unless a person is typing, the exit status then is cli.Failed.
func Run(ctx context.Context, id string, m Minion) error {
	if _, err := m.evaluate(ctx, "1"); err != nil {
		return err
	}
	typed := cli.IsTerminal(os.Stdin) && cli.IsTerminal(os.Stdout)
	read := lineReader(os.Stdin)
	if typed {
		read = terminalReader(output.Escape(id)+"> ", completer{func(expression string) (string, error) { return m.evaluate(ctx, expression) }})
	}
	var status error
	for {
		line, err := read()
		if line = strings.TrimSpace(line); errors.Is(err, io.EOF) || line == "exit" {
			return status
		} else if err != nil {
			return err
		}
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if text, err := m.evaluate(ctx, line); err == nil {
			fmt.Println(output.Escape(text))
		} else if fmt.Fprintln(os.Stderr, output.Escape(err.Error())); !typed {
			status = cli.Failed
		}
	}
}

func lineReader(in io.Reader) func() (string, error) {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	return func() (string, error) {
		if lines.Scan() {
			return strings.TrimPrefix(lines.Text(), "\ufeff"), nil
		}
		if err := lines.Err(); err != nil {
			return "", fmt.Errorf("reading an expression of at most %d MiB: %w", maxLine>>20, err)
		}
		return "", io.EOF
	}
}

// terminalReader keeps its history in memory only, as a line may hold a secret.
func terminalReader(prompt string, c completer) func() (string, error) {
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stdout}, prompt)
	terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		start, choices := c.complete(line[:at])
		if start == line[:at] && len(choices) > 1 {
			fmt.Fprintln(terminal, strings.Join(choices, "  "))
		}
		return start + line[at:], len(start), true
	}
	return func() (string, error) {
		fd := int(os.Stdin.Fd())
		cooked, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			_ = terminal.SetSize(width, height) // reading meets the same error
		}
		line, err := terminal.ReadLine()
		if err != nil {
			fmt.Print("\r\n")
		}
		return line, errors.Join(err, term.Restore(fd, cooked))
	}
}
