// Package ps finds, describes and signals processes, and measures the use of
// processors and memory. It may import modules and the packages below it.
package ps

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"brine/internal/function"
	"brine/internal/pattern"
	"brine/internal/textedit"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/procfs"
)

// Search selects processes, but never the minion's own.
type Search struct {
	Pattern string `arg:"pattern,required" doc:"Text that the process's name holds."`
	User    string `arg:"user" doc:"Only this user's processes."`
	Full    bool   `arg:"full" doc:"Look in the whole command line."`
	Regexp  bool   `arg:"pattern_is_regex" doc:"The pattern is a regular expression."`
}

type pkillArgs struct {
	Pattern string `arg:"pattern,required" doc:"Text that the process's name holds."`
	User    string `arg:"user" doc:"Only this user's processes."`
	Signal  int    `arg:"signal" default:"15" doc:"The signal's number."`
	Full    bool   `arg:"full" doc:"Look in the whole command line."`
}

type killArgs struct {
	PID    int `arg:"pid,required" doc:"The process's id."`
	Signal int `arg:"signal" default:"15" doc:"The signal's number."`
}

type psauxArgs struct {
	Name string `arg:"name,required" doc:"A regular expression to search for."`
}

func reads(name, doc, example string) function.Info {
	return function.Info{Name: name, Doc: doc, Example: example, Effect: function.Reads}
}

// Functions returns the ps functions.
func Functions() []*modules.Func {
	return append(usageFunctions(),
		modules.Reader("ps.get_pid_list", "List the ids of all processes.", procfs.PIDs),
		modules.Declare(reads("ps.pgrep", "List the ids of matching processes, or return None.", "sshd"), pgrep),
		modules.Declare(reads("ps.proc_info", "Describe a process.", "1 attrs='[name, status]'"), procInfo),
		modules.Declare(reads("ps.top", "Describe the processes that use the processors most.", "5 1"), top),
		modules.Declare(reads("ps.psaux", "Return the matching lines of ps aux.", "nginx"), psaux),
		modules.Declare(function.Info{Name: "ps.kill_pid", Doc: "Signal a process, and say whether there is one.", Example: "4242 signal=9"},
			func(_ *modules.Host, a killArgs) (bool, error) { return a.send() }),
		modules.Declare(function.Info{Name: "ps.pkill", Doc: "Signal matching processes, and list them, or return None.", Example: "nginx signal=1"}, pkill),
	)
}

// Find returns the ids of the processes that match.
func (s Search) Find() (pids []int, err error) {
	if !s.Regexp {
		s.Pattern = pattern.Escape(s.Pattern)
	}
	re, err := pattern.Compile(s.Pattern, 0)
	if err != nil {
		return nil, err
	}
	all, err := processes()
	for _, p := range all {
		text := p.fullName()
		if s.Full {
			text = strings.Join(p.commandLine(), " ")
		}
		if found, err := re.Search(text); err != nil {
			return nil, err
		} else if found != nil && p.pid != os.Getpid() && (s.User == "" || s.User == p.user()) {
			pids = append(pids, p.pid)
		}
	}
	return pids, err
}

func pgrep(_ *modules.Host, s Search) (value.Value, error) {
	pids, err := s.Find()
	if pids == nil {
		return nil, err
	}
	return value.Of(pids), err
}

func (a killArgs) send() (bool, error) {
	if a.PID <= 0 || a.PID != int(int32(a.PID)) { // kill(2) takes these for whole groups, or for all
		return false, fmt.Errorf("%d is not the id of a process", a.PID)
	}
	err := syscall.Kill(a.PID, syscall.Signal(a.Signal))
	if errors.Is(err, syscall.ESRCH) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("sending signal %d to process %d: %w", a.Signal, a.PID, err)
	}
	return true, nil
}

func pkill(_ *modules.Host, a pkillArgs) (value.Value, error) {
	if a.Pattern == "" && a.User == "" {
		return nil, errors.New("an empty pattern would match every process: give a pattern or a user")
	}
	pids, err := Search{Pattern: a.Pattern, User: a.User, Full: a.Full}.Find()
	pids = slices.DeleteFunc(pids, func(pid int) bool {
		sent, failure := killArgs{pid, a.Signal}.send()
		err = errors.Join(err, failure)
		return !sent
	})
	if len(pids) == 0 {
		return nil, err
	}
	return value.MapOf("killed", pids), err
}

func psaux(h *modules.Host, a psauxArgs) ([]any, error) {
	re, err := pattern.Compile(a.Name, 0)
	if err != nil {
		return nil, err
	}
	report, err := h.Exec("ps", "auxww")
	var lines []string
	for _, line := range textedit.SplitLines(report) {
		if found, err := re.Search(line); err != nil {
			return nil, err
		} else if found != nil && !strings.Contains(line, "ps.psaux") {
			lines = append(lines, line)
		}
	}
	return []any{a.Name, lines, fmt.Sprintf("%d occurence(s).", len(lines))}, err
}
