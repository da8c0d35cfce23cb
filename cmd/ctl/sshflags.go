package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"brine/internal/agentless"
	"brine/internal/cli"
	"brine/internal/config"
	"brine/internal/value"
)

// sshFlags say how hosts are reached. Most of them stand for a setting.
type sshFlags struct {
	agentless.Options
	flags    *pflag.FlagSet
	saltfile string
	saved    *value.Map // the settings in that file
	options  []string
	askpass  bool

	appliesPlan bool
}

// settingFlags each override a setting. One without a `word` in its help is a switch.
var settingFlags = [...]struct{ name, short, setting, help string }{
	{"roster", "", "roster", "the `kind` of roster: flat, or dir for a file a host in roster.d"},
	{"roster-file", "", "roster_file", "the roster `file`, in place of the one among the settings"},
	{"max-procs", "", "ssh_max_procs", "connect to this `number` of hosts at once, and not 25"},
	{"user", "", "ssh_user", "log in as this `user`, unless the roster names one"},
	{"priv", "", "ssh_priv", "log in with this key `file`, unless the roster names one"},
	{"identities-only", "", "ssh_identities_only", "offer no other keys of the agent"},
	{"key-deploy", "", "ssh_key_deploy", "add the key to authorized_keys, so that the password is needed only this once"},
	{"sudo", "", "ssh_sudo", "work as root through sudo"},
	{"ignore-host-keys", "i", "ignore_host_keys", "accept and note the key of a new host; a changed one is still refused"},
	{"remote-port-forwards", "", "ssh_remote_port_forwards", "`forwards` as for ssh -R, with commas"},
	{"keepalive-interval", "", "ssh_keepalive_interval", "`seconds` between two checks that a host is still there"},
	{"keepalive-count-max", "", "ssh_keepalive_count_max", "give a host up after this `number` of checks without an answer"},
	{"wipe", "w", "ssh_wipe", "remove the program from the host afterwards"},
	{"rand-thin-dir", "W", "rand_thin_dir", "put the program in a folder with a random name, and remove it afterwards"},
}

// refusedFlags are salt-ssh's and ctl's that Brine does not have over SSH.
var refusedFlags = [...]struct{ values, switches, why string }{
	{"passwd priv-passwd", "", "every user can read a command line; use --askpass, an agent, or the roster"},
	{"", "no-host-keys", "host keys are always checked; -i accepts those of new hosts"},
	{"python2-bin python3-bin min-extra-modules thin-extra-modules", "pre-flight", "a host needs no Python, and -r runs any other preparation"},
	{"scan-ports scan-timeout", "update-roster", "Brine neither scans for hosts nor writes to the roster"},
	{"jid queue", "async", "a job over SSH is not stored, and lasts as long as this command"},
}

func (f *sshFlags) add(command *cobra.Command) {
	flags := command.Flags()
	f.flags, command.PreRunE = flags, func(*cobra.Command, []string) error { return f.prepare() }
	for _, flag := range settingFlags {
		if strings.Contains(flag.help, "`") {
			flags.StringP(flag.name, flag.short, "", flag.help)
		} else {
			flags.BoolP(flag.name, flag.short, false, flag.help)
		}
	}
	flags.Lookup("timeout").Usage = "`seconds` to wait for a login, unless the roster says; a job that runs is awaited"
	flags.StringVar(&f.saltfile, "saltfile", os.Getenv("SALT_SALTFILE"), "a `file` of flags and settings, in place of ./Saltfile or ~/.salt/Saltfile")
	flags.StringArrayVar(&f.options, "ssh-option", nil, "an `option` as for ssh -o, such as ProxyJump=gate")
	flags.BoolVar(&f.askpass, "askpass", false, "ask for the password of the login and of sudo")
	flags.BoolVar(&f.TrustGrains, "trust-grains", false, "trust the grains that the hosts report now, whatever pillar that gives them")
	flags.Bool("disable-keepalive", false, "do not check that hosts are still there")
	flags.Bool("refresh", false, "makes no difference: no cache is ever stale")
	flags.Bool("refresh-cache", false, "the same")
	flags.String("extra-filerefs", "", "makes no difference: a host asks for the `files` that it needs")
	hide := func(names string, declare func(name string)) {
		for name := range strings.FieldsSeq(names) {
			if flags.Lookup(name) == nil {
				declare(name)
			}
			flags.Lookup(name).Hidden = true
		}
	}
	for _, refused := range refusedFlags {
		hide(refused.values, func(name string) { flags.String(name, "", "") })
		hide(refused.switches, func(name string) { flags.Bool(name, false, "") })
	}
}

// prepare runs before the settings are read, because a Saltfile may say where they are.
func (f *sshFlags) prepare() (err error) {
	if f.saved, err = applySaltfile(f.saltfile, f.flags); err != nil {
		return err
	}
	for _, refused := range refusedFlags {
		for name := range strings.FieldsSeq(refused.values + " " + refused.switches) {
			if flag := f.flags.Lookup(name); flag.Value.String() != flag.DefValue {
				return cli.Usage("--%s is refused: %s", name, refused.why)
			}
		}
	}
	return nil
}

// settings returns the master's, below those of the Saltfile and the flags.
func (f *sshFlags) settings(in invocation) (*config.Config, error) {
	c, unknown, err := in.config.Override(f.saved)
	if err != nil {
		return nil, err
	}
	for _, setting := range unknown {
		in.log.Warn(setting.String())
	}
	given, err := f.given()
	if err != nil {
		return nil, err
	}
	if c, _, err = c.Override(given); err != nil {
		return nil, cli.Usage("%w", err)
	}
	return c, nil
}

func (f *sshFlags) given() (*value.Map, error) {
	given := value.NewMap(0)
	note := func(name, setting string) {
		if flag := f.flags.Lookup(name); flag.Changed {
			given.Set(setting, value.String(flag.Value.String()))
		}
	}
	for _, flag := range settingFlags {
		note(flag.name, flag.setting)
	}
	note("timeout", "ssh_timeout")
	if off, _ := f.flags.GetBool("disable-keepalive"); off {
		given.Set("ssh_keepalive", value.Bool(false))
	}
	if f.options != nil {
		given.Set("ssh_options", value.Of(f.options))
	}
	if !f.askpass {
		return given, nil
	}
	password, err := readPassword()
	given.Set("ssh_passwd", value.String(password))
	return given, err
}

// readPassword takes a line of standard input, without echo on a terminal.
func readPassword() (string, error) {
	if cli.IsTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, "Password: ")
		defer fmt.Fprintln(os.Stderr)
		password, err := term.ReadPassword(int(os.Stdin.Fd()))
		return string(password), err
	}
	// Byte by byte, because the answer to a later question may follow.
	var line []byte
	for next := make([]byte, 1); ; line = append(line, next[0]) {
		if n, _ := os.Stdin.Read(next); n == 0 || next[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
}
