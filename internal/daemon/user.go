package daemon

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"brine/internal/account"
	"brine/internal/config"
	"brine/internal/logging"
	"brine/keys"
)

// becomeUser hands the daemon's own folders to the user of the settings, and gives up root.
func becomeUser(c *config.Config) error {
	if c.Text("user") == "" || c.Text("user") == account.UserName(os.Geteuid()) {
		return nil
	}
	user, err := account.UserByName(c.Text("user"))
	if err != nil {
		return fmt.Errorf("the setting user: %w", err)
	}
	if user.UID == os.Geteuid() {
		return nil
	}
	if os.Geteuid() != 0 {
		return fmt.Errorf("only root can start a daemon as %s; remove the setting user", user.Name)
	}
	groups, err := user.GroupIDs()
	if err != nil {
		return err
	}
	for _, dir := range []string{c.Text("pki_dir"), c.DataPath(), c.Text("sock_dir")} {
		if dir != "" {
			err = errors.Join(err, handOver(dir, user))
		}
	}
	// The log stays with root if it cannot be made; standard error still gets every line.
	if _, logErr := io.WriteString(logging.File(c.Text("log_file")), ""); logErr == nil {
		err = errors.Join(err, os.Lchown(c.Text("log_file"), user.UID, user.GID))
	}
	if err != nil {
		return err
	}
	return errors.Join(syscall.Setgroups(groups), syscall.Setgid(user.GID), syscall.Setuid(user.UID),
		os.Setenv("HOME", user.Home), os.Setenv("USER", user.Name))
}

// handOver works through a Root, because the user may have put links there before.
func handOver(dir string, user account.User) error {
	if err := keys.MakeDir(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return root.Lchown(name, user.UID, user.GID)
	})
}
