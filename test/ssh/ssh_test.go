// Package ssh_test runs the transcripts in testdata against a real sshd, on a disposable host, with fleettest.ScriptCommands.
//
// Each script logs in as $LOGIN, a user of its own whose password is "open sesame", unless its roster says otherwise.
// $PORT is sshd's, $KEY lets every user in, and on $SILENT a server never answers. Its master.conf adds to the settings.
package ssh_test

import (
	"embed"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"brine/internal/fleettest"
	"brine/internal/sshtest"
	"brine/internal/testhost"
	"brine/modules/service/servicetest"
)

func TestMain(m *testing.M) { fleettest.Main(m) }

func TestScripts(t *testing.T) {
	prepare(t)
	testhost.Run(t, func(t *testing.T) { runScripts(t, "testdata/*.txtar") })
}

func TestBootstrapWithSysV(t *testing.T) {
	prepare(t)
	testhost.Run(t, func(t *testing.T) { runScripts(t, "testdata/host/bootstrap.txtar") })
}

func TestBootstrapWithSystemd(t *testing.T) {
	prepare(t)
	servicetest.UnderSystemd(t, func(t *testing.T) { runScripts(t, "testdata/host/bootstrap.txtar") })
}

func TestBootstrapWithPostgreSQL(t *testing.T) {
	prepare(t)
	testhost.Run(t, func(t *testing.T) {
		database, err := fleettest.PostgresFor(t).NewDatabase()
		if err != nil {
			t.Fatal(err)
		}
		runScripts(t, "testdata/host/shared.txtar", "database: '"+database+"'")
	})
}

// prepare puts a static minion beside ctl, while that folder can still be written.
func prepare(t *testing.T) {
	testhost.Need(t, sshtest.Program, "ssh", "ssh-agent", "sudo", "useradd", "python3")
	static := filepath.Join(fleettest.Bin(), "minion-linux-"+runtime.GOARCH)
	if _, err := os.Stat(static); err == nil || os.Geteuid() != 0 {
		return
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", static, "brine/cmd/minion")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// Below systemd, a test does not start in its own folder.
//
//go:embed testdata
var scripts embed.FS

func runScripts(t *testing.T, glob string, moreSettings ...string) {
	testhost.Shell(t, "mkdir -m 755 /run/test; rm -f /run/nologin")
	// The default key exchange takes most of a login's time.
	server, err := sshtest.Start("/run/test", "UsePAM yes", "KexAlgorithms curve25519-sha256", "KbdInteractiveAuthentication no")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { silent.Close() })
	dir := t.TempDir()
	if err := os.CopyFS(dir, scripts); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(dir, glob))
	testscript.Run(t, testscript.Params{
		Files: files,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SILENT", strconv.Itoa(silent.Addr().(*net.TCPAddr).Port))
			return setUp(env, server, settings+strings.Join(moreSettings, "\n"))
		},
		Cmds: fleettest.ScriptCommands,
	})
}

var addingUser sync.Mutex

const settings = `include: [$WORK/master.conf]
roster_file: $WORK/roster
known_hosts_file: $WORK/known_hosts
ssh_config_file: $WORK/ssh_config
ssh_user: $LOGIN
ssh_port: $PORT
ssh_priv: $KEY
roster_defaults: {host: 127.0.0.1}
`

func setUp(env *testscript.Env, server *sshtest.Server, settings string) error {
	if err := fleettest.SetUpScript(env); err != nil {
		return err
	}
	for name, text := range map[string]string{
		"PATH": env.WorkDir + "/bin:" + env.Getenv("PATH"), "BIN": fleettest.Bin(), "PORT": strconv.Itoa(server.Port), "KEY": server.KeyFile,
		"LOGIN": strings.Replace(filepath.Base(env.WorkDir), "script-", "test-", 1), "KNOWN": server.KnownHosts,
	} {
		env.Setenv(name, text)
	}
	addingUser.Lock()
	defer addingUser.Unlock()
	setUp := exec.Command("sh", "-ec", `
		useradd -m -s /bin/sh "$LOGIN"; echo "$LOGIN:open sesame" | chpasswd -c SHA256
		mkdir -p bin "$SALT_CONFIG_DIR/master.d"; ln -s "$BIN/ctl" bin/salt-ssh; cp "$KNOWN" known_hosts; touch ssh_config roster
		sed -i "s|@PORT|$PORT|; s|@SILENT|$SILENT|; s|@WORK|$WORK|; s|@LOGIN|$LOGIN|; s|@KEY|$KEY|" roster ssh_config
		cat >"$SALT_CONFIG_DIR/master.d/ssh.conf"`)
	setUp.Dir, setUp.Env, setUp.Stdin = env.WorkDir, env.Vars, strings.NewReader(os.Expand(settings, env.Getenv))
	if out, err := setUp.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}
