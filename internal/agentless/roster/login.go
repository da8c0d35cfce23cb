package roster

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"brine/internal/agentless/openssh"
	"brine/internal/config"
)

// reach has the keys of an entry that ssh takes in another form.
type reach struct {
	timeout                         float64
	sudo, identitiesOnly, keepAlive bool
	sudoUser, forwards              string
	aliveInterval, aliveCount       int
	options                         []string
}

// KeyFile returns the key for hosts whose entries name none. It may not exist.
func KeyFile(c *config.Config) string {
	home, _ := os.UserHomeDir() // without one, there is no such key
	if own := filepath.Join(home, ".ssh", "id_rsa"); c.Bool("ssh_use_home_key") && exists(own) {
		return own
	}
	return c.Path("pki_dir", "ssh", "salt-ssh.rsa")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r reach) finishLogin(l *openssh.Login, c *config.Config) error {
	switch {
	case l.Host == "" || strings.HasPrefix(l.Host, "-") || strings.ContainsAny(l.Host, " \t\r\n"):
		return fmt.Errorf("%q is not the name or address of a host", l.Host)
	case l.Port < 0 || l.Port > 65535:
		return fmt.Errorf("%d is not a port", l.Port)
	case r.timeout <= 0:
		return errors.New("the timeout must be more than 0 seconds")
	case strings.ContainsAny(l.Password+l.Passphrase, "\r\n"):
		return errors.New("a password cannot hold the end of a line")
	}
	if l.KeyFile == "agent-forwarding" {
		l.KeyFile = ""
	} else if l.KeyFile == "" && exists(KeyFile(c)) {
		l.KeyFile = KeyFile(c)
	}
	if r.sudo {
		l.SudoUser = cmp.Or(r.sudoUser, "root")
	}
	l.Forwards = strings.FieldsFunc(r.forwards, func(c rune) bool { return c == ',' })
	l.Timeout = time.Duration(r.timeout * float64(time.Second))
	l.ConfigFile, l.AcceptNew, l.Options = c.Text("ssh_config_file"), c.Bool("ignore_host_keys"), r.sshOptions(c)
	return nil
}

func (r reach) sshOptions(c *config.Config) (options []string) {
	for _, option := range r.options {
		// Rosters are written for a shell to read, as in: ProxyCommand="ssh -W %h:%p gate"
		if words, err := shellquote.Split(option); err == nil && len(words) == 1 {
			option = words[0]
		}
		options = append(options, option)
	}
	if file := c.Text("known_hosts_file"); file != "" {
		options = append(options, `UserKnownHostsFile="`+file+`"`)
	}
	if r.identitiesOnly {
		options = append(options, "IdentitiesOnly=yes")
	}
	if r.keepAlive {
		options = append(options, fmt.Sprint("ServerAliveInterval=", r.aliveInterval), fmt.Sprint("ServerAliveCountMax=", r.aliveCount))
	}
	return options
}
