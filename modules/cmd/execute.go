package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"brine/internal/process"
	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

// Result is how a command ended.
type Result struct {
	PID     int    `value:"pid"`
	Retcode *int   `value:"retcode"` // nil for a command in the background
	Stdout  string `value:"stdout"`
	Stderr  string `value:"stderr"`
	// CacheError says that the script was not found.
	CacheError bool `value:"cache_error,omitempty"`
	TimedOut   bool
}

// Status is the exit status, and 0 for a command in the background.
func (r Result) Status() int { return *cmp.Or(r.Retcode, new(0)) }

// Run runs a command line. An exit status other than 0, or a timeout, is no error.
func Run(h *modules.Host, line string, o Options) (Result, error) {
	if err := cmp.Or(o.render(h, &line), o.render(h, &o.Cwd)); err != nil {
		return Result{}, err
	}
	return o.execute(h, line, "")
}

func (o Options) render(h *modules.Host, text *string) (err error) {
	if o.Template != "" {
		template := render.Template{Text: source.Text{File: "the command", Content: *text}, Env: cmp.Or(o.Saltenv, h.Saltenv)}
		*text, err = h.Renderer().Text(o.Template, template)
	}
	return err
}

// execute runs a command line. One in the background removes the file temporary when it ends.
func (o Options) execute(h *modules.Host, line, temporary string) (Result, error) {
	for _, code := range o.SuccessRetcodes {
		if _, err := strconv.Atoi(code); err != nil {
			return Result{}, errors.New("success_retcodes must be a list of integers")
		}
	}
	c, err := o.command(h, line)
	if err != nil {
		return Result{}, err
	}
	if o.Background {
		if temporary != "" {
			c.Args = append([]string{"/bin/sh", "-c", `"$@"; /bin/rm -f -- "$0"`, temporary}, c.Args...)
		}
		pid, err := h.Start(c)
		return Result{PID: pid}, err
	}
	c.Live = o.live(h)
	ended, err := h.Run(c)
	_, timedOut := errors.AsType[*process.TimeoutError](err)
	if err != nil && !timedOut {
		return Result{}, err
	}
	r := Result{PID: ended.PID, Retcode: &ended.Status, Stdout: o.text(ended.Stdout), Stderr: o.text(ended.Stderr), TimedOut: timedOut}
	if timedOut {
		r.Retcode = new(1)
		r.Stdout = strings.TrimPrefix(fmt.Sprintf("%s\n%s : Timed out after %g seconds", r.Stdout, line, o.Timeout), "\n")
	} else if o.countsAsSuccess(r) {
		r.Retcode = new(0)
	}
	o.log(h, r)
	if o.HideOutput {
		r.Stdout, r.Stderr = "", ""
	}
	return r, nil
}

func (o Options) text(output string) string {
	text := o.OutputEncoding.decode(output)
	if o.Rstrip {
		return strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (o Options) countsAsSuccess(r Result) bool {
	holdsOne := func(output string, texts []string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(output, text) })
	}
	return slices.Contains(o.SuccessRetcodes, strconv.Itoa(r.Status())) || holdsOne(r.Stdout, o.SuccessStdout) || holdsOne(r.Stderr, o.SuccessStderr)
}

// log leaves out the command line, which may hold secrets.
func (o Options) log(h *modules.Host, r Result) {
	level, logged := o.OutputLoglevel.level()
	if !logged {
		return
	}
	if r.Status() != 0 && !o.IgnoreRetcode {
		h.Log.Info("a command failed", "pid", r.PID, "retcode", r.Status())
	}
	if !o.UseVT {
		h.Log.Log(h.Ctx, level, "a command ended", "pid", r.PID, "stdout", r.Stdout, "stderr", r.Stderr)
	}
}

func (o Options) live(h *modules.Host) io.Writer {
	var viewers []io.Writer
	if h.Live != nil && !o.HideOutput && !h.InTemplate() {
		viewers = append(viewers, h.Live)
	}
	if o.UseVT {
		viewers = append(viewers, liveLog{h, o.OutputLoglevel})
	}
	return io.MultiWriter(viewers...)
}

type liveLog struct {
	host  *modules.Host
	level LogLevel
}

func (l liveLog) Write(output []byte) (int, error) {
	if level, logged := l.level.level(); logged {
		l.host.Log.Log(l.host.Ctx, level, "a command printed", "output", string(output))
	}
	return len(output), nil
}

// Map returns the result as cmd.run_all does.
func (r Result) Map() *value.Map { return value.Of(r).(*value.Map) }

// answer gives a part of a result, and fails the job with the command's status.
func answer[R any](o Options, r Result, err error, part func(Result) R) (R, error) {
	if err == nil && !o.IgnoreRetcode {
		err = modules.ExitUnlessZero(r.Status())
	}
	return part(r), err
}
