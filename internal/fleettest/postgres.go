package fleettest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"brine/internal/testhost"
)

// Postgres is a real server with a folder of its own, and no port but a Unix socket there.
type Postgres struct {
	dir, bin  string
	account   *syscall.Credential // nil unless this process is root, which the server refuses to be
	server    *exec.Cmd
	databases atomic.Int64
}

// ErrNoPostgres says that Debian's server is not installed.
var ErrNoPostgres = errors.New("the package postgresql is not installed")

// StartPostgres makes and starts a server. The caller calls Close.
func StartPostgres() (p *Postgres, err error) {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(installed) == 0 {
		return nil, ErrNoPostgres
	}
	p = &Postgres{bin: filepath.Dir(installed[len(installed)-1])}
	if p.dir, err = os.MkdirTemp("", "brine-pg-"); err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		const nobody = 65534
		p.account, err = &syscall.Credential{Uid: nobody, Gid: nobody}, os.Chown(p.dir, nobody, nobody)
	}
	if err == nil {
		_, err = p.run("initdb", "--no-sync", "--auth=trust", "--username=brine", "--encoding=UTF8", "--locale-provider=icu", "--icu-locale=en", "--locale=C", "data")
	}
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// PostgresFor returns a server that ends with a test, or skips the test.
func PostgresFor(t testing.TB) *Postgres {
	t.Helper()
	p, err := StartPostgres()
	if errors.Is(err, ErrNoPostgres) {
		testhost.Skip(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.bin, program), args...)
	command.Dir, command.Env = p.dir, []string{"PGHOST=" + p.dir, "PGUSER=brine", "PGDATABASE=postgres"}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: p.account}
	return command
}

func (p *Postgres) run(program string, args ...string) (string, error) {
	output, err := p.command(program, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return string(output), err
}

// Start starts a server that is stopped, and waits until it answers.
func (p *Postgres) Start() error {
	p.server = p.command("postgres", "-D", "data", "-k", p.dir, "-c", "listen_addresses=")
	if err := p.server.Start(); err != nil {
		return err
	}
	return Eventually(func() error {
		_, err := p.run("pg_isready")
		return err
	})
}

// Crash stops the server without a checkpoint or a word to its clients.
func (p *Postgres) Crash() {
	if p.server != nil && p.server.Process != nil {
		_, _ = p.server.Process.Signal(syscall.SIGQUIT), p.server.Wait()
	}
	p.server = nil
}

// Close ends the server, and removes its folder.
func (p *Postgres) Close() {
	p.Crash()
	_ = os.RemoveAll(p.dir)
}

// PID returns the id of the server's first process, whose children do the work.
func (p *Postgres) PID() int { return p.server.Process.Pid }

// NewDatabase returns the address of an empty database.
func (p *Postgres) NewDatabase() (string, error) {
	name := fmt.Sprint("fleet", p.databases.Add(1))
	_, err := p.run("createdb", name)
	return fmt.Sprintf("postgresql://brine@/%s?host=%s", name, p.dir), err
}

// SQL runs statements as an administrator would, and returns the rows.
func (p *Postgres) SQL(address, statements string) (string, error) {
	return p.run("psql", "--no-psqlrc", "--no-align", "--tuples-only", "--command", statements, address)
}
