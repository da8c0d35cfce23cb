// Package bootstrap installs the running program as its host's minion service.
// It may import deploy, keys, config and the packages below them.
package bootstrap

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"brine/deploy"
	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/value"
	"brine/internal/yaml"
	"brine/keys"
)

// Service is the name under which the init system knows the minion.
const Service = "brine-minion"

const (
	programPath  = "/usr/bin/" + Service
	configDir    = "/etc/salt"
	settingsPath = configDir + "/minion.d/bootstrap.conf"
)

// Install writes the program, its service and its settings, pins the master's key,
// and returns the minion's own, which it makes if there is none. It starts nothing.
func Install(settings *value.Map, master keys.Public) (keys.Public, error) {
	if os.Geteuid() != 0 {
		return "", errors.New("only root can install the service; log in as root, or set sudo")
	}
	service, err := serviceFile()
	if err != nil {
		return "", err
	}
	pair, err := prepareKeys(settings, master)
	if err != nil {
		return "", err
	}
	text, err := yaml.Dump(settings, yaml.Style{Layout: yaml.Block})
	if err != nil {
		return "", err
	}
	program, err := os.Open("/proc/self/exe")
	if err != nil {
		return "", err
	}
	defer program.Close()
	for _, f := range []file{{programPath, 0o755, program}, {settingsPath, 0o600, strings.NewReader(text)}, service} {
		if err := f.write(); err != nil {
			return "", err
		}
	}
	return pair.Public, nil
}

// prepareKeys refuses a host that obeys another master.
func prepareKeys(settings *value.Map, master keys.Public) (*keys.Pair, error) {
	c, _, err := config.Load(config.Minion, configDir)
	if err != nil {
		return nil, err
	}
	if c, _, err = c.Override(settings); err != nil {
		return nil, err
	}
	if err := keys.CheckMaster(c, master); err != nil {
		return nil, err
	}
	pair, err := keys.LoadPair(c.Text("pki_dir"), "minion")
	if err != nil {
		return nil, err
	}
	return pair, keys.PinMaster(c, master)
}

type file struct {
	path    string
	mode    fs.FileMode
	content io.Reader
}

func (f file) write() error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	return atomicfile.Replace(f.path, f.content, atomicfile.Options{Mode: &f.mode})
}

// serviceFile is for the init system that runs.
func serviceFile() (file, error) {
	if _, err := os.Stat("/run/systemd/system"); err == nil {
		return file{"/etc/systemd/system/" + Service + ".service", 0o644, strings.NewReader(deploy.MinionUnit)}, nil
	}
	if _, err := os.Stat("/etc/init.d"); err == nil {
		return file{"/etc/init.d/" + Service, 0o755, strings.NewReader(deploy.MinionScript)}, nil
	}
	return file{}, errors.New("this host runs no systemd and has no /etc/init.d, so there is no service to install")
}
