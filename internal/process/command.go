package process

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"brine/internal/account"
)

// Command is a program to run. Only Args is needed.
type Command struct {
	Args       []string      // the program, by name or path, and its arguments
	Stdin      io.Reader     // nil for none
	Env        []string      // NAME=VALUE, over the job's environment
	CleanEnv   bool          // start from an empty environment instead
	KeepLocale bool          // do not set LC_ALL=C, which keeps output the same on every host
	Dir        string        // "" for the daemon's, or for / with another User
	User       string        // a name or uid: run with that user's ids, groups and HOME
	Group      string        // a name or gid, in place of the primary group
	Umask      *fs.FileMode  // nil for the Scope's
	Timeout    time.Duration // 0 for none

	Stdout      io.Writer // if not nil, takes the standard output, of any size, in place of the Result
	MergeStderr bool      // send standard error where standard output goes
	Live        io.Writer // if not nil, also gets all output as it comes
}

// prepare returns c ready to start in a session of its own: that marks its
// tree, and keeps signals meant for the daemon from it.
func (s Scope) prepare(c Command) (*exec.Cmd, error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return nil, errors.New("the command is empty")
	}
	cmd := &exec.Cmd{Args: c.Args, Dir: c.Dir, Stdin: c.Stdin, WaitDelay: outputGrace, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	env := map[string]string{}
	if !c.CleanEnv {
		env = s.Env.All()
	}
	if !c.KeepLocale {
		env["LC_ALL"] = "C"
	}
	if err := runAs(cmd, env, cmp.Or(c.User, s.RunAs), c.Group); err != nil {
		return nil, err
	}
	if c.Dir != "" {
		if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
			return nil, &NoFolderError{c.Dir}
		}
		delete(env, "PWD")
	}
	maps.Copy(env, ParseEnv(c.Env))
	cmd.Env = make([]string, 0, len(env))
	for name, text := range env {
		cmd.Env = append(cmd.Env, name+"="+text)
	}
	slices.Sort(cmd.Env)

	var err error
	if cmd.Path, err = lookPath(c.Args[0], env["PATH"], cmd.Dir); err != nil {
		return nil, err
	}
	if umask := cmp.Or(c.Umask, s.Umask); umask != nil {
		// Only the child can set its umask without setting the daemon's.
		cmd.Args = append([]string{"sh", "-c", `umask "$0" && exec "$@"`, fmt.Sprintf("%04o", umask.Perm()), cmd.Path}, c.Args[1:]...)
		cmd.Path = "/bin/sh"
	}
	return cmd, nil
}

func runAs(cmd *exec.Cmd, env map[string]string, userName, groupName string) error {
	if userName == "" && groupName == "" {
		return nil
	}
	ids := &syscall.Credential{Uid: uint32(os.Geteuid()), Gid: uint32(os.Getegid()), NoSetGroups: true}
	if userName != "" {
		user, err := account.FindUser(userName)
		if err != nil {
			return err
		}
		env["HOME"], env["USER"], env["LOGNAME"], env["SHELL"] = user.Home, user.Name, user.Name, user.Shell
		if user.UID != os.Geteuid() {
			if ids, err = credential(user); err != nil {
				return err
			}
			cmd.Dir = cmp.Or(cmd.Dir, "/") // the user may not enter the daemon's folder
		}
	}
	if groupName != "" {
		group, err := account.FindGroup(groupName)
		if err != nil {
			return err
		}
		ids.Gid = uint32(group.GID)
	}
	cmd.SysProcAttr.Credential = ids
	return nil
}

func credential(user account.User) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, fmt.Errorf("only root can run a program as the user '%s'", user.Name)
	}
	gids, err := user.GroupIDs()
	ids := &syscall.Credential{Uid: uint32(user.UID), Gid: uint32(user.GID)}
	for _, gid := range gids {
		ids.Groups = append(ids.Groups, uint32(gid))
	}
	return ids, err
}

// SystemPath is searched after PATH, which under cron or a bare init lacks some of it.
const SystemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// Which returns the path of a program, or a *NotFoundError.
func (s Scope) Which(program string) (string, error) {
	path, _ := s.Env.Lookup("PATH")
	return lookPath(program, path, "")
}

// lookPath never looks in a relative folder of path, where anyone may have put a program.
func lookPath(program, path, dir string) (string, error) {
	if strings.Contains(program, "/") {
		if dir != "" && !filepath.IsAbs(program) {
			program = filepath.Join(dir, program)
		}
		if found, err := exec.LookPath(program); err == nil {
			return filepath.Abs(found)
		}
		return "", &NotFoundError{program}
	}
	for folder := range strings.SplitSeq(path+":"+SystemPath, ":") {
		if filepath.IsAbs(folder) {
			if found, err := exec.LookPath(folder + "/" + program); err == nil {
				return filepath.Clean(found), nil
			}
		}
	}
	return "", &NotFoundError{program}
}
