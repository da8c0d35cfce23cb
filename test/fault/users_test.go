package fault_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"brine/internal/fleettest"
	"brine/internal/testhost"
)

// withUsers runs a test on a disposable host with some users, who can enter the fleet's folder.
func withUsers(t *testing.T, test func(*rig)) {
	t.Parallel()
	testhost.Need(t, "useradd", "runuser")
	testhost.Run(t, func(t *testing.T) {
		r := newRig(t)
		r.must(os.Chmod(filepath.Dir(r.Dir), 0o755))
		testhost.Shell(t, "groupadd ops; useradd alice; useradd -G ops bob; useradd -G ops carol; useradd eve")
		test(r)
	})
}

// as runs ctl as a user, who claims to be root, and returns all that it prints and its exit status.
func (r *rig) as(user string, args ...string) string {
	command := exec.Command("runuser", append([]string{
		"-u", user, "--", "env", "USER=root", "SUDO_USER=root", "SALT_CONFIG_DIR=" + r.ConfigDir(master), filepath.Join(fleettest.Bin(), "ctl"),
	}, args...)...)
	output, _ := command.CombinedOutput()
	return fmt.Sprintf("%sexit %d", output, command.ProcessState.ExitCode())
}

func TestDaemonsRunAsTheUserOfTheSettings(t *testing.T) {
	withUsers(t, func(r *rig) {
		// They take over the files of an earlier run as root.
		r.must(r.Up("a"))
		r.set(master, "user: alice\n")
		r.set("a", "user: bob\n")
		r.restart(master)
		r.restart("a")
		r.must(r.Admit("a"))
		r.expect(r.ctl("--out=txt", "a", "cmd.run", "id -un; id -Gn"), "a: bob\na: bob ops\n")
		testhost.Expect(r.t, fmt.Sprintf("ps -L -o ruser=,euser=,suser= -p %d | sort -u | xargs", r.PID(master)), "alice alice alice")

		r.must(r.Start("new"))
		r.must(r.Admit("new"))
		r.expect(r.as("alice", "new", "test.ping"), "True\nexit 0")
		r.expect(r.as("bob", "new", "test.ping"), "you may not use")
		r.must(r.Signal(master, syscall.SIGTERM))

		r.set(master, "user: nobody-at-all\n")
		output, err := r.program("master", master).CombinedOutput()
		r.refused(err, "exit status 1")
		r.expect(string(output), "the setting user")
	})
}

func TestPublisherACL(t *testing.T) {
	withUsers(t, func(r *rig) {
		r.set(master, `
publisher_acl:
  alice:
    - test.ping
    - 'web*':
      - cmd.run: {args: ['echo \w+']}
  ops%: ['.*']
publisher_acl_blacklist:
  users: [carol]
  modules: [cmd.shell]
`)
		r.must(r.Up("web", "db"))
		forbidden := "touch " + r.path("forbidden")
		for _, c := range []struct {
			user string
			args []string
			want string
		}{
			{"alice", []string{"*", "test.ping"}, "exit 0"},
			{"alice", []string{"web", "cmd.run", "echo hello"}, "hello\nexit 0"},
			{"alice", []string{"web", "cmd.run", "echo hello; " + forbidden}, "not with these arguments"},
			{"alice", []string{"web", "cmd.run", "echo hello\n" + forbidden}, "not with these arguments"},
			{"alice", []string{"web", "cmd.run", "cmd=" + forbidden}, "not with these arguments"},
			{"alice", []string{"web", "test.ping,cmd.run", ",", forbidden}, "does not let alice run cmd.run"},
			{"alice", []string{"-C", "web or not web", "cmd.run", "echo hello"}, "on db; narrow the target"},
			{"alice", []string{"-I", "password:a*", "test.ping"}, "neither show secrets nor target by pillar"},
			{"alice", []string{"run", "jobs.list_jobs"}, "only root"},
			{"bob", []string{"db", "cmd.run", "echo hello"}, "hello\nexit 0"},
			{"bob", []string{"db", "cmd.shell", forbidden}, "bans the function"},
			{"bob", []string{"key", "-y", "-d", "db"}, "exit 1"},
			{"root", []string{"db", "cmd.shell", forbidden}, "bans the function"},
			{"carol", []string{"db", "cmd.run", forbidden}, "bans the user carol"},
			{"eve", []string{"db", "cmd.run", forbidden}, "does not let eve"},
		} {
			got := r.as(c.user, c.args...)
			if !strings.Contains(got, c.want) || !strings.HasSuffix(c.want, "exit 0") && !strings.HasSuffix(got, "exit 1") {
				r.t.Errorf("%s ran %q, and got\n%s\nwant %q", c.user, c.args, got, c.want)
			}
		}
		r.must(r.Admit("web", "db"))
		if _, err := os.Stat(r.path("forbidden")); err == nil {
			r.t.Error("a refused job ran")
		}
		trail := fmt.Sprint(ask[[]struct{ User, Action, Subject string }](r, "run", "audit.trail"))
		r.expect(trail, "run cmd.run web}")
		r.expect(trail, "was refused cmd.run db}")
		r.expect(trail, "{eve")
	})
}
