package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/safepath"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/fetch"
)

// Script says which script to run.
type Script struct {
	Source string `arg:"source" doc:"The script: a salt://, http:// or https:// URL, or an absolute path."`
	Args   Line   `arg:"args" doc:"Its arguments."`
}

type scriptArgs struct {
	Script
	Options
	Variables
	pillarArgs
}

func scriptFunctions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{
			Name: "cmd.script", Doc: "Fetch and run a script, and return its pid, retcode, stdout and stderr.",
			Example: "salt://scripts/rotate.sh args='--keep 7'", Lacks: lacks,
		}, func(h *modules.Host, a scriptArgs) (*value.Map, error) {
			r, err := a.run(h)
			return answer(a.Options, r, err, Result.Map)
		}),
		modules.Declare(function.Info{
			Name: "cmd.script_retcode", Doc: "Fetch, render and run a script, and return its exit status.\nThe template is jinja unless another is given.",
			Example: "salt://scripts/check.sh", Lacks: lacks,
		}, func(h *modules.Host, a scriptArgs) (*int, error) {
			a.Template = cmp.Or(a.Template, "jinja")
			r, err := a.run(h)
			return answer(a.Options, r, err, retcode)
		}),
	}
}

func (a scriptArgs) run(h *modules.Host) (Result, error) {
	if err := a.Misspelt(a.Template, h.Functions, "cmd.script"); err != nil {
		return Result{}, err
	}
	h = a.host(h)
	file, err := a.Find(h, a.Options)
	if errors.Is(err, fs.ErrNotExist) {
		h.Log.Error(err.Error())
		return Result{Retcode: new(1), CacheError: true}, nil
	} else if err != nil {
		return Result{}, err
	}
	return a.Run(h, file, a.Merged(), a.Options)
}

// Find looks for the script. If it is missing, the error is an fs.ErrNotExist.
func (s Script) Find(h *modules.Host, o Options) (*fetch.File, error) {
	if s.Source == "" {
		return nil, errors.New("the argument source, which names the script, is needed")
	}
	return fetch.Get(o.inSaltenv(h), s.Source)
}

// Run runs a copy of the script that Find returned.
func (s Script) Run(h *modules.Host, file *fetch.File, vars *value.Map, o Options) (Result, error) {
	content, err := open(o.inSaltenv(h), file, o.Template, vars)
	if err != nil {
		return Result{}, err
	}
	defer content.Close()
	name, _, _ := strings.Cut(s.Source, "?")
	return o.withProgram(h, o.Cwd, path.Ext(name), content, func(program string) string {
		return strings.TrimSpace(shellquote.Join(program) + " " + string(s.Args))
	})
}

func (o Options) inSaltenv(h *modules.Host) *modules.Host {
	inner := *h
	inner.Saltenv = cmp.Or(o.Saltenv, h.Saltenv)
	return &inner
}

func open(h *modules.Host, file *fetch.File, engine string, vars *value.Map) (io.ReadCloser, error) {
	if engine == "" {
		return file.Open()
	}
	text, err := file.Render(h, engine, vars)
	return io.NopCloser(strings.NewReader(text)), err
}

// withProgram stores content where only the command's user can read it, for
// as long as the command line that is made from its path runs.
func (o Options) withProgram(h *modules.Host, dir, suffix string, content io.Reader, lineFor func(path string) string) (Result, error) {
	program, err := storeProgram(dir, suffix, o.User(h), content)
	if err != nil {
		return Result{}, fmt.Errorf("cannot store the script: %w", err)
	}
	r, err := o.execute(h, lineFor(program), program)
	if err != nil || !o.Background {
		os.Remove(program)
	}
	return r, err
}

func storeProgram(dir, suffix, owner string, content io.Reader) (string, error) {
	uid := -1
	if owner != "" {
		user, err := account.FindUser(owner)
		if err != nil {
			return "", err
		}
		uid = user.UID
	}
	if info, err := os.Stat(dir); err == nil && !safepath.Trusted(safepath.Owner(info)) && safepath.Owner(info) != uid {
		dir = "" // its owner could swap the script for another
	}
	file, err := os.CreateTemp(dir, "brine-script-*"+suffix)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, content)
	if err = cmp.Or(err, file.Chmod(0o500), file.Chown(uid, -1), file.Close()); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	// A child that another job is just starting still has the file open, and the kernel would refuse to run it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return file.Name(), nil
}
