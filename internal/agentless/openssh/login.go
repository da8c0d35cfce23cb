// Package openssh opens a shell on another host with OpenSSH's client, so that
// the operator's ssh_config, agent and known_hosts hold. It may import pack.
package openssh

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// Login says how to reach a shell. What is left out, ssh's own configuration decides.
type Login struct {
	Host, User string
	Port       int
	KeyFile    string
	Password   string // for the login, and for sudo
	Passphrase string // of the key
	SudoUser   string // whose shell it is to be; "" for no sudo

	ConfigFile string
	Options    []string // as for -o; the first for a keyword counts
	Forwards   []string // as for -R
	// AcceptNew notes the key of a host that known_hosts lacks. A changed key is always refused.
	AcceptNew bool
	Timeout   time.Duration // until the shell answers
}

const (
	// mark begins the lines that frame a shell's answers, after whatever a login prints.
	mark       = "brine-7f3a9c-mark"
	sudoPrompt = "brine-7f3a9c-sudo"
)

func (l Login) args() []string {
	args := []string{"-T", "-e", "none"}
	option := func(options ...string) {
		for _, text := range options {
			args = append(args, "-o", text)
		}
	}
	if l.AcceptNew || slices.ContainsFunc(l.Options, relaxesHostKeys) {
		option("StrictHostKeyChecking=accept-new")
	} else {
		option("StrictHostKeyChecking=yes")
	}
	option("RemoteCommand=none", "NumberOfPasswordPrompts=1")
	option(l.Options...)
	option("LogLevel=ERROR", "ExitOnForwardFailure=yes")
	if l.Password == "" {
		option("PasswordAuthentication=no", "KbdInteractiveAuthentication=no")
	}
	for _, given := range [][2]string{{"-F", l.ConfigFile}, {"-l", l.User}, {"-i", l.KeyFile}} {
		if given[1] != "" {
			args = append(args, given[:]...)
		}
	}
	if l.Port != 0 {
		args = append(args, "-p", strconv.Itoa(l.Port))
	}
	for _, forward := range l.Forwards {
		args = append(args, "-R", forward)
	}
	return append(args, "--", l.Host, l.command())
}

func relaxesHostKeys(option string) bool {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(option, "=", " ")))
	return len(words) == 2 && words[0] == "stricthostkeychecking" && slices.Contains([]string{"no", "off", "false", "accept-new"}, words[1])
}

// command is all that the user's login shell sees, which may be csh or fish.
func (l Login) command() string {
	words := []string{"sh", "-c", "echo " + mark + " >&2; echo; echo " + mark + " $1; exec sh -e", "sh"}
	switch {
	case l.SudoUser != "" && l.Password != "":
		words = append([]string{"sudo", "-H", "-S", "-p", sudoPrompt, "-u", l.SudoUser, "--"}, words...)
	case l.SudoUser != "":
		words = append([]string{"sudo", "-H", "-n", "-u", l.SudoUser, "--"}, words...)
	}
	return shellquote.Join(words...) + ` "$SSH_CONNECTION"`
}
