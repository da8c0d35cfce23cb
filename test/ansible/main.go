// Ansible times a run of states without changes over SSH, with ctl and with Ansible, against one sshd on loopback.
// It needs Debian's ansible and openssh-server.
//
//	CGO_ENABLED=0 go build -o bin/ ./cmd/... && go run ./test/ansible -hosts 20 -states 100
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"brine/internal/sshtest"
)

const goal = 10

func main() {
	var w work
	flag.IntVar(&w.hosts, "hosts", 20, "how many hosts")
	flag.IntVar(&w.states, "states", 100, "how many states for each")
	bin := flag.String("bin", "bin", "the folder that holds ctl and a static minion")
	flag.Parse()
	log.SetFlags(0)
	if err := measure(w, *bin); err != nil {
		log.Fatal(err)
	}
}

func measure(w work, bin string) (err error) {
	if w.dir, err = os.MkdirTemp("", "brine-ansible-"); err != nil {
		return err
	}
	defer os.RemoveAll(w.dir)
	// Ansible does not try again when sshd drops one of many logins.
	if w.server, err = sshtest.Start(w.dir, "MaxStartups 100"); err != nil {
		return err
	}
	defer w.server.Stop()
	if err := w.write(); err != nil {
		return err
	}
	defer w.hangUp()

	// The first run copies the program and makes the files, which Ansible must then find right too.
	ctl := []string{filepath.Join(bin, "ctl"), "ssh", "-c", w.dir, "*", "state.apply", "work"}
	if _, err := w.time(ctl, fmt.Sprintf(`Succeeded: %d \(changed=%[1]d\)`, w.states)); err != nil {
		return err
	}
	times := make([]time.Duration, 5)
	for i := range times {
		if times[i], err = w.time(ctl, fmt.Sprintf(`Succeeded: %d\n`, w.states)); err != nil {
			return err
		}
	}
	slices.Sort(times)
	brine := times[len(times)/2]
	fmt.Printf("%d states without changes on %d hosts\nctl ssh           %8.2f s  (median of %d, each with new logins)\n", w.states, w.hosts, brine.Seconds(), len(times))

	// A ping opens the connections that Ansible keeps, and warms its caches.
	if _, err := w.time([]string{"ansible", "all", "-m", "ping"}, `SUCCESS`); err != nil {
		return err
	}
	ansible, err := w.time([]string{"ansible-playbook", filepath.Join(w.dir, "play.yml")}, fmt.Sprintf(`ok=%d +changed=0 +unreachable=0 +failed=0`, w.states))
	if err != nil {
		return err
	}
	ratio := float64(ansible) / float64(brine)
	fmt.Printf("ansible-playbook  %8.2f s  (pipelining, 20 forks, no facts, logins kept)\nratio             %8.1f    (goal %d)\n", ansible.Seconds(), ratio, goal)
	if ratio < goal {
		return errors.New("the goal is missed")
	}
	return nil
}

// time runs a command, which must print a match for each host.
func (w work) time(words []string, each string) (time.Duration, error) {
	command := exec.Command(words[0], words[1:]...)
	command.Env = append(os.Environ(), "ANSIBLE_CONFIG="+filepath.Join(w.dir, "ansible.cfg"), "LC_ALL=C.UTF-8")
	start := time.Now()
	out, err := command.CombinedOutput()
	took := time.Since(start)
	if found := len(regexp.MustCompile(each).FindAll(out, -1)); err != nil || found != w.hosts {
		return 0, errors.Join(err, fmt.Errorf("%s printed %q for %d of %d hosts:\n%s", words[0], each, found, w.hosts, out))
	}
	return took, nil
}
