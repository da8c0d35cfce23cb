// Package child runs a program that holds users' code, and exchanges messages
// with it as docs/extending.md describes. It may import process, json, logging
// and the packages below them.
package child

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"brine/internal/json"
	"brine/internal/logging"
	"brine/internal/process"
	"brine/internal/source"
	"brine/internal/value"
)

// Program is what to start.
type Program struct {
	Name     string // for errors
	Args     []string
	Greeting string // goes before the first message
}

// Child is a running program. One goroutine at a time may use it.
type Child struct {
	name     string
	log      *slog.Logger
	greeting string
	input    *os.File
	output   *io.PipeReader
	lines    *bufio.Scanner
	stop     context.CancelCauseFunc
	ended    chan struct{}
	why      error // set before ended is closed
}

// Start starts a program, which ends with ctx at the latest.
func Start(ctx context.Context, scope process.Scope, log *slog.Logger, p Program) (*Child, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, stdout := io.Pipe()
	c := &Child{name: p.Name, log: log, greeting: p.Greeting, input: input, output: output, ended: make(chan struct{})}
	c.lines = bufio.NewScanner(output)
	c.lines.Buffer(nil, value.MaxText)
	ctx, c.stop = context.WithCancelCause(ctx)
	go func() {
		result, err := scope.Run(ctx, process.Command{Args: p.Args, Stdin: stdin, Stdout: stdout, KeepLocale: true})
		c.printed(result.Stderr)
		if err == nil && result.Status == 0 {
			err = fmt.Errorf("%s ended without an answer", p.Name)
		}
		c.why = cmp.Or[error](err, &process.ExitError{Program: p.Name, Result: result})
		close(c.ended)
		stdin.Close()
		stdout.Close()
	}()
	return c, nil
}

func (c *Child) printed(text string) {
	if text = strings.TrimSpace(text); text != "" {
		c.log.Info(c.name + " printed: " + text)
	}
}

// Alive says whether the program can take another request.
func (c *Child) Alive() bool {
	select {
	case <-c.ended:
		return false
	default:
		return true
	}
}

// exitGrace is how long a program has to exit once its input has ended.
const exitGrace = 2 * time.Second

// Close ends the program's input, and waits for its end.
func (c *Child) Close() {
	c.input.Close()
	defer time.AfterFunc(exitGrace, func() { c.stop(nil) }).Stop()
	_, _ = io.Copy(io.Discard, c.output)
	<-c.ended
	c.stop(nil)
}

// Ask sends a request and returns the program's answer. Until then, serve answers the
// program's own requests, and may call Ask. The time limit, if not 0, does not count
// the time spent in serve. After an error, the program has been ended.
func (c *Child) Ask(ctx context.Context, limit time.Duration, request *value.Map, serve func(*value.Map) (value.Value, error)) (*value.Map, error) {
	defer context.AfterFunc(ctx, func() { c.stop(context.Cause(ctx)) })()
	hung := fmt.Errorf("%s gave no answer in %g seconds, and was ended; see the setting extension_timeout", c.name, limit.Seconds())
	line, err := lineOf(request)
	if err != nil {
		return nil, err
	}
	for left := limit; ; {
		began := time.Now()
		timer := time.AfterFunc(left, func() {
			if limit > 0 {
				c.stop(hung)
			}
		})
		message, err := c.exchange(line)
		timer.Stop()
		if err != nil {
			c.stop(err)
			c.Close()
			return nil, err
		}
		if !message.Has("do") {
			return message, nil
		}
		left -= time.Since(began)
		line = answerOf(serve(message))
	}
}

func lineOf(message *value.Map) (line string, err error) {
	defer value.Catch(&err)
	line, err = json.Dump(encode(&value.Walk{}, message), json.Style{ASCII: true})
	return line + "\n", err
}

func answerOf(result value.Value, err error) (line string) {
	if err == nil {
		line, err = lineOf(value.MapOf("result", result))
	}
	if err != nil {
		line, _ = lineOf(value.MapOf("error", err.Error())) // any text can be written
	}
	return line
}

// exchange sends a line, and returns the next request or answer.
func (c *Child) exchange(line string) (*value.Map, error) {
	line, c.greeting = c.greeting+line, ""
	// A program may print before it reads. If it has ended, reading says why.
	go c.input.WriteString(line) //nolint:errcheck // see above
	for c.lines.Scan() {
		message, err := parse(c.lines.Text())
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s sent a bad message: %w", c.name, err)
		case message.Has("do") || message.Has("result") || message.Has("error"):
			return message, nil
		case message.Has("log"):
			level, _ := logging.ParseLevel(value.Str(message.At("level"))) // else info
			c.log.Log(context.Background(), level, value.Str(message.At("log")))
		default:
			c.printed(c.lines.Text())
		}
	}
	if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("%s sent a message of more than %d MiB", c.name, value.MaxText>>20)
	}
	return nil, c.why
}

// parse returns nil for a line that is not meant as a message.
func parse(line string) (*value.Map, error) {
	if !strings.HasPrefix(line, "{") {
		return nil, nil
	}
	v, err := json.Load(source.Text{Content: line})
	if fault, ok := errors.AsType[*source.Error](err); ok {
		return nil, fault.Err // without the line, which may hold secrets
	}
	v, err = decode(v)
	message, _ := v.(*value.Map)
	return message, err
}
