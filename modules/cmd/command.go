package cmd

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"brine/internal/account"
	"brine/internal/process"
	"brine/modules"
)

// command turns a command line into what the host runs.
func (o Options) command(h *modules.Host, line string) (modules.Command, error) {
	c := modules.Command{
		User: o.User(h), Group: o.Group, Dir: o.Cwd, CleanEnv: o.CleanEnv, KeepLocale: true, Umask: o.Umask.mode(),
		Timeout: time.Duration(o.Timeout * float64(time.Second)), MergeStderr: o.RedirectStderr,
	}
	user, err := account.FindUser(c.User)
	if c.User == "" {
		user, _ = account.UserByID(os.Geteuid()) // a container's uid may have no name
	} else if account.IsNotFound(err) {
		return c, fmt.Errorf("User '%s' is not available", c.User)
	} else if err != nil {
		return c, err
	}
	if c.Dir == "" {
		c.Dir = homeOrRoot(user)
	} else if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() || !filepath.IsAbs(c.Dir) {
		return c, fmt.Errorf("Specified cwd '%s' either not absolute or does not exist", c.Dir)
	}
	shell, err := o.shell(h)
	if err != nil {
		return c, err
	}
	c.Args = []string{shell, "-c", line}
	if !o.usesShell(h) {
		if c.Args, err = shellquote.Split(line); err != nil {
			return c, fmt.Errorf("cannot split the command into words: %w", err)
		}
	}
	if o.Stdin != nil && o.StdinRawNewlines {
		c.Stdin = strings.NewReader(*o.Stdin)
	} else if o.Stdin != nil {
		c.Stdin = strings.NewReader(strings.ReplaceAll(*o.Stdin, `\n`, "\n"))
	}
	if c.User != "" {
		c.Env = loginEnv(h, user, shell, c.Timeout)
	}
	c.Env = o.environment(h, c.Env)
	return c, nil
}

// User returns whom the command runs as, or "" for the minion's own user.
func (o Options) User(h *modules.Host) string { return cmp.Or(o.RunAs, h.Process.RunAs) }

// usesShell follows Salt, where a template has to ask for a shell, so that the data in its commands stays data.
func (o Options) usesShell(h *modules.Host) bool {
	if o.PythonShell != nil {
		return *o.PythonShell
	}
	_, configured := h.Config.Get("cmd_safe")
	return !h.InTemplate() || configured && !h.Config.Bool("cmd_safe")
}

func (o Options) shell(h *modules.Host) (string, error) {
	name := cmp.Or(o.Shell, os.Getenv("SHELL"), "/bin/sh")
	path, err := h.Which(name)
	if err != nil {
		return "", fmt.Errorf("The shell %s is not available", name)
	}
	return path, nil
}

func homeOrRoot(user account.User) string {
	if info, err := os.Stat(user.Home); err == nil && info.IsDir() {
		return user.Home
	}
	return "/"
}

// cLocale leaves out LC_ALL, so that a command can still set one part.
var cLocale = []string{
	"LC_CTYPE=C", "LC_NUMERIC=C", "LC_TIME=C", "LC_COLLATE=C", "LC_MONETARY=C", "LC_MESSAGES=C", "LC_PAPER=C",
	"LC_NAME=C", "LC_ADDRESS=C", "LC_TELEPHONE=C", "LC_MEASUREMENT=C", "LC_IDENTIFICATION=C", "LANGUAGE=C",
}

func (o Options) environment(h *modules.Host, login []string) []string {
	env := slices.Concat(login, o.Env.entries)
	if o.ResetLocale {
		env = slices.Concat(cLocale, env)
	}
	if o.PrependPath == "" {
		return env
	}
	inherited, _ := h.Process.Env.Lookup("PATH")
	return append(env, "PATH="+o.PrependPath+":"+cmp.Or(process.ParseEnv(env)["PATH"], inherited, process.SystemPath))
}

// loginEnv returns what the user's profile exports, such as a PATH that leads
// to their own programs. A profile that fails leaves the plain environment.
func loginEnv(h *modules.Host, user account.User, shell string, timeout time.Duration) []string {
	const marker = "\x00ENVIRONMENT\x00" // a profile may print something first
	path := "/usr/local/bin:/usr/bin:/bin"
	if user.UID == 0 {
		path = process.SystemPath
	}
	env := []string{"PATH=" + path, "SHELL=" + shell}
	result, err := h.Run(modules.Command{
		Args: []string{shell, "-l", "-c", `printf '\000ENVIRONMENT\000'; exec /usr/bin/env -0`},
		User: user.Name, Dir: homeOrRoot(user), Env: env, CleanEnv: true, KeepLocale: true, Timeout: cmp.Or(timeout, time.Minute),
	})
	_, exported, found := strings.Cut(result.Stdout, marker)
	if err != nil || !found {
		h.Log.Warn("cannot read the login environment", "user", user.Name)
		return env
	}
	for entry := range strings.SplitSeq(exported, "\x00") {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains([]string{"", "_", "PWD", "OLDPWD", "SHLVL", "HOME", "USER"}, name) {
			env = append(env, entry)
		}
	}
	return env
}
