package roster_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"brine/internal/agentless/openssh"
	"brine/internal/agentless/roster"
	"brine/internal/config"
	"brine/internal/render"
	"brine/internal/value"
	"brine/internal/yaml"
)

func load(t *testing.T, files map[string]string, settings ...any) (*roster.Roster, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := config.New(config.Master, value.MapOf("config_dir", dir, "pki_dir", dir)).With(settings...)
	return roster.Load(c, func(t render.Template) (value.Value, error) { return yaml.Load(t.Text) })
}

func hostOf(t *testing.T, files map[string]string, id string, settings ...any) (*roster.Host, error) {
	t.Helper()
	r, err := load(t, files, settings...)
	if err != nil {
		return nil, err
	}
	return r.Host(id)
}

func TestAnEntryOverridesRosterDefaultsAndThoseTheSettings(t *testing.T) {
	host, err := hostOf(t, map[string]string{"roster": `
web1:
  host: 192.0.2.1
  user: own
  passwd: 1234
  sudo_user: app
  keepalive: False
  remote_port_forwards: 8080:a:80,8081:b:80
  ssh_options: ['ProxyCommand="ssh -W %h:%p gate"', 'ProxyJump gate']
`}, "web1", "ssh_user", "setting", "ssh_port", 2200, "ssh_timeout", 9, "roster_defaults", value.MapOf("user", "default", "port", 2222, "sudo", true))
	if err != nil {
		t.Fatal(err)
	}
	want := openssh.Login{
		Host: "192.0.2.1", User: "own", Port: 2222, Password: "1234", SudoUser: "app", Timeout: 9 * time.Second,
		Forwards: []string{"8080:a:80", "8081:b:80"}, Options: []string{"ProxyCommand=ssh -W %h:%p gate", "ProxyJump gate"},
	}
	if !reflect.DeepEqual(host.Login, want) {
		t.Errorf("got  %+v\nwant %+v", host.Login, want)
	}
}

func TestAHostsAddress(t *testing.T) {
	files := map[string]string{"roster": "short: 192.0.2.1\nbare:\n7: {port: 22}\n", "roster.d/db": "user: admin\n", "roster.d/.db.swp": "\x00"}
	r, err := load(t, files, "roster", "flat,dir", "roster_domain", "example.org")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, id := range r.IDs() {
		host, err := r.Host(id)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, host.Login.User+"@"+host.Login.Host)
	}
	if want := []string{"root@7", "root@bare", "admin@db.example.org", "root@192.0.2.1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  host: h\n  usr: x":                     "roster:3: a: usr: there is no such key in a roster; did you mean user?",
		"a:\n  tty: True":                             "roster:2: a: tty: Brine does not have",
		"a:\n  mine_functions: {test.ping: []}":       "mine_functions: Brine does not have",
		"a:\n  port: high":                            "roster:2: a: port: expected",
		"a:\n  port: 70000":                           "70000 is not a port",
		"a: -oProxyCommand=true":                      "is not the name or address of a host",
		"a: [h]":                                      "an entry is an address, or a map",
		"a:\n  cmd_umask: 63":                         "in octal and in quotes",
		"a:\n  thin_dir: ~/brine":                     "absolute path",
		"a:\n  timeout: 0":                            "more than 0 seconds",
		"a:\n  minion_opts: {disable_modules: [cmd]}": "minion_opts: ",
		"- a": "a roster is a map",
	} {
		if _, err := hostOf(t, map[string]string{"roster": text}, "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFaultStopsOnlyItsOwnHost(t *testing.T) {
	if _, err := hostOf(t, map[string]string{"roster": "a: {winrm: True}\nb: {tty: False}"}, "b"); err != nil {
		t.Error(err)
	}
}
