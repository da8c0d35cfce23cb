package process

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// tree is the processes of one command: those in its session, those that
// print to its pipes, and all their descendants.
type tree struct {
	leader int
	pipes  []string
	known  map[identity]bool // members stay members when their parent dies
}

// identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started string
}

type entry struct {
	identity
	parent, session int
}

func newTree(leader int, pipes []string) *tree {
	return &tree{leader: leader, pipes: pipes, known: map[identity]bool{}}
}

// signal first stops the members, until no new one turns up, so that none escapes by forking.
func (t *tree) signal(signal syscall.Signal) {
	stopped := map[int]bool{}
	for count := -1; count != len(stopped); {
		count = len(stopped)
		for _, pid := range t.members() {
			if !stopped[pid] && syscall.Kill(pid, syscall.SIGSTOP) == nil {
				stopped[pid] = true
			}
		}
	}
	for _, next := range []syscall.Signal{signal, syscall.SIGCONT} {
		for pid := range stopped {
			_ = syscall.Kill(pid, next) // it may be gone
		}
	}
}

// awaitEnd has to look again and again: only a parent is told of a process's end.
func (t *tree) awaitEnd(limit time.Duration) {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; len(t.members()) > 0 && time.Now().Before(deadline); pause = min(2*pause, 200*time.Millisecond) {
		time.Sleep(pause)
	}
}

func (t *tree) members() []int {
	var members []entry
	children := map[int][]entry{}
	for _, e := range liveProcesses() {
		if e.session == t.leader || t.known[e.identity] || t.printsToPipes(e.pid) {
			members = append(members, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	var pids []int
	for i := 0; i < len(members); i++ {
		e := members[i]
		t.known[e.identity] = true
		pids, members = append(pids, e.pid), append(members, children[e.pid]...)
	}
	return pids
}

func (t *tree) printsToPipes(pid int) bool {
	return slices.ContainsFunc([]string{"1", "2"}, func(fd string) bool {
		target, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/" + fd)
		return err == nil && slices.Contains(t.pipes, target)
	})
}

func liveProcesses() []entry {
	const state, parent, session, started = 0, 1, 3, 19 // the fields after the name, in proc_pid_stat(5)
	folders, _ := os.ReadDir("/proc")
	var entries []entry
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + folder.Name() + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= started || fields[state] == "Z" {
			continue
		}
		e := entry{identity: identity{pid, fields[started]}}
		e.parent, _ = strconv.Atoi(fields[parent])
		e.session, _ = strconv.Atoi(fields[session])
		entries = append(entries, e)
	}
	return entries
}
