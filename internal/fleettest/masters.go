package fleettest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"brine/keys"

	"brine/internal/testhost"
)

// Ports are those of one master.
type Ports struct{ PublishPort, ReturnPort int }

// freePorts finds ports for some masters.
func freePorts(masters int) ([]Ports, error) {
	all := make([]Ports, masters)
	for i := range all {
		for _, port := range []*int{&all[i].PublishPort, &all[i].ReturnPort} {
			address, err := testhost.ReserveAddress()
			if err != nil {
				return nil, err
			}
			*port = address.Port
		}
	}
	return all, nil
}

// KeysDir returns a master's pki folder.
func (f *Fleet) KeysDir(master string) string {
	return filepath.Join(f.Dir, master, "etc/salt/pki/master")
}

// Share has the master use a database, with others that have its key pair: master2, master3 and so on, up to count.
// It must not be running.
func (f *Fleet) Share(database string, count int) error {
	_, pairErr := keys.LoadPair(f.KeysDir(Master), "master")
	private, readErr := os.ReadFile(filepath.Join(f.KeysDir(Master), "master.pem"))
	ports, err := freePorts(count - 1)
	f.Database = database
	err = errors.Join(pairErr, readErr, err, f.Configure(Master))
	for i, own := range ports {
		name := fmt.Sprint(Master, i+2)
		f.Masters, f.ports[name] = append(f.Masters, name), own
		err = errors.Join(err, f.Configure(name), keys.MakeDir(f.KeysDir(name)), os.WriteFile(filepath.Join(f.KeysDir(name), "master.pem"), private, 0o400))
	}
	return err
}

// PortsOf returns the ports of one of the masters.
func (f *Fleet) PortsOf(master string) Ports { return f.ports[master] }

// Addresses returns a value for a minion's setting master: all masters at a host, from the one with an index on.
func (f *Fleet) Addresses(host string, first int) (addresses []string) {
	for i := range f.Masters {
		addresses = append(addresses, fmt.Sprint(host, ":", f.ports[f.Masters[(first+i)%len(f.Masters)]].ReturnPort))
	}
	return addresses
}

// Role returns the program that a host runs.
func Role(host string) string {
	if strings.TrimRight(host, "0123456789") == Master {
		return "master"
	}
	return "minion"
}
