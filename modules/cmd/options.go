package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/value"
)

// Options say how to run a command. The functions and the states share them.
type Options struct {
	Cwd              string   `arg:"cwd" doc:"The working folder. The default is the user's home."`
	Stdin            *string  `arg:"stdin,secret" doc:"Text for standard input, in which \\n stands for a newline."`
	RunAs            string   `arg:"runas" doc:"Run as this user, with the environment of a login."`
	Group            string   `arg:"group" doc:"Run with this primary group."`
	Shell            string   `arg:"shell" doc:"The shell. The default is the minion's $SHELL, or /bin/sh."`
	PythonShell      *bool    `arg:"python_shell" doc:"False splits the command into words and runs it without a shell, which is the default in templates."`
	Env              Env      `arg:"env" doc:"Environment variables."`
	CleanEnv         bool     `arg:"clean_env" doc:"Pass on none of the minion's environment."`
	Template         string   `arg:"template" doc:"Render the command and cwd, or the script, with this engine, such as jinja."`
	Rstrip           bool     `arg:"rstrip" default:"True" doc:"Remove white space from the end of the output."`
	Umask            Umask    `arg:"umask" doc:"The umask, in octal."`
	OutputEncoding   Encoding `arg:"output_encoding" doc:"The encoding of the output: utf-8, ascii or latin-1."`
	OutputLoglevel   LogLevel `arg:"output_loglevel" default:"debug" doc:"The level at which output is logged. With quiet, nothing of the command is."`
	HideOutput       bool     `arg:"hide_output" doc:"Leave the output out of the result."`
	Timeout          float64  `arg:"timeout" doc:"After this many seconds, end the command and all that it started."`
	ResetLocale      bool     `arg:"reset_system_locale" default:"True" doc:"Use the C locale, unless env says otherwise."`
	IgnoreRetcode    bool     `arg:"ignore_retcode" doc:"Do not log an exit status other than 0, nor fail the job for it."`
	Saltenv          string   `arg:"saltenv" doc:"The environment of salt:// files."`
	UseVT            bool     `arg:"use_vt" doc:"Log the output as it comes. The command gets no terminal."`
	Background       bool     `arg:"bg" doc:"Do not wait for the command, and discard its output."`
	PrependPath      string   `arg:"prepend_path" doc:"Folders to put in front of PATH."`
	SuccessRetcodes  Items    `arg:"success_retcodes" doc:"Exit statuses that count as 0."`
	SuccessStdout    Items    `arg:"success_stdout" doc:"Texts in standard output that make the exit status count as 0."`
	SuccessStderr    Items    `arg:"success_stderr" doc:"Texts in standard error that make the exit status count as 0."`
	RedirectStderr   bool     `arg:"redirect_stderr" doc:"Send standard error to standard output."`
	StdinRawNewlines bool     `arg:"stdin_raw_newlines" doc:"Leave \\n in stdin as it is."`
}

// Line is a command line. A list gives its words, which no shell takes apart.
type Line string

func (*Line) Takes() string { return "text, or a list of words" }

func (l *Line) Bind(v value.Value) error {
	if _, isMap := v.(*value.Map); isMap {
		return errors.New("expected a command, but got a map (quote text that holds a colon)")
	}
	*l = Line(value.Str(v))
	if words, isList := value.Items(v); isList {
		*l = Line(shellquote.Join(value.Strs(words)...))
	}
	return nil
}

// Env is environment variables.
type Env struct{ entries []string }

// Entries returns the variables as NAME=VALUE.
func (e Env) Entries() []string { return e.entries }

func (*Env) Takes() string { return "map, or a list of maps" }

func (e *Env) Bind(v value.Value) error {
	if !value.Truth(v) {
		return nil
	}
	for _, item := range value.Listed(v) {
		variables, isMap := item.(*value.Map)
		if !isMap {
			return errors.New("expected NAME: VALUE pairs")
		}
		for name, content := range variables.All() {
			if content == nil {
				content = value.String("")
			}
			e.entries = append(e.entries, value.Str(name)+"="+value.Str(content))
		}
	}
	return nil
}

// Items is a list, which may also be written as one text with commas.
type Items []string

func (*Items) Takes() string { return "list, or text with commas" }

func (i *Items) Bind(v value.Value) error {
	if items, isList := value.Items(v); isList {
		*i = value.Strs(items)
		return nil
	}
	for item := range strings.SplitSeq(value.Str(v), ",") {
		if item = strings.TrimSpace(item); item != "" {
			*i = append(*i, item)
		}
	}
	return nil
}

// Umask is octal digits, or "" for none.
type Umask string

func (*Umask) Takes() string { return "octal number" }

func (u *Umask) Bind(v value.Value) error {
	if *u = Umask(value.Str(v)); u.mode() == nil {
		return fmt.Errorf("Invalid umask: '%s'; write up to three octal digits, such as 022", *u)
	}
	return nil
}

func (u Umask) mode() *fs.FileMode {
	bits, err := strconv.ParseUint(string(u), 8, 9)
	if err != nil {
		return nil
	}
	return new(fs.FileMode(bits))
}

// LogLevel is one of Salt's log levels.
type LogLevel string

const quiet LogLevel = "quiet"

func (*LogLevel) Takes() string { return "log level" }

func (l *LogLevel) Bind(v value.Value) error {
	*l = LogLevel(strings.ToLower(value.Str(v)))
	if _, known := l.level(); !known && *l != quiet {
		return fmt.Errorf("'%s' is not one of quiet, critical, error, warning, info, debug and trace", *l)
	}
	return nil
}

func (l LogLevel) level() (level slog.Level, logged bool) {
	switch l {
	case "critical", "error":
		return slog.LevelError, true
	case "warning", "warn":
		return slog.LevelWarn, true
	case "info":
		return slog.LevelInfo, true
	case "debug", "profile":
		return slog.LevelDebug, true
	case "trace", "garbage", "all":
		return slog.LevelDebug - 4, true
	}
	return 0, false
}

// Encoding is how a command's output is decoded. "" is UTF-8.
type Encoding string

const latin1 Encoding = "latin1"

func (*Encoding) Takes() string { return "text" }

func (e *Encoding) Bind(v value.Value) error {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(value.Str(v))) {
	case "utf8", "ascii", "usascii":
	case "latin1", "iso88591":
		*e = latin1
	default:
		return fmt.Errorf("Brine cannot decode %s; pipe the output through iconv", value.Str(v))
	}
	return nil
}

func (e Encoding) decode(output string) string {
	if e != latin1 {
		return strings.ToValidUTF8(output, "\uFFFD")
	}
	var text strings.Builder
	for i := range len(output) {
		text.WriteRune(rune(output[i]))
	}
	return text.String()
}
