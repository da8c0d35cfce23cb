// Package git works on repositories with the host's git. It may import modules,
// cmd, fetch, handout and the packages below them.
package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"brine/internal/process"
	"brine/modules"
)

// Unsupported are Salt's arguments for a Windows account's password and for other encodings than UTF-8.
var Unsupported = []string{"password", "output_encoding"}

// Repo is a folder in which git runs.
type Repo struct {
	Host    *modules.Host
	Dir     string
	User    string
	Options []string // of git itself
	Auth    Auth
}

// Run runs a git command that must succeed, and returns its output without the last newline.
func (r Repo) Run(args ...string) (string, error) {
	result, err := r.run(nil, nil, args)
	return strings.TrimSuffix(result.Stdout, "\n"), err
}

// Do is Run without the output.
func (r Repo) Do(args ...string) error {
	_, err := r.Run(args...)
	return err
}

// Ask is Run for a command whose exit status 1 means "none".
func (r Repo) Ask(args ...string) (answer string, found bool, err error) {
	answer, err = r.Run(args...)
	if exit, exited := errors.AsType[*process.ExitError](err); exited && exit.Status == 1 {
		return "", false, nil
	}
	return answer, err == nil, err
}

func (r Repo) run(options, env, args []string) (process.Result, error) {
	if !filepath.IsAbs(r.Dir) {
		return process.Result{}, fmt.Errorf("Path '%s' is not absolute", r.Dir)
	}
	result, err := r.Host.Run(modules.Command{
		Args: slices.Concat([]string{"git"}, r.Options, options, args), Dir: r.Dir, User: r.User,
		// With optional locks, a look at the status rewrites the index.
		Env: append(env, "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"),
	})
	if result.Stderr = Redact(result.Stderr); err == nil && result.Status != 0 {
		err = &process.ExitError{Program: "git " + args[0], Result: result}
	}
	return result, err
}

var credentialsSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(https?://)[^/\s]*@`) })

// Redact hides the credentials of every web URL in a text.
func Redact(text string) string { return credentialsSyntax().ReplaceAllString(text, "$1<redacted>@") }

// In returns r for another folder.
func (r Repo) In(dir string) Repo {
	r.Dir = dir
	return r
}

// Exists says whether the folder itself is a repository, bare or with a work tree.
func (r Repo) Exists(bare bool) bool {
	marks := []string{".git"}
	if bare {
		marks = []string{"HEAD", "objects"}
	}
	return !slices.ContainsFunc(marks, func(mark string) bool {
		_, err := os.Stat(filepath.Join(r.Dir, mark))
		return err != nil
	})
}
